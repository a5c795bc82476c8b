// Check a pedigree, and that it suits the samples, as copystep run does before any work.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_PEDIGREE {
    tag "${meta.id}"
    label 'process_single'
    label 'pedigree'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-call:0.1.0'

    input:
    tuple val(meta), path(pedigree, stageAs: 'pedigree/*')

    output:
    val meta, emit: passed
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep pedigree --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    """
    copystep pedigree \\
        ${quoted(pedigree)} \\
        ${args} \\
        2>&1
    """

    stub:
    """
    true
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
