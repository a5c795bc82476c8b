# Written by `make generate` from the stages' options. Do not edit.
- doc: The planted change is called and reported.
  job:
    Samples:
      class: Collection
      collection_type: list
      elements:
      - {identifier: case, class: File, path: ../test-data/case.bam, filetype: bam}
    Reference genome: {class: File, path: ../test-data/reference.fa.gz, filetype: fasta.gz}
  outputs:
    Calls:
      element_tests:
        case:
          asserts:
            has_line_matching: {expression: chr2\t30000\t50000\tDUP\t.*}
    Cohort quality table:
      asserts:
        has_line_matching: {expression: case\t.*}
