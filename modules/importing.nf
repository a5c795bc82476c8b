// Takes in the rows that start from counts.

include { COPYSTEP_IMPORT as COUNT ; COPYSTEP_IMPORT as NAME_COUNTS } from './copystep/import'
include { holding ; inputOf ; withOutputs } from './samples'

workflow IMPORTING {
    take:
    samples
    composition
    plan

    main:
    def foreign = samples
        .filter { sample -> sample.counting == 'importing' }
        .map { sample -> holding(sample, [counts: sample.tables.alignments]) }
    COUNT(foreign.map { sample -> inputOf(plan.importing, sample) }, plan.reference, composition, plan.importing.shared)

    // A panel must get whole counts, under the name by which the pedigree and its audit know them.
    def members = samples.filter { sample -> sample.tables.counts && sample.isMember }
    NAME_COUNTS(members.map { sample -> inputOf(plan.naming, sample) }, [[:], [], []], [[:], []], plan.naming.shared)

    emit:
    samples
        .filter { sample -> sample.tables.counts && !sample.isMember }
        .mix(withOutputs(foreign, plan.importing, of: COUNT.out))
        .mix(withOutputs(members, plan.naming, of: NAME_COUNTS.out))
}
