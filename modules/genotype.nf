include { argumentsOf ; emptyOutputs } from './shell'

process GENOTYPE {
    tag "${meta.id}"
    label 'genotype'
    container "${task.ext.imagePrefix}-call:${task.ext.imageTag}"
    publishDir path: { "${task.ext.outdir}/cohort" }, mode: 'copy', overwrite: true, saveAs: { name -> name - 'cohort.' }

    input:
    tuple val(meta), val(job), path(source, stageAs: 'source/*', arity: '0..*'), path(reference, stageAs: 'reference/*', arity: '0..*'), path(others, stageAs: 'input?/*', arity: '0..*')

    output:
    tuple val(meta), path("${meta.id}.*", arity: '1..*'), emit: files
    stdout topic: notes
    tuple val('genotype'), eval('copystep-genotype --version'), topic: versions

    script:
    """
    copystep-genotype ${argumentsOf(job, source, reference, others)} --threads=${task.cpus} ${task.ext.args ?: ''} 2>&1
    """

    stub:
    """
    ${emptyOutputs(job)}
    """
}
