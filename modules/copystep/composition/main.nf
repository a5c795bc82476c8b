// Measure a reference's GC content once, for the counts of many samples.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_COMPOSITION {
    tag "${meta.id}"
    label 'process_single'
    label 'composition'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-count:0.1.0'

    input:
    tuple val(meta), path(reference, stageAs: 'reference/*')
    tuple val(meta2), path(regions, stageAs: 'regions/*'), path(targets, stageAs: 'targets/*')

    output:
    tuple val(meta), path('*.composition'), emit: composition
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep composition --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep composition \\
        ${quoted(reference)} \\
        ${quoted(regions, '--regions=')} \\
        ${quoted(targets, '--targets=')} \\
        --output=${prefix}.composition \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    touch ./${prefix}.composition
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
