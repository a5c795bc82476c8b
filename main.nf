#!/usr/bin/env nextflow

include { COMPOSITION } from './modules/composition'
include { COUNTING ; COUNTING as FIND_BREAKPOINTS ; NAMING } from './modules/counting'
include { CHECK_PEDIGREE } from './modules/pedigree'
include { PANEL ; PANEL as BATCH_PANEL } from './modules/panel'
include { AUDIT } from './modules/audit'
include { NORMALIZE } from './modules/normalize'
include { SEGMENT } from './modules/segment'
include { CALL } from './modules/call'
include { GENOTYPE } from './modules/genotype'
include { PLOT ; PLOT as COHORT } from './modules/plot'
include { batchOf ; holding ; jobFor ; withTables } from './modules/jobs'
include { checkedParameters ; helpText } from './modules/parameters'
include { planFor } from './modules/plan'
include { reportFailures } from './modules/report'
include { readSamplesheet } from './modules/samplesheet'

// A sample travels as [meta, sample], where sample.tables maps each table's name to its file.
workflow COPYSTEP {
    take:
    rows
    plan

    main:
    def entries = rows.collect { row -> [[id: row.id], row] }
    def samples = channel.fromList(entries)
    if (plan.call.files.pedigree) {
        def words = batchOf(entries).settings.collectMany { name, ids -> ids.collect { id -> "--${name}=${id}".toString() } }
        def checked = CHECK_PEDIGREE(channel.value([words + (plan.batch ? ['--panel-from-batch'] : []), plan.call.files.pedigree.first()]))
        samples = checked.flatMap { _passed -> entries }
    }

    def uncounted = samples.filter { _meta, sample -> sample.tables.alignments }
    def references = plan.count.files.reference
    if (references && !plan.count.files.composition && rows.count { row -> row.tables.alignments } > 1) {
        def genome = [settings: [:], tables: [reference: references.first()]]
        COMPOSITION(channel.value(jobFor(plan.composition, [id: 'reference'], genome)))
        uncounted = uncounted
            .combine(COMPOSITION.out.files.map { _meta, files -> files })
            .map { meta, sample, composition -> [meta, holding(sample, [composition: composition])] }
    }
    if (plan.recount) {
        uncounted = FIND_BREAKPOINTS(uncounted, plan).map { meta, sample -> [meta, holding(sample, [breakpoints: sample.tables.junctions])] }
    }
    def counted = COUNTING(uncounted, plan)
        .mix(NAMING(samples.filter { _meta, sample -> sample.tables.counts && sample.isMember }, plan))
        .mix(samples.filter { _meta, sample -> sample.tables.counts && !sample.isMember })

    def cases = counted.filter { _meta, sample -> sample.role == 'case' }
    def unmatched = cases.filter { _meta, sample -> !sample.control }
    def members = rows.count { row -> row.isMember }
    if (members) {
        // A batch goes on without a failed library. Controls were chosen, and a panel that lacked one would quietly change every result.
        def job = counted
            .filter { _meta, sample -> sample.isMember }
            .toList()
            .filter { all -> plan.batch ? all : all.size() == members }
            .map { all -> jobFor(plan.panel, [id: 'panel'], batchOf(all)) }
        def written = plan.batch ? BATCH_PANEL(job).files : PANEL(job).files
        def panel = written.map { meta, files -> withTables(plan.panel, meta, batchOf([]), files)[1] }
        if (!plan.batch && members > 1) {
            AUDIT(panel.map { built -> jobFor(plan.audit, [id: 'panel'], built) })
        }
        unmatched = unmatched.combine(panel).map { meta, sample, built -> [meta, holding(sample, [panel: built.tables.panel])] }
    }
    def compared = cases
        .filter { _meta, sample -> sample.control }
        .map { meta, sample -> [[id: sample.control], meta, sample] }
        .combine(counted, by: 0)
        .map { _key, meta, sample, control -> [meta, holding(sample, [control: control.tables.counts, control_alleles: sample.tables.alleles ? control.tables.alleles : null])] }
        .mix(unmatched)
    NORMALIZE(compared.map { meta, sample -> jobFor(plan.normalize, meta, sample) })
    def normalized = compared
        .join(NORMALIZE.out.files)
        .map { meta, sample, files -> withTables(plan.normalize, meta, sample, files) }
        .mix(samples.filter { _meta, sample -> sample.tables.ratios })

    if (plan.segment.inputs.any { input -> input.name == 'cohort' }) {
        normalized = normalized
            .combine(normalized.toList().map { all -> batchOf(all) })
            .map { meta, sample, batch -> [meta, holding(sample, [cohort: batch.tables.ratios])] }
    }
    SEGMENT(normalized.map { meta, sample -> jobFor(plan.segment, meta, sample) })
    def segmented = normalized
        .join(SEGMENT.out.files)
        .map { meta, sample, files -> withTables(plan.segment, meta, sample, files) }

    CALL(segmented.map { meta, sample -> jobFor(plan.call, meta, sample) })
    def called = segmented
        .join(CALL.out.files)
        .map { meta, sample, files -> withTables(plan.call, meta, sample, files) }

    def families = channel.empty()
    if (plan.assay == 'germline') {
        def together = called.toList().filter { all -> all.size() > (plan.genotype.files.genotype ? 0 : 1) }.map { all -> batchOf(all) }
        GENOTYPE(together.map { all -> jobFor(plan.genotype, [id: 'cohort'], holding(all, [calls: all.tables.vcf])) })
        if (plan.genotype.files.pedigree) {
            families = GENOTYPE.out.files.map { meta, files -> withTables(plan.genotype, meta, batchOf([]), files)[1].tables.subMap('family_table') }
        }
    }

    if (plan.plots) {
        PLOT(called.map { meta, sample -> jobFor(plan.plot, meta, sample) })
        // If genotyping fails, the page is made without its table.
        def batch = called.toList().filter { all -> all.size() > 1 }.map { all -> batchOf(all) }.combine(families.ifEmpty([:]))
        COHORT(batch.map { all, tables -> jobFor(plan.cohort, [id: 'cohort'], holding(all, tables)) })
    }
}

workflow {
    main:
    def given = checkedParameters(params)
    if (given.help || given['help-all']) {
        println(helpText(given['help-all'] as Boolean))
    }
    else {
        def run = workflow
        def records = "${given.outdir}/pipeline_info"
        def plan = planFor(given)
        COPYSTEP(readSamplesheet(given, plan), plan)
        channel.topic('notes').subscribe { text -> text.readLines().each { line -> log.warn(line) } }
        channel
            .topic('versions')
            .map { stage, version -> "${stage}: ${version}".toString() }
            .mix(channel.of("nextflow: ${nextflow.version}".toString()))
            .unique()
            .collectFile(name: 'versions.yml', storeDir: records, sort: true, newLine: true)
        workflow.onComplete = { reportFailures(run, records) }
    }
}
