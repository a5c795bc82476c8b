// Counts each sample in one task or, if its file is large, in pieces that are then merged.

include { COPYSTEP_COUNT as COUNT } from './copystep/count'
include { COPYSTEP_PIECE as COUNT_PIECE } from './copystep/piece'
include { COPYSTEP_MERGE as MERGE } from './copystep/merge'
include { holding ; inputOf ; withOutputs } from './samples'

def piecesOf(sample, plan) {
    return plan.pieceBytes ? [Math.ceil(sample.tables.alignments.size() / plan.pieceBytes) as int, 64].min() : 1
}

// Pieces of a BAM need its index, which may lie beside it and be left out of the samplesheet.
def indexOf(sample) {
    def reads = sample.tables.alignments
    def beside = [reads.name, reads.baseName].collectMany { stem -> ['.bai', '.csi'].collect { end -> reads.resolveSibling(stem + end) } }
    return sample.tables.index ?: beside.find { path -> path.exists() }
}

def cutInto(total, sample) {
    def index = indexOf(sample)
    return (1..total).collect { number -> holding(sample, [index: index, number: number, total: total]) }
}

// A piece is named PREFIX.NUMBER.piece.
def inOrder(pieces) {
    return pieces.toSorted { piece -> piece.baseName.tokenize('.').last().toInteger() }
}

workflow COUNTING {
    take:
    samples
    composition
    plan

    main:
    def small = samples.filter { sample -> piecesOf(sample, plan) <= 1 }
    COUNT(small.map { sample -> inputOf(plan.count, sample) }, plan.reference, composition, plan.count.shared)

    def large = samples.filter { sample -> piecesOf(sample, plan) > 1 }
    def pieces = large.flatMap { sample -> cutInto(piecesOf(sample, plan), sample) }
    COUNT_PIECE(pieces.map { piece -> inputOf(plan.piece, piece) }, plan.reference, composition, plan.piece.shared)

    // A sample is merged as soon as its own pieces are there. Only this one operator touches `arrived`.
    def arrived = [:]
    def complete = COUNT_PIECE.out.piece
        .map { meta, piece ->
            arrived[meta.id] = (arrived[meta.id] ?: []) + [piece]
            [meta.id, arrived[meta.id]]
        }
        .combine(large.map { sample -> [sample.id, sample] }, by: 0)
        .filter { _id, all, sample -> all.size() == piecesOf(sample, plan) }
        .map { _id, all, sample -> holding(sample, [pieces: inOrder(all)]) }
    MERGE(complete.map { sample -> inputOf(plan.merge, sample) }, plan.reference, composition, plan.merge.shared)

    emit:
    withOutputs(small, plan.count, of: COUNT.out).mix(withOutputs(large, plan.merge, of: MERGE.out))
}
