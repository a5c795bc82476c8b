// Draw figures and write the report.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_COHORT {
    tag "${meta.id}"
    label 'process_single'
    label 'plot'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-plot:0.1.0'

    input:
    tuple val(meta), path(ratios, stageAs: 'ratios/?/*'), path(segments, stageAs: 'segments/?/*'), path(calls, stageAs: 'calls/?/*'), path(summary, stageAs: 'summary/?/*'), path(copy_number, stageAs: 'copy_number/?/*'), path(family_table, stageAs: 'family_table/*')
    tuple val(meta2), path(cytobands, stageAs: 'cytobands/*'), path(genes, stageAs: 'genes/*'), path(genome, stageAs: 'genome/*'), path(known_regions, stageAs: 'known_regions/?/*'), path(pedigree, stageAs: 'pedigree/*'), path(watch, stageAs: 'watch/*')

    output:
    tuple val(meta), path('*.heatmap.{png,svg,pdf}'), emit: figure
    tuple val(meta), path('*.report.html'), emit: report
    tuple val(meta), path('*.report.pdf'), emit: pdf_report, optional: true
    tuple val(meta), path('*.quality.tsv'), emit: quality_table
    tuple val(meta), path('*.segments.seg'), emit: cohort_seg
    tuple val(meta), path('*.genes.tsv'), emit: gene_matrix, optional: true
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-plot --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    def format = (['png'] + args.findAll(/(?<=--figure-format\W{1,9})\w+/)).last()
    """
    export MPLCONFIGDIR=.matplotlib MPL_IGNORE_SYSTEM_FONTS=1
    copystep-plot \\
        ${quoted(ratios)} \\
        ${quoted(segments, '--segments=')} \\
        ${quoted(calls, '--calls=')} \\
        ${quoted(summary, '--summary=')} \\
        ${quoted(copy_number, '--copy-number=')} \\
        ${quoted(family_table, '--family-table=')} \\
        ${quoted(cytobands, '--cytobands=')} \\
        ${quoted(genes, '--genes=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(known_regions, '--known-regions=')} \\
        ${quoted(pedigree, '--pedigree=')} \\
        ${quoted(watch, '--watch=')} \\
        --output=${prefix}.heatmap.${format} \\
        --report=${prefix}.report.html \\
        --quality-table=${prefix}.quality.tsv \\
        --cohort-seg=${prefix}.segments.seg \\
        ${genes ? "--gene-matrix=${prefix}.genes.tsv" : ''} \\
        ${args} \\
        2>&1
    """

    stub:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    def format = (['png'] + args.findAll(/(?<=--figure-format\W{1,9})\w+/)).last()
    """
    touch ./${prefix}.heatmap.${format}
    touch ./${prefix}.report.html
    ${args.contains('--pdf-report') ? "touch ./${prefix}.report.pdf" : ''}
    touch ./${prefix}.quality.tsv
    touch ./${prefix}.segments.seg
    ${genes ? "touch ./${prefix}.genes.tsv" : ''}
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
