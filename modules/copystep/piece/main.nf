// Count one piece of an indexed BAM or CRAM.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_PIECE {
    tag "${meta.id}.${number}"
    label 'process_low'
    label 'count'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-count:0.1.0'

    input:
    tuple val(meta), path(alignments, stageAs: 'alignments/*'), path(index, stageAs: 'alignments/*'), path(breakpoints, stageAs: 'breakpoints/*'), val(number), val(total)
    tuple val(meta2), path(reference, stageAs: 'reference/*'), path(reference_index, stageAs: 'reference/*')
    tuple val(meta3), path(composition, stageAs: 'composition/*')
    tuple val(meta4), path(exclude, stageAs: 'exclude/*'), path(genome, stageAs: 'genome/*'), path(regions, stageAs: 'regions/*'), path(snps, stageAs: 'snps/*'), path(targets, stageAs: 'targets/*')

    output:
    tuple val(meta), path('*.piece'), emit: piece
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-count --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep-count \\
        ${quoted(alignments)} \\
        ${quoted(breakpoints, '--breakpoints=')} \\
        ${quoted(reference, '--reference=')} \\
        ${quoted(composition, '--composition=')} \\
        ${quoted(exclude, '--exclude=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(regions, '--regions=')} \\
        ${quoted(snps, '--snps=')} \\
        ${quoted(targets, '--targets=')} \\
        --sample=${quoted(meta.id)} \\
        --piece=${quoted(number)}/${quoted(total)} \\
        --output=${prefix}.${quoted(number)}.piece \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    touch ./${prefix}.${quoted(number)}.piece
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
