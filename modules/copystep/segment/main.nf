// Cut the genome into segments of equal copy number.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_SEGMENT {
    tag "${meta.id}"
    label 'process_single'
    label 'segment'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-segment:0.1.0'

    input:
    tuple val(meta), path(ratios, stageAs: 'ratios/*'), path(junctions, stageAs: 'junctions/*'), path(cohort, stageAs: 'cohort/?/*')
    tuple val(meta2), path(genome, stageAs: 'genome/*')

    output:
    tuple val(meta), path('*.segments.tsv'), emit: segments
    tuple val(meta), path('*.posteriors.tsv.gz'), emit: posteriors, optional: true
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-segment --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep-segment \\
        ${quoted(ratios)} \\
        ${quoted(junctions, '--junctions=')} \\
        ${quoted(cohort, '--cohort=')} \\
        ${quoted(genome, '--genome=')} \\
        --sample=${quoted(meta.id)} \\
        --output=${prefix}.segments.tsv \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    touch ./${prefix}.segments.tsv
    ${args.contains('--posteriors') ? "gzip < /dev/null > ./${prefix}.posteriors.tsv.gz" : ''}
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
