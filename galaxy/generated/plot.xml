<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">plot</token>
    <token name="@COMMAND@">
#set $files = [('', $ratios), ('--junctions=', $junctions), ('--genes=', $genes), ('--cytobands=', $cytobands), ('--known-regions=', $known_regions), ('--control-alleles=', $control_alleles), ('--segments=', $segments), ('--calls=', $calls), ('--summary=', $summary), ('--copy-number=', $copy_number), ('--chromosomes=', $chromosomes), ('--gene-table=', $gene_table if $genes else None), ('--exons=', $exons), ('--watch=', $watch), ('--alleles=', $alleles)]
@ADD_GENOME@
@LINK_FILES@
copystep-plot @FILE_ARGUMENTS@
#if str($advanced.sample) not in ['', 'None']
    --sample='$advanced.sample'
#end if
@GENOME@
#if str($view) not in ['unset']
    --view='$view'
#end if
#if str($locus) not in ['', 'None']
    --locus='$locus'
#end if
#if str($advanced.figure_width) not in ['', 'None']
    --figure-width='$advanced.figure_width'
#end if
#if str($advanced.dpi) not in ['', 'None']
    --dpi='$advanced.dpi'
#end if
#if str($figure_format) not in ['unset']
    --figure-format='$figure_format'
#end if
#if 'output' in str($wanted).split(',')
    --output=out.genome.png
#end if
#if 'report' in str($wanted).split(',')
    --report=out.report.html
#end if
#if 'pdf_report' in str($wanted).split(',')
    --pdf-report=out.report.pdf
#end if
</token>
    <xml name="fields">
        <param name="ratios" type="data" format="tabular,tabular.gz,tsv,csv,txt" label="Ratios" help="The ratios of one sample or of several. Segments given without ratios are drawn as a cohort, whose report then cannot tell where each sample was masked.">
            <expand macro="only" kinds="ratios" field="Ratios" />
        </param>
        <param argument="--segments" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Segments" help="The segments of each sample. Files are matched by the sample name inside them, in any order.">
            <expand macro="only" kinds="segments" field="Segments" />
        </param>
        <param argument="--calls" type="data" format="bed,tabular" optional="true" label="Calls" help="The calls of each sample, as BED.">
            <expand macro="only" kinds="calls" field="Calls" />
        </param>
        <param argument="--summary" type="data" format="json" optional="true" label="Summary" help="The JSON summary of each sample." />
        <param argument="--junctions" type="data" format="tabular,tabular.gz" optional="true" label="Junctions" help="Split reads and discordant pairs from the count stage. They find short events and exact ends.">
            <expand macro="only" kinds="junctions" field="Junctions" />
        </param>
        <param argument="--genes" type="data" format="gtf,gtf.gz,gff3,gff3.gz,bed,tabular" optional="true" label="Genes" help="Genes of the same genome build, as GTF, GFF3, refFlat, or BED with names in the fourth column.">
            <expand macro="only" kinds="regions" field="Genes" />
        </param>
        <param argument="--cytobands" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Cytobands" help="Chromosome bands, as in UCSC's cytoBand.txt. They give ideograms and ISCN descriptions.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Cytobands" />
        </param>
        <param argument="--known-regions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" multiple="true" label="Known regions" help="BED files of named regions, such as syndromes or common CNVs, to compare the calls with.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Known regions" />
        </param>
        <param argument="--control-alleles" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Control's allele counts" help="Those of the same person's normal sample, which show the sites that are heterozygous from birth.">
            <expand macro="only" kinds="alleles" field="Control's allele counts" />
        </param>
        <param argument="--copy-number" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Copy number table" help="That of each tumor. With it, gains and losses are shown against the tumor's own ploidy.">
            <expand macro="only" kinds="copy_number" field="Copy number table" />
        </param>
        <param argument="--chromosomes" type="data" format="tabular,tabular.gz" optional="true" label="Chromosome table" help="That of one sample, so that its report names chromosomes and arms.">
            <expand macro="only" kinds="chromosomes" field="Chromosome table" />
        </param>
        <param argument="--gene-table" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Gene table" help="That of one sample, so that its report gives each gene's copies.">
            <expand macro="only" kinds="genes" field="Gene table" />
        </param>
        <param argument="--exons" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Exon table" help="That of one exome or gene panel, so that its report says what was not judged.">
            <expand macro="only" kinds="exons" field="Exon table" />
        </param>
        <param argument="--watch" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Genes and regions to watch" help="Your own list, with a gene, band, region or BED row on each line. The report puts their changes first, and says of each what was found." />
        <param argument="--alleles" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Allele counts" help="One sample's reads of each allele at SNP sites.">
            <expand macro="only" kinds="alleles" field="Allele counts" />
        </param>
        <param argument="--view" type="select" label="Kind of figure" help="What the figure shows. Default: profile for one sample, heatmap for a cohort.">
            <option value="unset" selected="true">Not set</option>
            <option value="profile">profile: one sample's depth, segments and calls</option>
            <option value="polar">polar: one sample's segments on a circle, as in CIRCNV</option>
        </param>
        <param argument="--locus" type="text" optional="true" label="Locus to draw" help="A chromosome, a region such as chr7:54,000,000-56,000,000, or a gene. Default: the whole genome.">
            <expand macro="plain_text" />
        </param>
        <param argument="--figure-format" type="select" label="Figure format" help="Default: from the suffix of the figure's name, else PNG.">
            <option value="unset" selected="true">Not set</option>
            <option value="png">png: a picture</option>
            <option value="svg">svg: editable vectors</option>
            <option value="pdf">pdf: vectors for print</option>
        </param>
        <param name="wanted" type="select" multiple="true" optional="true" display="checkboxes" label="Files to write">
            <option value="output" selected="true">Figure</option>
            <option value="report" selected="true">Interactive report</option>
            <option value="pdf_report" selected="true">Report as PDF</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--sample" type="text" optional="true" label="Sample name" help="Default: the name inside the input, else the stem of its file name.">
                <expand macro="plain_text" />
            </param>
            <expand macro="genome" />
            <param argument="--figure-width" type="float" optional="true" min="5" max="40" label="Figure width" help="In inches. Default: 12." />
            <param argument="--dpi" type="integer" optional="true" min="50" max="600" label="Figure resolution" help="In dots per inch. Default: 150." />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="png" from_work_dir="out.genome.png" label="${tool.name} on ${on_string}: Figure">
            <filter>wanted and 'output' in wanted</filter>
            <expand macro="figure_formats" />
        </data>
        <data name="report" format="html" from_work_dir="out.report.html" label="${tool.name} on ${on_string}: Interactive report">
            <filter>wanted and 'report' in wanted</filter>
        </data>
        <data name="pdf_report" format="pdf" from_work_dir="out.report.pdf" label="${tool.name} on ${on_string}: Report as PDF">
            <filter>wanted and 'pdf_report' in wanted</filter>
        </data>
    </xml>
</macros>
