// Join pieces into the tables of count. Give it the files and options that they had.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_MERGE {
    tag "${meta.id}"
    label 'process_low'
    label 'count'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-count:0.1.0'

    input:
    tuple val(meta), path(pieces, stageAs: 'pieces/?/*'), path(breakpoints, stageAs: 'breakpoints/*')
    tuple val(meta2), path(reference, stageAs: 'reference/*'), path(reference_index, stageAs: 'reference/*')
    tuple val(meta3), path(composition, stageAs: 'composition/*')
    tuple val(meta4), path(exclude, stageAs: 'exclude/*'), path(genome, stageAs: 'genome/*'), path(regions, stageAs: 'regions/*'), path(snps, stageAs: 'snps/*'), path(targets, stageAs: 'targets/*')

    output:
    tuple val(meta), path('*.counts.tsv.gz'), emit: counts
    tuple val(meta), path('*.junctions.tsv.gz'), emit: junctions
    tuple val(meta), path('*.alleles.tsv.gz'), emit: alleles, optional: true
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-count --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    cat ${quoted(pieces)} | copystep-count \\
        - \\
        ${quoted(breakpoints, '--breakpoints=')} \\
        ${quoted(reference, '--reference=')} \\
        ${quoted(composition, '--composition=')} \\
        ${quoted(exclude, '--exclude=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(regions, '--regions=')} \\
        ${quoted(snps, '--snps=')} \\
        ${quoted(targets, '--targets=')} \\
        --sample=${quoted(meta.id)} \\
        --output=${prefix}.counts.tsv.gz \\
        --junctions=${prefix}.junctions.tsv.gz \\
        ${snps ? "--alleles=${prefix}.alleles.tsv.gz" : ''} \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    gzip < /dev/null > ./${prefix}.counts.tsv.gz
    gzip < /dev/null > ./${prefix}.junctions.tsv.gz
    ${snps ? "gzip < /dev/null > ./${prefix}.alleles.tsv.gz" : ''}
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
