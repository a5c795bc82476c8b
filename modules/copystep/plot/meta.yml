# Written by `make generate` from the stages' options. Do not edit.
name: copystep_plot
description: Draw figures and write the report.
keywords:
- copy number
- cnv
- read depth
- plot
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-plot --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - ratios:
      type: file
      description: The ratios of one sample or of several. Segments given without ratios are drawn as a cohort,
        whose report then cannot tell where each sample was masked.
  - junctions:
      type: file
      description: Split reads and discordant pairs from the count stage. They find short events and exact ends.
        Give `[]` for none.
  - control_alleles:
      type: file
      description: Those of the same person's normal sample, which show the sites that are heterozygous from birth.
        Give `[]` for none.
  - segments:
      type: file
      description: The segments of each sample. Files are matched by the sample name inside them, in any order.
        Give `[]` for none.
  - calls:
      type: file
      description: The calls of each sample, as BED. Give `[]` for none.
  - summary:
      type: file
      description: The JSON summary of each sample. Give `[]` for none.
  - copy_number:
      type: file
      description: That of each tumor. With it, gains and losses are shown against the tumor's own ploidy. Give
        `[]` for none.
  - chromosomes:
      type: file
      description: That of one sample, so that its report names chromosomes and arms. Give `[]` for none.
  - gene_table:
      type: file
      description: That of one sample, so that its report gives each gene's copies. Give `[]` for none.
  - exons:
      type: file
      description: That of one exome or gene panel, so that its report says what was not judged. Give `[]` for none.
  - alleles:
      type: file
      description: One sample's reads of each allele at SNP sites. Give `[]` for none.
- - meta2:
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
  - watch:
      type: file
      description: Your own list, with a gene, band, region or BED row on each line. The report puts their changes
        first, and says of each what was found. Give `[]` for none.
output:
  figure:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.genome.{png,svg,pdf}':
        type: file
        description: The figure.
        pattern: '*.genome.{png,svg,pdf}'
  report:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.report.html':
        type: file
        description: One self-contained HTML page, of the sample or the cohort.
        pattern: '*.report.html'
  pdf_report:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.report.pdf':
        type: file
        description: The same report for paper and for Galaxy's viewer, with close-ups of the leading calls. Ask
          for it with `--pdf-report NAME.report.pdf` in `ext.args`.
        pattern: '*.report.pdf'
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
    - copystep-plot --version | sed 's/^copystep //':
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
    - copystep-plot --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
