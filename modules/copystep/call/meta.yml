# Written by `make generate` from the stages' options. Do not edit.
name: copystep_call
description: Give segments a copy number and a quality, and write the calls.
keywords:
- copy number
- cnv
- read depth
- call
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-call --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - segments:
      type: file
      description: The sample's segments.
  - ratios:
      type: file
      description: The ratios that were segmented.
  - junctions:
      type: file
      description: Split reads and discordant pairs from the count stage. They find short events and exact ends.
        Give `[]` for none.
  - panel:
      type: file
      description: A file from copystep panel, of controls that were prepared and counted like the sample. Normalize
        and call need the same one. Give `[]` for none.
  - control_alleles:
      type: file
      description: Those of the same person's normal sample, which show the sites that are heterozygous from birth.
        Give `[]` for none.
  - posteriors:
      type: file
      description: The table that the rjmcmc segmenter wrote. Give `[]` for none.
  - alleles:
      type: file
      description: Reads of each allele at SNP sites, or the pair's table from FACETS's snp-pileup. They give minor
        copy numbers and loss of heterozygosity. Give `[]` for none.
  - tumor_profile:
      type: file
      description: The copy number table of the same patient's tumor, to look for that tumor alone in this sample.
        Give `[]` for none.
- - meta2:
      type: map
      description: Any map, such as `[:]`. It is not used.
  - reference:
      type: file
      description: The FASTA that the reads were aligned to. It gives GC content and the bases in the VCF. Give
        `[]` for none.
  - reference_index:
      type: file
      description: The reference's .fai and, if it is compressed, its .gzi. Give `[]` for none.
- - meta3:
      type: map
      description: Any map, such as `[:]`. It is not used.
  - cytobands:
      type: file
      description: Chromosome bands, as in UCSC's cytoBand.txt. They give ideograms and ISCN descriptions. Give
        `[]` for none.
  - genes:
      type: file
      description: Genes of the same genome build, as GTF, GFF3, refFlat, or BED with names in the fourth column.
        Give `[]` for none.
  - genome:
      type: file
      description: A .fai file, for tables that carry no contig lengths. Give `[]` for none.
  - known_regions:
      type: file
      description: BED files of named regions, such as syndromes or common CNVs, to compare the calls with. It takes
        a list. Give `[]` for none.
  - microdeletions:
      type: file
      description: A BED file of named regions to test for a fetal deletion, beside the five that are built in.
        Give `[]` for none.
  - pedigree:
      type: file
      description: A PED file of sexes and of who is whose child. Its second column has the samples' names. Give
        `[]` for none.
output:
  calls:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.calls.bed':
        type: file
        description: The calls that pass, as BED.
        pattern: '*.calls.bed'
  vcf:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.calls.vcf.gz':
        type: file
        description: All calls, with the filtered ones.
        pattern: '*.calls.vcf.gz'
  seg:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.seg':
        type: file
        description: All segments, for IGV and GISTIC.
        pattern: '*.seg'
  bedgraph:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.bedgraph.gz':
        type: file
        description: The log2 ratio of each bin, for IGV. Ask for it with `--bedgraph NAME.bedgraph.gz` in `ext.args`.
        pattern: '*.bedgraph.gz'
  multiqc:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.copystep_mqc.json':
        type: file
        description: The sample's row of a MultiQC table. MultiQC finds it if its name ends in _mqc.json. Ask for
          it with `--multiqc NAME.copystep_mqc.json` in `ext.args`.
        pattern: '*.copystep_mqc.json'
  gene_table:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.genes.tsv':
        type: file
        description: The copy number of each gene. It needs genes. It is written if `genes` is given.
        pattern: '*.genes.tsv'
  exons:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.exons.tsv':
        type: file
        description: Each target of an exome or gene panel, with its gene, exon, copy number and whether it was
          judged. For a whole genome it has no rows. It comes in a list, which is then empty.
        pattern: '*.exons.tsv'
  copy_number:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.copy_number.tsv':
        type: file
        description: A tumor's whole genome, with total, major and minor copies and their state against its ploidy.
          Ask for it with `--copy-number NAME.copy_number.tsv` in `ext.args`.
        pattern: '*.copy_number.tsv'
  chromosomes:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.chromosomes.tsv':
        type: file
        description: The copies of each chromosome and arm, and the share of cells with them. Ask for it with `--chromosomes
          NAME.chromosomes.tsv` in `ext.args`.
        pattern: '*.chromosomes.tsv'
  wisecondorx_bins:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.wisecondorx_bins.bed':
        type: file
        description: The table that WisecondorX names ID_bins.bed, in its layout. It needs the panel. Ask for it
          with `--wisecondorx-bins NAME.wisecondorx_bins.bed` in `ext.args`.
        pattern: '*.wisecondorx_bins.bed'
  wisecondorx_segments:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.wisecondorx_segments.bed':
        type: file
        description: The table that WisecondorX names ID_segments.bed, in its layout. It needs the panel. Ask for
          it with `--wisecondorx-segments NAME.wisecondorx_segments.bed` in `ext.args`.
        pattern: '*.wisecondorx_segments.bed'
  wisecondorx_aberrations:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.wisecondorx_aberrations.bed':
        type: file
        description: The table that WisecondorX names ID_aberrations.bed, in its layout. It needs the panel. Ask
          for it with `--wisecondorx-aberrations NAME.wisecondorx_aberrations.bed` in `ext.args`.
        pattern: '*.wisecondorx_aberrations.bed'
  wisecondorx_statistics:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.wisecondorx_statistics.txt':
        type: file
        description: The table that WisecondorX names ID_statistics.txt, in its layout. It needs the panel. Ask
          for it with `--wisecondorx-statistics NAME.wisecondorx_statistics.txt` in `ext.args`.
        pattern: '*.wisecondorx_statistics.txt'
  summary:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.summary.json':
        type: file
        description: Sex, purity, ploidy, noise and detection limits, as JSON.
        pattern: '*.summary.json'
  notes:
  - stdout:
      type: string
      description: What the program said.
  versions_copystep:
  - - ${task.process}:
        type: string
        description: The name of the process.
    - copystep:
        type: string
        description: The name of the tool.
    - copystep-call --version | sed 's/^copystep //':
        type: eval
        description: Its version.
topics:
  notes:
  - stdout:
      type: string
      description: What the program said.
  versions:
  - - ${task.process}:
        type: string
        description: The name of the process.
    - copystep:
        type: string
        description: The name of the tool.
    - copystep-call --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
