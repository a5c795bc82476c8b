# Written by `make generate` from the stages' options. Do not edit.
name: copystep_segment
description: Cut the genome into segments of equal copy number.
keywords:
- copy number
- cnv
- read depth
- segment
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep-segment --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - ratios:
      type: file
      description: Ratios, or any table with a log2 or ratio column.
  - junctions:
      type: file
      description: Split reads and discordant pairs from the count stage. They find short events and exact ends.
        Give `[]` for none.
  - cohort:
      type: file
      description: The ratios of the samples that share breakpoints, on the same bins. This sample may be among
        them. It takes a list. Give `[]` for none.
- - meta2:
      type: map
      description: Any map, such as `[:]`. It is not used.
  - genome:
      type: file
      description: A .fai file, for tables that carry no contig lengths. Give `[]` for none.
output:
  segments:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.segments.tsv':
        type: file
        description: The segments table.
        pattern: '*.segments.tsv'
  posteriors:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.posteriors.tsv.gz':
        type: file
        description: Each bin's chance of each copy number, which the bayes-factor caller needs. Ask for it with
          `--posteriors NAME.posteriors.tsv.gz` in `ext.args`.
        pattern: '*.posteriors.tsv.gz'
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
    - copystep-segment --version | sed 's/^copystep //':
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
    - copystep-segment --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
