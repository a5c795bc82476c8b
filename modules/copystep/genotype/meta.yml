# Written by `make generate` from the stages' options. Do not edit.
name: copystep_genotype
description: Give every sample's copy number at the sites of a batch, and say what is inherited.
keywords:
- copy number
- cnv
- read depth
- genotype
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-genotype --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - ratios:
      type: file
      description: The ratios of each sample. It takes a list.
  - calls:
      type: file
      description: The calls of each sample, matched by the sample name inside. The VCF is best, since the BED lacks
        the sites at which a panel's controls vary too. It takes a list. Give `[]` for none.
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
  - genotype:
      type: file
      description: 'Give every sample''s copy number at these sites, as BED or VCF. Default: at the batch''s calls.
        Give `[]` for none.'
  - known_regions:
      type: file
      description: BED files of named regions, such as syndromes or common CNVs, to compare the calls with. It takes
        a list. Give `[]` for none.
  - pedigree:
      type: file
      description: A PED file of sexes and of who is whose child. Its second column has the samples' names. Give
        `[]` for none.
output:
  genotypes:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.genotypes.vcf.gz':
        type: file
        description: A VCF with a row for each site and a column for each sample.
        pattern: '*.genotypes.vcf.gz'
  family_table:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.families.tsv':
        type: file
        description: Each child's variants, with the parents' copies and whom it is from. It needs the pedigree.
          It is written if `pedigree` is given.
        pattern: '*.families.tsv'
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
    - copystep-genotype --version | sed 's/^copystep //':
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
    - copystep-genotype --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
