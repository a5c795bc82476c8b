# Add `owner`, your Tool Shed account, before publishing.
name: copystep
description: Find copy number variants from sequencing read depth
long_description: |
  Count reads, normalize, segment, call and plot copy number variants in germline, tumor, prenatal and exome
  samples, alone, against a matched normal or against a panel of normals.
type: unrestricted
categories:
  - Variant Analysis
exclude:
  - workflows
