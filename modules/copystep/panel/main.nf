// Build a panel of normals from the counts of controls, and audit each control against the others.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_PANEL {
    tag "${meta.id}"
    label 'process_single'
    label 'panel'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-normalize:0.1.0'

    input:
    tuple val(meta), path(counts, stageAs: 'counts/?/*')
    tuple val(meta2), path(reference, stageAs: 'reference/*'), path(reference_index, stageAs: 'reference/*')
    tuple val(meta3), path(gc, stageAs: 'gc/*'), path(genome, stageAs: 'genome/*'), path(pedigree, stageAs: 'pedigree/*')

    output:
    tuple val(meta), path('*.panel.npz'), emit: panel
    tuple val(meta), path('*.audit.tsv'), emit: audit
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-panel --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep-panel \\
        ${quoted(counts)} \\
        ${quoted(reference, '--reference=')} \\
        ${quoted(gc, '--gc=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(pedigree, '--pedigree=')} \\
        --output=${prefix}.panel.npz \\
        --audit=${prefix}.audit.tsv \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    touch ./${prefix}.panel.npz
    touch ./${prefix}.audit.tsv
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
