# Written by `make generate` from the stages' options. Do not edit.
name: copystep_piece
description: Count one piece of an indexed BAM or CRAM.
keywords:
- copy number
- cnv
- read depth
- piece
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
  - alignments:
      type: file
      description: A BAM, CRAM or SAM file sorted by position, or counts from another tool.
  - index:
      type: file
      description: The index of the alignments. Give `[]` for none.
  - breakpoints:
      type: file
      description: The junctions of an earlier pass. Bins then start at their split reads, as in CNV-PCC. Give `[]`
        for none.
  - number:
      type: integer
      description: Which piece to count, from 1.
  - total:
      type: integer
      description: How many pieces there are.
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
  - snps:
      type: file
      description: A VCF or BCF of sites at which to count the reads of each allele. Give `[]` for none.
  - targets:
      type: file
      description: A BED file or Picard interval list of targets, each counted as a bin. Give `[]` for none.
output:
  piece:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.piece':
        type: file
        description: One piece, for merge.
        pattern: '*.piece'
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
