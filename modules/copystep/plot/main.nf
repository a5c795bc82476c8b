// Draw figures and write the report.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_PLOT {
    tag "${meta.id}"
    label 'process_single'
    label 'plot'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-plot:0.1.0'

    input:
    tuple val(meta), path(ratios, stageAs: 'ratios/*'), path(junctions, stageAs: 'junctions/*'), path(control_alleles, stageAs: 'control_alleles/*'), path(segments, stageAs: 'segments/*'), path(calls, stageAs: 'calls/*'), path(summary, stageAs: 'summary/*'), path(copy_number, stageAs: 'copy_number/*'), path(chromosomes, stageAs: 'chromosomes/*'), path(gene_table, stageAs: 'gene_table/*'), path(exons, stageAs: 'exons/*'), path(alleles, stageAs: 'alleles/*')
    tuple val(meta2), path(cytobands, stageAs: 'cytobands/*'), path(genes, stageAs: 'genes/*'), path(genome, stageAs: 'genome/*'), path(known_regions, stageAs: 'known_regions/?/*'), path(watch, stageAs: 'watch/*')

    output:
    tuple val(meta), path('*.genome.{png,svg,pdf}'), emit: figure
    tuple val(meta), path('*.report.html'), emit: report
    tuple val(meta), path('*.report.pdf'), emit: pdf_report, optional: true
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
        ${quoted(junctions, '--junctions=')} \\
        ${quoted(control_alleles, '--control-alleles=')} \\
        ${quoted(segments, '--segments=')} \\
        ${quoted(calls, '--calls=')} \\
        ${quoted(summary, '--summary=')} \\
        ${quoted(copy_number, '--copy-number=')} \\
        ${quoted(chromosomes, '--chromosomes=')} \\
        ${quoted(gene_table, '--gene-table=')} \\
        ${quoted(exons, '--exons=')} \\
        ${quoted(alleles, '--alleles=')} \\
        ${quoted(cytobands, '--cytobands=')} \\
        ${quoted(genes, '--genes=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(known_regions, '--known-regions=')} \\
        ${quoted(watch, '--watch=')} \\
        --sample=${quoted(meta.id)} \\
        --output=${prefix}.genome.${format} \\
        --report=${prefix}.report.html \\
        ${args} \\
        2>&1
    """

    stub:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    def format = (['png'] + args.findAll(/(?<=--figure-format\W{1,9})\w+/)).last()
    """
    touch ./${prefix}.genome.${format}
    touch ./${prefix}.report.html
    ${args.contains('--pdf-report') ? "touch ./${prefix}.report.pdf" : ''}
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
