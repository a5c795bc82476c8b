include { argumentsOf ; emptyOutputs } from './shell'

process CALL {
    tag "${meta.id}"
    label 'call'
    container "${task.ext.imagePrefix}-call:${task.ext.imageTag}"
    publishDir path: { "${task.ext.outdir}/samples/${meta.id}" }, mode: 'copy', overwrite: true

    input:
    tuple val(meta), val(job), path(source, stageAs: 'source/*', arity: '0..*'), path(reference, stageAs: 'reference/*', arity: '0..*'), path(others, stageAs: 'input?/*', arity: '0..*')

    output:
    tuple val(meta), path("${meta.id}.*", arity: '1..*'), emit: files
    stdout topic: notes
    tuple val('call'), eval('copystep-call --version'), topic: versions

    script:
    """
    copystep-call ${argumentsOf(job, source, reference, others)} --threads=${task.cpus} ${task.ext.args ?: ''} 2>&1
    # A sample that is not on targets has no exons.
    if grep -qx '##rows=0' ${meta.id}.exons.tsv; then rm ${meta.id}.exons.tsv; fi
    """

    stub:
    """
    ${emptyOutputs(job)}
    """
}
