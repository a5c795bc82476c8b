# Written by `make generate` from the stages' options. Do not edit.
- doc: The planted change is called and reported.
  job:
    Tumor and normal pairs:
      class: Collection
      collection_type: list:list
      elements:
      - identifier: case
        class: Collection
        collection_type: list
        elements:
        - {identifier: normal, class: File, path: ../test-data/normal.bam, filetype: bam}
        - {identifier: tumor, class: File, path: ../test-data/case.bam, filetype: bam}
    Reference genome: {class: File, path: ../test-data/reference.fa.gz, filetype: fasta.gz}
  outputs:
    Calls:
      element_tests:
        case:
          asserts:
            has_line_matching: {expression: chr1\t40000\t60000\tDEL\t.*}
    Cohort quality table:
      asserts:
        has_line_matching: {expression: case\t.*}
