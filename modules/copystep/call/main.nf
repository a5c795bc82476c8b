// Give segments a copy number and a quality, and write the calls.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_CALL {
    tag "${meta.id}"
    label 'process_single'
    label 'call'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-call:0.1.0'

    input:
    tuple val(meta), path(segments, stageAs: 'segments/*'), path(ratios, stageAs: 'ratios/*'), path(junctions, stageAs: 'junctions/*'), path(panel, stageAs: 'panel/*'), path(control_alleles, stageAs: 'control_alleles/*'), path(posteriors, stageAs: 'posteriors/*'), path(alleles, stageAs: 'alleles/*'), path(tumor_profile, stageAs: 'tumor_profile/*')
    tuple val(meta2), path(reference, stageAs: 'reference/*'), path(reference_index, stageAs: 'reference/*')
    tuple val(meta3), path(cytobands, stageAs: 'cytobands/*'), path(genes, stageAs: 'genes/*'), path(genome, stageAs: 'genome/*'), path(known_regions, stageAs: 'known_regions/?/*'), path(microdeletions, stageAs: 'microdeletions/*'), path(pedigree, stageAs: 'pedigree/*')

    output:
    tuple val(meta), path('*.calls.bed'), emit: calls
    tuple val(meta), path('*.calls.vcf.gz'), emit: vcf
    tuple val(meta), path('*.seg'), emit: seg
    tuple val(meta), path('*.bedgraph.gz'), emit: bedgraph, optional: true
    tuple val(meta), path('*.copystep_mqc.json'), emit: multiqc, optional: true
    tuple val(meta), path('*.genes.tsv'), emit: gene_table, optional: true
    tuple val(meta), path('*.exons.tsv', arity: '0..*'), emit: exons
    tuple val(meta), path('*.copy_number.tsv'), emit: copy_number, optional: true
    tuple val(meta), path('*.chromosomes.tsv'), emit: chromosomes, optional: true
    tuple val(meta), path('*.wisecondorx_bins.bed'), emit: wisecondorx_bins, optional: true
    tuple val(meta), path('*.wisecondorx_segments.bed'), emit: wisecondorx_segments, optional: true
    tuple val(meta), path('*.wisecondorx_aberrations.bed'), emit: wisecondorx_aberrations, optional: true
    tuple val(meta), path('*.wisecondorx_statistics.txt'), emit: wisecondorx_statistics, optional: true
    tuple val(meta), path('*.summary.json'), emit: summary
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-call --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep-call \\
        ${quoted(segments)} \\
        ${quoted(ratios, '--ratios=')} \\
        ${quoted(junctions, '--junctions=')} \\
        ${quoted(panel, '--panel=')} \\
        ${quoted(control_alleles, '--control-alleles=')} \\
        ${quoted(posteriors, '--posteriors=')} \\
        ${quoted(alleles, '--alleles=')} \\
        ${quoted(tumor_profile, '--tumor-profile=')} \\
        ${quoted(reference, '--reference=')} \\
        ${quoted(cytobands, '--cytobands=')} \\
        ${quoted(genes, '--genes=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(known_regions, '--known-regions=')} \\
        ${quoted(microdeletions, '--microdeletions=')} \\
        ${quoted(pedigree, '--pedigree=')} \\
        --sample=${quoted(meta.id)} \\
        --output=${prefix}.calls.bed \\
        --vcf=${prefix}.calls.vcf.gz \\
        --seg=${prefix}.seg \\
        ${genes ? "--gene-table=${prefix}.genes.tsv" : ''} \\
        --exons=${prefix}.exons.tsv \\
        --summary=${prefix}.summary.json \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    if grep -qx '##rows=0' ./${prefix}.exons.tsv; then rm ./${prefix}.exons.tsv; fi
    """

    stub:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    touch ./${prefix}.calls.bed
    gzip < /dev/null > ./${prefix}.calls.vcf.gz
    touch ./${prefix}.seg
    ${args.contains('--bedgraph') ? "gzip < /dev/null > ./${prefix}.bedgraph.gz" : ''}
    ${args.contains('--multiqc') ? "touch ./${prefix}.copystep_mqc.json" : ''}
    ${genes ? "touch ./${prefix}.genes.tsv" : ''}
    touch ./${prefix}.exons.tsv
    ${args.contains('--copy-number') ? "touch ./${prefix}.copy_number.tsv" : ''}
    ${args.contains('--chromosomes') ? "touch ./${prefix}.chromosomes.tsv" : ''}
    ${args.contains('--wisecondorx-bins') ? "touch ./${prefix}.wisecondorx_bins.bed" : ''}
    ${args.contains('--wisecondorx-segments') ? "touch ./${prefix}.wisecondorx_segments.bed" : ''}
    ${args.contains('--wisecondorx-aberrations') ? "touch ./${prefix}.wisecondorx_aberrations.bed" : ''}
    ${args.contains('--wisecondorx-statistics') ? "touch ./${prefix}.wisecondorx_statistics.txt" : ''}
    touch ./${prefix}.summary.json
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
