// Segment and call a panel's held-out controls, to count the false calls to expect.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_AUDIT {
    tag "${meta.id}"
    label 'process_single'
    label 'audit'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-call:0.1.0'

    input:
    tuple val(meta), path(panel, stageAs: 'panel/*')

    output:
    tuple val(meta), path('*.false_calls.tsv'), emit: false_calls
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep audit --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep audit \\
        ${quoted(panel)} \\
        --output=${prefix}.false_calls.tsv \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    touch ./${prefix}.false_calls.tsv
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
