# Written by `make generate` from the stages' options. Do not edit.
name: copystep_pedigree
description: Check a pedigree, and that it suits the samples, as copystep run does before any work.
keywords:
- copy number
- cnv
- read depth
- pedigree
tools:
- copystep:
    description: Finds copy number variants from read depth.
    doi: ''
    licence:
    - MIT
extra_args:
- description: '`ext.args` takes the options that `copystep pedigree --help` lists.'
- description: '`ext.args2` goes before it, for options that a pipeline''s users add to.'
input:
- - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
  - pedigree:
      type: file
      description: The PED file to check.
output:
  passed:
  - meta:
      type: map
      description: 'Such as `[id: ''S1'']`.'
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
    - copystep pedigree --version | sed 's/^copystep //':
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
    - copystep pedigree --version | sed 's/^copystep //':
        type: eval
        description: Its version.
authors: []
