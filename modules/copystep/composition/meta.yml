# Written by `make generate` from the stages' options. Do not edit.
name: copystep_composition
description: Measure a reference's GC content once, for the counts of many samples.
keywords:
- copy number
- cnv
- read depth
- composition
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep composition --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - reference:
      type: file
      description: The FASTA that the reads were aligned to.
- - meta2:
      type: map
      description: Any map, such as `[:]`. It is not used.
  - regions:
      type: file
      description: A BED file of regions, the same as for counting. Give `[]` for none.
  - targets:
      type: file
      description: A BED file of targets, the same as for counting. Give `[]` for none.
output:
  composition:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.composition':
        type: file
        description: For count's --composition.
        pattern: '*.composition'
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
    - copystep composition --version | sed 's/^copystep //':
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
    - copystep composition --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
