// Counts each sample in one task or, if its file is large, in pieces that are then merged.

include { COUNT ; COUNT as COUNT_PIECE ; COUNT as NAME_COUNTS } from './count'
include { MERGE } from './merge'
include { holding ; jobFor ; withTables } from './jobs'

def piecesOf(sample, plan) {
    def splits = plan.pieceBytes && sample.counting == 'count'
    return splits ? [Math.ceil(sample.tables.alignments.size() / plan.pieceBytes) as int, 64].min() : 1
}

// Pieces of a BAM need its index, which may lie beside it and be left out of the samplesheet.
def withIndex(sample) {
    def reads = sample.tables.alignments
    def beside = [reads.name, reads.baseName].collectMany { stem -> ['.bai', '.csi'].collect { end -> reads.resolveSibling(stem + end) } }
    return holding(sample, [index: sample.tables.index ?: beside.find { path -> path.exists() }])
}

def pieceJobs(plan, meta, sample) {
    def total = piecesOf(sample, plan)
    return (1..total).collect { number ->
        def piece = withIndex(sample) + [settings: sample.settings + [piece: "${number}/${total}".toString()]]
        jobFor(plan.piece, [id: "${meta.id}.${number}".toString(), whole: meta, number: number, total: total], piece)
    }
}

def mergeJob(plan, meta, sample, pieces) {
    def job = jobFor(plan.count, meta, sample)
    return [meta, job[1], pieces.toSorted { piece -> piece[0] }.collect { piece -> piece[1] }] + job.drop(3)
}

// A panel must get whole counts, under the name by which the pedigree and its audit know them.
workflow NAMING {
    take:
    samples
    plan

    main:
    NAME_COUNTS(samples.map { meta, sample -> jobFor(plan.naming, meta, holding(sample, [alignments: sample.tables.counts])) })

    emit:
    samples.join(NAME_COUNTS.out.files).map { meta, sample, files -> withTables(plan.naming, meta, sample, files) }
}

workflow COUNTING {
    take:
    samples
    plan

    main:
    def large = samples.filter { _meta, sample -> piecesOf(sample, plan) > 1 }
    def small = samples.filter { _meta, sample -> piecesOf(sample, plan) <= 1 }
    COUNT(small.map { meta, sample -> jobFor(plan[sample.counting], meta, sample) })
    COUNT_PIECE(large.flatMap { meta, sample -> pieceJobs(plan, meta, sample) })
    def pieces = COUNT_PIECE.out.files
        .map { meta, files -> [groupKey(meta.whole, meta.total), [meta.number, files.first()]] }
        .groupTuple()
        .map { key, all -> [key.getGroupTarget(), all] }
    MERGE(large.join(pieces).map { meta, sample, all -> mergeJob(plan, meta, sample, all) })

    emit:
    samples.join(COUNT.out.files.mix(MERGE.out.files)).map { meta, sample, files -> withTables(plan[sample.counting], meta, sample, files) }
}
