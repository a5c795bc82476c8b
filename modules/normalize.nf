include { argumentsOf ; emptyOutputs } from './shell'

process NORMALIZE {
    tag "${meta.id}"
    label 'normalize'
    container "${task.ext.imagePrefix}-normalize:${task.ext.imageTag}"
    publishDir path: { "${task.ext.outdir}/samples/${meta.id}" }, mode: 'copy', overwrite: true

    input:
    tuple val(meta), val(job), path(source, stageAs: 'source/*', arity: '0..*'), path(reference, stageAs: 'reference/*', arity: '0..*'), path(others, stageAs: 'input?/*', arity: '0..*')

    output:
    tuple val(meta), path("${meta.id}.*", arity: '1..*'), emit: files
    stdout topic: notes
    tuple val('normalize'), eval('copystep-normalize --version'), topic: versions

    script:
    """
    copystep-normalize ${argumentsOf(job, source, reference, others)} --threads=${task.cpus} ${task.ext.args ?: ''} 2>&1
    """

    stub:
    """
    ${emptyOutputs(job)}
    """
}
