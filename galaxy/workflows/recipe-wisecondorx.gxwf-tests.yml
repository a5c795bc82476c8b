# Written by `make generate` from the stages' options. Do not edit.
- doc: The planted change is called and reported.
  job:
    Samples:
      class: Collection
      collection_type: list
      elements:
      - {identifier: case, class: File, path: ../test-data/trisomy.tsv.gz, filetype: tabular.gz}
    Controls:
      class: Collection
      collection_type: list
      elements:
      - {identifier: pregnancy1, class: File, path: ../test-data/pregnancy1.tsv.gz, filetype: tabular.gz}
      - {identifier: pregnancy2, class: File, path: ../test-data/pregnancy2.tsv.gz, filetype: tabular.gz}
      - {identifier: pregnancy3, class: File, path: ../test-data/pregnancy3.tsv.gz, filetype: tabular.gz}
      - {identifier: pregnancy4, class: File, path: ../test-data/pregnancy4.tsv.gz, filetype: tabular.gz}
      - {identifier: pregnancy5, class: File, path: ../test-data/pregnancy5.tsv.gz, filetype: tabular.gz}
    Reference genome: {class: File, path: ../test-data/miniature.fa.gz, filetype: fasta.gz}
  outputs:
    Calls:
      element_tests:
        case:
          asserts:
            has_line_matching: {expression: chr21\t0\t1000000\tDUP\t.*}
    Cohort quality table:
      asserts:
        has_line_matching: {expression: case\t.*}
    Calls in controls:
      asserts:
        has_line_matching: {expression: (pregnancy|exome)4\t.*}
