// Give every sample's copy number at the sites of a batch, and say what is inherited.
// Written by `make generate` from the stages' options. Do not edit.

process COPYSTEP_GENOTYPE {
    tag "${meta.id}"
    label 'process_single'
    label 'genotype'

    conda "${moduleDir}/environment.yml"
    container 'localhost/copystep-call:0.1.0'

    input:
    tuple val(meta), path(ratios, stageAs: 'ratios/?/*'), path(calls, stageAs: 'calls/?/*')
    tuple val(meta2), path(reference, stageAs: 'reference/*'), path(reference_index, stageAs: 'reference/*')
    tuple val(meta3), path(cytobands, stageAs: 'cytobands/*'), path(genes, stageAs: 'genes/*'), path(genome, stageAs: 'genome/*'), path(genotype, stageAs: 'genotype/*'), path(known_regions, stageAs: 'known_regions/?/*'), path(pedigree, stageAs: 'pedigree/*')

    output:
    tuple val(meta), path('*.genotypes.vcf.gz'), emit: genotypes
    tuple val(meta), path('*.families.tsv'), emit: family_table, optional: true
    stdout emit: notes, topic: notes
    tuple val("${task.process}"), val('copystep'), eval("copystep-genotype --version | sed 's/^copystep //'"), emit: versions_copystep, topic: versions

    script:
    def args = [task.ext.args2, task.ext.args].findAll().join(' ')
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    copystep-genotype \\
        ${quoted(ratios)} \\
        ${quoted(calls, '--calls=')} \\
        ${quoted(reference, '--reference=')} \\
        ${quoted(cytobands, '--cytobands=')} \\
        ${quoted(genes, '--genes=')} \\
        ${quoted(genome, '--genome=')} \\
        ${quoted(genotype, '--genotype=')} \\
        ${quoted(known_regions, '--known-regions=')} \\
        ${quoted(pedigree, '--pedigree=')} \\
        --output=${prefix}.genotypes.vcf.gz \\
        ${pedigree ? "--family-table=${prefix}.families.tsv" : ''} \\
        --threads=${task.cpus} \\
        ${args} \\
        2>&1
    """

    stub:
    def prefix = quoted(task.ext.prefix ?: meta.id)
    """
    gzip < /dev/null > ./${prefix}.genotypes.vcf.gz
    ${pedigree ? "touch ./${prefix}.families.tsv" : ''}
    """
}

// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
