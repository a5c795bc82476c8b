# Written by `make generate` from the stages' options. Do not edit.
class: GalaxyWorkflow
label: 'copystep: exomes'
doc: Calls exomes or gene panels against a panel of normals.
license: MIT
release: 0.1.0
creator:
- {class: Organization, name: copystep}
inputs:
  Samples:
    type: collection
    collection_type: list
    doc: A list of BAM or CRAM files. Each takes its name from the list.
    position: {left: 0, top: 0}
  Controls:
    type: collection
    collection_type: list
    doc: A list of healthy samples, prepared and sequenced like the others.
    position: {left: 0, top: 120}
  Reference genome:
    type: data
    format: [fasta, fasta.gz]
    doc: The FASTA file that the reads were aligned to.
    position: {left: 0, top: 240}
  Genes:
    type: data
    format: [gtf, gtf.gz, gff3, gff3.gz, bed, tabular]
    optional: true
    doc: 'To name the genes in each call: GTF, GFF3 or BED.'
    position: {left: 0, top: 360}
  Genes to watch:
    type: data
    format: [bed, picard_interval_list, tabular, tabular.gz, tsv, csv, txt]
    optional: true
    doc: Genes and regions that the report puts first, one on each line.
    position: {left: 0, top: 480}
  Capture targets:
    type: data
    format: [bed, picard_interval_list]
    doc: The kit's BED file or interval list.
    position: {left: 0, top: 600}
  Pedigree:
    type: data
    format: [tabular, tabular.gz, tsv, csv, txt]
    optional: true
    doc: A PED file, with the samples under their names in the list.
    position: {left: 0, top: 720}
  Sites to genotype:
    type: data
    format: [bed, vcf, vcf_bgzip]
    optional: true
    doc: 'Where to give every sample''s copy number, as BED or VCF. Default: at the calls.'
    position: {left: 0, top: 840}
outputs:
  Counts: {outputSource: count/output}
  Junctions: {outputSource: count/junctions}
  Panel of normals: {outputSource: panel/output}
  Panel audit: {outputSource: panel/audit}
  Calls in controls: {outputSource: audit/output}
  Ratios: {outputSource: normalize/output}
  Segments: {outputSource: segment/output}
  Calls as VCF: {outputSource: call/vcf}
  Segments as SEG: {outputSource: call/seg}
  Gene table: {outputSource: call/gene_table}
  Exon table: {outputSource: call/exons}
  Chromosome table: {outputSource: call/chromosomes}
  Calls: {outputSource: call/output}
  Summary: {outputSource: call/summary}
  Genotypes: {outputSource: genotype/output}
  Figure: {outputSource: plot/output}
  Interactive report: {outputSource: plot/report}
  Report as PDF: {outputSource: plot/pdf_report}
  Cohort figure: {outputSource: cohort/output}
  Cohort interactive report: {outputSource: cohort/report}
  Cohort report as PDF: {outputSource: cohort/pdf_report}
  Cohort quality table: {outputSource: cohort/quality_table}
  Cohort segments as SEG: {outputSource: cohort/cohort_seg}
steps:
  composition:
    doc: Measure a reference's GC content once, for the counts of many samples.
    tool_id: copystep_composition
    tool_version: 0.1.0+galaxy0
    position: {left: 320, top: 0}
    state:
      reference: {source: history}
      targets: null
      regions: null
    in: {reference|fasta: Reference genome, targets: Capture targets, $step: check pedigree}
    out:
      output: {hide: true}
  count:
    doc: Count reads in bins along the genome, and gather junctions and allele depths in the same pass.
    tool_id: copystep_count
    tool_version: 0.1.0+galaxy0
    position: {left: 640, top: 60}
    state:
      reference: {source: history}
      regions: null
      exclude: null
      naming: {source: dataset}
      advanced:
        genome: {build: unset}
        min_mapq: null
        min_base_quality: null
        rules: unset
        keep_duplicates: false
        breakpoints: null
        targets_only: false
        allow_missing_end: false
      recipe: unset
      alignments: null
      targets: null
      snps: null
      composition: null
      bin_size: null
      wanted: [junctions]
    in: {reference|fasta: Reference genome, alignments: Samples, targets: Capture targets, composition: composition/output}
    out:
      output: {rename: Counts}
      junctions: {rename: Junctions}
  count controls:
    doc: Count reads in bins along the genome, and gather junctions and allele depths in the same pass.
    tool_id: copystep_count
    tool_version: 0.1.0+galaxy0
    position: {left: 960, top: 120}
    state:
      reference: {source: history}
      regions: null
      exclude: null
      naming: {source: dataset}
      advanced:
        genome: {build: unset}
        min_mapq: null
        min_base_quality: null
        rules: unset
        keep_duplicates: false
        breakpoints: null
        targets_only: false
        allow_missing_end: false
      recipe: unset
      alignments: null
      targets: null
      snps: null
      composition: null
      bin_size: null
      wanted: [junctions]
    in: {reference|fasta: Reference genome, alignments: Controls, targets: Capture targets, composition: composition/output}
    out:
      output: {hide: true}
      junctions: {hide: true}
  panel:
    doc: Build a panel of normals from the counts of controls, and audit each control against the others.
    tool_id: copystep_panel
    tool_version: 0.1.0+galaxy0
    position: {left: 1280, top: 180}
    state:
      reference: {source: history}
      gc: null
      advanced:
        genome: {build: unset}
        females: null
        males: null
        components: null
        keep_outliers: false
      pedigree: null
      assay: unset
      recipe: unset
      panel_from_batch: false
      algorithm: {method: unset}
      bin_size: null
      counts: null
      wanted: [audit]
    in: {reference|fasta: Reference genome, counts: count controls/output}
    out:
      output: {rename: Panel of normals}
      audit: {rename: Panel audit}
  audit:
    doc: Segment and call a panel's held-out controls, to count the false calls to expect.
    tool_id: copystep_audit
    tool_version: 0.1.0+galaxy0
    position: {left: 1600, top: 240}
    state: {assay: unset, recipe: unset, panel: null}
    in: {panel: panel/output}
    out:
      output: {rename: Calls in controls}
  check pedigree:
    doc: Check a pedigree, and that it suits the samples, as copystep run does before any work.
    tool_id: copystep_pedigree
    tool_version: 0.1.0+galaxy0
    position: {left: 1920, top: 300}
    state: {panel_from_batch: false}
    in: {pedigree: Pedigree, samples: Samples}
    out:
      output: {hide: true}
  normalize:
    doc: Correct counts for GC, mappability and a control, giving each bin a ratio and a weight.
    tool_id: copystep_normalize
    tool_version: 0.1.0+galaxy0
    position: {left: 2240, top: 360}
    state:
      reference: {source: history}
      panel: null
      gc: null
      regions: null
      exclude: null
      advanced:
        sample: null
        genome: {build: unset}
        signal: unset
        min_mappability: null
      pedigree: null
      sex: unset
      recipe: unset
      algorithm: {method: unset}
      counts: null
      control: null
      mappability: null
    in: {reference|fasta: Reference genome, panel: panel/output, pedigree: Pedigree, counts: count/output}
    out:
      output: {rename: Ratios}
  segment:
    doc: Cut the genome into segments of equal copy number.
    tool_id: copystep_segment
    tool_version: 0.1.0+galaxy0
    position: {left: 2560, top: 420}
    state:
      junctions: null
      advanced:
        sample: null
        genome: {build: unset}
        seed: null
        cohort: null
      recipe: unset
      algorithm: {method: unset}
      ratios: null
    in: {junctions: count/junctions, ratios: normalize/output}
    out:
      output: {rename: Segments}
  call:
    doc: Give segments a copy number and a quality, and write the calls.
    tool_id: copystep_call
    tool_version: 0.1.0+galaxy0
    position: {left: 2880, top: 480}
    state:
      advanced:
        seg_without_chr: false
        vcf_version: unset
        sample: null
        genome: {build: unset}
        nipt_trisomy_z: null
        nipt_false_call_rate: null
        nipt_min_fragments: null
        nipt_min_fetal_fraction: null
        trust_sex: false
        posteriors: null
      junctions: null
      reference: {source: history}
      genes: null
      cytobands: null
      known_regions: null
      panel: null
      control_alleles: null
      pedigree: null
      recipe: unset
      assay: unset
      sex: unset
      fetal_fraction: null
      algorithm: {method: unset, min_quality: null}
      purity: null
      ploidy: null
      segments: null
      ratios: null
      alleles: null
      tumor_profile: null
      microdeletions: null
      wanted: [vcf, seg, gene_table, exons, chromosomes, summary]
    in: {junctions: count/junctions, reference|fasta: Reference genome, genes: Genes, panel: panel/output, pedigree: Pedigree,
      segments: segment/output, ratios: normalize/output}
    out:
      vcf: {rename: Calls as VCF}
      seg: {rename: Segments as SEG}
      gene_table: {rename: Gene table}
      exons: {rename: Exon table}
      chromosomes: {rename: Chromosome table}
      output: {rename: Calls}
      summary: {rename: Summary}
  genotype:
    doc: Give every sample's copy number at the sites of a batch, and say what is inherited.
    tool_id: copystep_genotype
    tool_version: 0.1.0+galaxy0
    position: {left: 3200, top: 540}
    state:
      advanced:
        vcf_version: unset
        samples: null
        genome: {build: unset}
      pedigree: null
      reference: {source: history}
      genes: null
      cytobands: null
      known_regions: null
      ratios: null
      calls: null
      genotype: null
    in: {pedigree: Pedigree, reference|fasta: Reference genome, genes: Genes, ratios: normalize/output, calls: call/vcf,
      genotype: Sites to genotype}
    out:
      output: {rename: Genotypes}
  plot:
    doc: Draw figures and write the report.
    tool_id: copystep_plot
    tool_version: 0.1.0+galaxy0
    position: {left: 3520, top: 600}
    state:
      junctions: null
      genes: null
      cytobands: null
      known_regions: null
      advanced:
        sample: null
        genome: {build: unset}
        figure_width: null
        dpi: null
      control_alleles: null
      ratios: null
      segments: null
      calls: null
      summary: null
      copy_number: null
      chromosomes: null
      gene_table: null
      exons: null
      watch: null
      alleles: null
      view: unset
      locus: null
      figure_format: unset
      wanted: [output, report, pdf_report]
    in: {junctions: count/junctions, genes: Genes, ratios: normalize/output, segments: segment/output, calls: call/output,
      summary: call/summary, chromosomes: call/chromosomes, gene_table: call/gene_table, exons: call/exons, watch: Genes
        to watch}
    out:
      output: {rename: Figure}
      report: {rename: Interactive report}
      pdf_report: {rename: Report as PDF}
  cohort:
    doc: Draw figures and write the report.
    tool_id: copystep_cohort
    tool_version: 0.1.0+galaxy0
    position: {left: 3840, top: 660}
    state:
      advanced:
        seg_without_chr: false
        samples: null
        genome: {build: unset}
        figure_width: null
        dpi: null
        gene_values: unset
      pedigree: null
      genes: null
      cytobands: null
      known_regions: null
      ratios: null
      segments: null
      calls: null
      summary: null
      copy_number: null
      watch: null
      family_table: null
      view: unset
      locus: null
      figure_format: unset
      wanted: [output, report, pdf_report, quality_table, cohort_seg]
    in: {pedigree: Pedigree, genes: Genes, ratios: normalize/output, segments: segment/output, calls: call/output,
      summary: call/summary, watch: Genes to watch}
    out:
      output: {rename: Cohort figure}
      report: {rename: Cohort interactive report}
      pdf_report: {rename: Cohort report as PDF}
      quality_table: {rename: Cohort quality table}
      cohort_seg: {rename: Cohort segments as SEG}
