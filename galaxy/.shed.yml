# Before publishing, add `owner` (your Tool Shed account), `homepage_url` and `remote_repository_url`.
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
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}: {{ description }}"
suite:
  name: suite_copystep
  description: Find copy number variants from sequencing read depth
  long_description: All the tools of copystep, from counting reads to the reports of samples and cohorts.
  type: repository_suite_definition
