#!/usr/bin/env nextflow

include { COPYSTEP_PEDIGREE as CHECK_PEDIGREE } from './modules/copystep/pedigree'
include { COPYSTEP_COMPOSITION as COMPOSITION } from './modules/copystep/composition'
include { COPYSTEP_PANEL as PANEL ; COPYSTEP_PANEL as BATCH_PANEL } from './modules/copystep/panel'
include { COPYSTEP_AUDIT as AUDIT } from './modules/copystep/audit'
include { COPYSTEP_NORMALIZE as NORMALIZE } from './modules/copystep/normalize'
include { COPYSTEP_SEGMENT as SEGMENT } from './modules/copystep/segment'
include { COPYSTEP_CALL as CALL } from './modules/copystep/call'
include { COPYSTEP_GENOTYPE as GENOTYPE } from './modules/copystep/genotype'
include { COPYSTEP_PLOT as PLOT } from './modules/copystep/plot'
include { COPYSTEP_COHORT as COHORT } from './modules/copystep/cohort'
include { COUNTING ; COUNTING as FIND_BREAKPOINTS } from './modules/counting'
include { IMPORTING } from './modules/importing'
include { batchOf ; holding ; inputOf ; study ; together ; withOutputs } from './modules/samples'
include { checkedParameters ; helpText } from './modules/parameters'
include { planFor } from './modules/plan'
include { reportFailures } from './modules/report'
include { readSamplesheet } from './modules/samplesheet'
include { applySiteParameters } from './modules/site'

workflow COPYSTEP {
    take:
    rows
    plan

    main:
    def samples = channel.fromList(rows)
    if (plan.files.pedigree) {
        CHECK_PEDIGREE(inputOf(plan.pedigree, batchOf('pedigree', rows)))
        samples = CHECK_PEDIGREE.out.passed.flatMap { _meta -> rows }
    }

    def composition = channel.value([[:], plan.files.composition ?: []])
    if (plan.files.reference && !plan.files.composition && rows.count { row -> row.tables.alignments } > 1) {
        composition = COMPOSITION(inputOf(plan.composition, study('reference', [:])), plan.composition.shared).composition
    }
    def aligned = samples.filter { sample -> sample.tables.alignments && sample.counting == 'count' }
    if (plan.recount) {
        aligned = FIND_BREAKPOINTS(aligned, composition, plan).map { sample -> holding(sample, [breakpoints: sample.tables.junctions]) }
    }
    def counted = COUNTING(aligned, composition, plan).mix(IMPORTING(samples, composition, plan))

    def cases = counted.filter { sample -> sample.role == 'case' }
    def unmatched = cases.filter { sample -> !sample.control }
    def members = rows.count { row -> row.isMember }
    if (members) {
        // A batch goes on without a failed library. Controls were chosen, and a panel that lacked one would quietly change every result.
        def controls = together(counted.filter { sample -> sample.isMember }, 'panel', plan.batch ? 1 : members)
        def input = controls.map { batch -> inputOf(plan.panel, batch) }
        def built = plan.batch ? BATCH_PANEL(input, plan.reference, plan.panel.shared) : PANEL(input, plan.reference, plan.panel.shared)
        if (!plan.batch && members > 1) {
            AUDIT(built.panel.map { meta, panel -> inputOf(plan.audit, study(meta.id, [panel: panel])) })
        }
        unmatched = unmatched.combine(built.panel).map { sample, _meta, panel -> holding(sample, [panel: panel]) }
    }
    def compared = cases
        .filter { sample -> sample.control }
        .map { sample -> [sample.control, sample] }
        .combine(counted.map { control -> [control.id, control.tables] }, by: 0)
        .map { _id, sample, control -> holding(sample, [control: control.counts, control_alleles: sample.tables.alleles ? control.alleles : null]) }
        .mix(unmatched)
    NORMALIZE(compared.map { sample -> inputOf(plan.normalize, sample) }, plan.reference, plan.normalize.shared)
    def normalized = withOutputs(compared, plan.normalize, of: NORMALIZE.out).mix(samples.filter { sample -> sample.tables.ratios })

    if (plan.segment.method == 'joint-slm') {
        normalized = normalized.combine(together(normalized, 'cohort', 1)).map { sample, batch -> holding(sample, [cohort: batch.tables.ratios]) }
    }
    SEGMENT(normalized.map { sample -> inputOf(plan.segment, sample) }, plan.segment.shared)
    def segmented = withOutputs(normalized, plan.segment, of: SEGMENT.out)

    CALL(segmented.map { sample -> inputOf(plan.call, sample) }, plan.reference, plan.call.shared)
    def called = withOutputs(segmented, plan.call, of: CALL.out)

    def cohort = together(called, 'cohort', 2)
    if (plan.assay == 'germline') {
        def genotyped = together(called, 'cohort', plan.files.genotype ? 1 : 2).map { batch -> holding(batch, [calls: batch.tables.vcf]) }
        GENOTYPE(genotyped.map { batch -> inputOf(plan.genotype, batch) }, plan.reference, plan.genotype.shared)
        if (plan.files.pedigree) {
            // If genotyping fails, the page is made without its table.
            cohort = cohort
                .map { batch -> [batch.id, batch] }
                .join(GENOTYPE.out.family_table.map { meta, table -> [meta.id, table] }, by: 0, remainder: true)
                .filter { _id, batch, _table -> batch }
                .map { _id, batch, table -> holding(batch, [family_table: table]) }
        }
    }

    if (plan.plots) {
        PLOT(called.map { sample -> inputOf(plan.plot, sample) }, plan.plot.shared)
        COHORT(cohort.map { batch -> inputOf(plan.cohort, batch) }, plan.cohort.shared)
    }
}

workflow {
    main:
    def config = workflow.session.config
    def given = checkedParameters(params, config)
    if (given.help || given['help-all']) {
        println(helpText(given['help-all'] as Boolean))
    }
    else {
        applySiteParameters(given, config)
        def run = workflow
        def records = "${given.outdir}/pipeline_info"
        def plan = planFor(given)
        COPYSTEP(readSamplesheet(given, plan), plan)
        channel.topic('notes').subscribe { text -> text.readLines().each { line -> log.warn(line) } }
        channel
            .topic('versions')
            .map { name, tool, version -> "${name.tokenize(':').last().toLowerCase()}: ${tool} ${version}".toString() }
            .mix(channel.of("nextflow: ${nextflow.version}".toString()))
            .unique()
            .collectFile(name: 'versions.yml', storeDir: records, sort: true, newLine: true)
        workflow.onComplete = { reportFailures(run) }
    }
}
