# Written by `make generate` from the stages' options. Do not edit.
name: copystep_panel
description: Build a panel of normals from the counts of controls, and audit each control against the others.
keywords:
- copy number
- cnv
- read depth
- panel
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-panel --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - counts:
      type: file
      description: The counts of healthy samples, one file for each, or WisecondorX's sample files. It takes a list.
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
  - gc:
      type: file
      description: GC content as WIG or bedGraph, on any grid. Give `[]` for none.
  - genome:
      type: file
      description: A .fai file, for tables that carry no contig lengths. Give `[]` for none.
  - pedigree:
      type: file
      description: A PED file of sexes and of who is whose child. Its second column has the samples' names. Give
        `[]` for none.
output:
  panel:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.panel.npz':
        type: file
        description: The panel.
        pattern: '*.panel.npz'
  audit:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.audit.tsv':
        type: file
        description: 'One row for each control: its sex, its noise when held out, and whether it is safe to use.'
        pattern: '*.audit.tsv'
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
    - copystep-panel --version | sed 's/^copystep //':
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
    - copystep-panel --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
