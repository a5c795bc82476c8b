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
    SNP sites: {class: File, path: ../test-data/snps.vcf, filetype: vcf}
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
