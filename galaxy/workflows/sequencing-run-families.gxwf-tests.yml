# Written by `make generate` from the stages' options. Do not edit.
- doc: The planted change is called and reported.
  job:
    Samples:
      class: Collection
      collection_type: list
      elements:
      - {identifier: case, class: File, path: ../test-data/case.bam, filetype: bam}
      - {identifier: exome1, class: File, path: ../test-data/exome1.bam, filetype: bam}
      - {identifier: exome2, class: File, path: ../test-data/exome2.bam, filetype: bam}
      - {identifier: exome3, class: File, path: ../test-data/exome3.bam, filetype: bam}
      - {identifier: exome4, class: File, path: ../test-data/exome4.bam, filetype: bam}
      - {identifier: normal, class: File, path: ../test-data/normal.bam, filetype: bam}
    Pedigree: {class: File, path: ../test-data/family.ped, filetype: tabular}
    Capture targets: {class: File, path: ../test-data/targets.bed, filetype: bed}
    Genes: {class: File, path: ../test-data/genes.bed, filetype: bed}
    Genes to watch: {class: File, path: ../test-data/watch.txt, filetype: txt}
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
