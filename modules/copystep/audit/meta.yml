# Written by `make generate` from the stages' options. Do not edit.
name: copystep_audit
description: Segment and call a panel's held-out controls, to count the false calls to expect.
keywords:
- copy number
- cnv
- read depth
- audit
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep audit --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - panel:
      type: file
      description: The panel to audit.
output:
  false_calls:
  - - meta:
        type: map
        description: 'Such as `[id: ''S1'']`.'
    - '*.false_calls.tsv':
        type: file
        description: One row for each held-out control.
        pattern: '*.false_calls.tsv'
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
    - copystep audit --version | sed 's/^copystep //':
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
    - copystep audit --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
