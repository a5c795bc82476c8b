# Written by `make generate` from the stages' options. Do not edit.
name: copystep_normalize
description: Correct counts for GC, mappability and a control, giving each bin a ratio and a weight.
keywords:
- copy number
- cnv
- read depth
- normalize
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-normalize --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - counts:
      type: file
      description: The sample's counts.
  - panel:
      type: file
      description: A file from copystep panel, of controls that were prepared and counted like the sample. Normalize
        and call need the same one. Give `[]` for none.
  - control:
      type: file
      description: The counts of a matched normal sample; copystep run also takes its BAM or CRAM. Give `[]` for
        none.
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
  - exclude:
      type: file
      description: A BED file of regions to mask. Give `[]` for none.
  - gc:
      type: file
      description: GC content as WIG or bedGraph, on any grid. Give `[]` for none.
  - genome:
      type: file
      description: A .fai file, for tables that carry no contig lengths. Give `[]` for none.
  - mappability:
      type: file
      description: Mappability as WIG or bedGraph, on any grid. Give `[]` for none.
  - pedigree:
      type: file
      description: A PED file of sexes and of who is whose child. Its second column has the samples' names. Give
        `[]` for none.
  - regions:
      type: file
      description: A BED file of regions to analyse. Give `[]` for none.
output:
  ratios:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.ratios.tsv.gz':
        type: file
        description: The ratios table.
        pattern: '*.ratios.tsv.gz'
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
    - copystep-normalize --version | sed 's/^copystep //':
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
    - copystep-normalize --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
