# Written by `make generate` from the stages' options. Do not edit.
name: copystep_import
description: Turn another tool's counts into ours, or give ours a new name or wider bins.
keywords:
- copy number
- cnv
- read depth
- import
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-count --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - counts:
      type: file
      description: Another tool's counts, or ours.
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
  - composition:
      type: file
      description: The reference's GC content, from copystep composition. It is used in place of the FASTA's. Give
        `[]` for none.
- - meta4:
      type: map
      description: Any map, such as `[:]`. It is not used.
  - exclude:
      type: file
      description: A BED file of regions to mask. Give `[]` for none.
  - genome:
      type: file
      description: A .fai file, for tables that carry no contig lengths. Give `[]` for none.
  - regions:
      type: file
      description: A BED file of regions to analyse. Give `[]` for none.
  - targets:
      type: file
      description: A BED file or Picard interval list of targets, each counted as a bin. Give `[]` for none.
output:
  counts:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.counts.tsv.gz':
        type: file
        description: The counts table.
        pattern: '*.counts.tsv.gz'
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
    - copystep-count --version | sed 's/^copystep //':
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
    - copystep-count --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
