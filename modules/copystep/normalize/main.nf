// Correct counts for GC, mappability and a control, giving each bin a ratio and a weight.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_NORMALIZE {
    tag "${meta.id}"
    label 'process_single'
    label 'normalize'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-normalize:0.1.0'

    input:
    tuple val(meta), path(counts, stageAs: 'counts/*'), path(panel, stageAs: 'panel/*'), path(control, stageAs: 'control/*')
    tuple val(meta2), path(reference, stageAs: 'reference/*'), path(reference_index, stageAs: 'reference/*')
    tuple val(meta3), path(exclude, stageAs: 'exclude/*'), path(gc, stageAs: 'gc/*'), path(genome, stageAs: 'genome/*'), path(mappability, stageAs: 'mappability/*'), path(pedigree, stageAs: 'pedigree/*'), path(regions, stageAs: 'regions/*')

    output:
    tuple val(meta), path('*.ratios.tsv.gz'), emit: ratios
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-normalize --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep-normalize \\
        ${quoted(counts)} \\
        ${quoted(panel, '--panel=')} \\
        ${quoted(control, '--control=')} \\
        ${quoted(reference, '--reference=')} \\
        ${quoted(exclude, '--exclude=')} \\
        ${quoted(gc, '--gc=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(mappability, '--mappability=')} \\
        ${quoted(pedigree, '--pedigree=')} \\
        ${quoted(regions, '--regions=')} \\
        --sample=${quoted(meta.id)} \\
        --output=${prefix}.ratios.tsv.gz \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    gzip < /dev/null > ./${prefix}.ratios.tsv.gz
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
