<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">plot</token>
    <token name="@COMMAND@">
#set $files = [('', $ratios), ('--pedigree=', $pedigree), ('--genes=', $genes), ('--cytobands=', $cytobands), ('--known-regions=', $known_regions), ('--segments=', $segments), ('--calls=', $calls), ('--summary=', $summary), ('--copy-number=', $copy_number), ('--watch=', $watch), ('--family-table=', $family_table)]
@ADD_GENOME@
@LINK_FILES@
copystep-plot @FILE_ARGUMENTS@
$advanced.seg_without_chr
#if str($advanced.samples) not in ['', 'None']
    #for $word in str($advanced.samples).split(',')
--samples='${word.strip()}'
#end for
#end if
@GENOME@
--view='${str($view).replace("unset", "heatmap")}'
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
#if str($advanced.gene_values) not in ['unset']
    --gene-values='$advanced.gene_values'
#end if
#if 'output' in str($wanted).split(',')
    --output=out.heatmap.png
#end if
#if 'report' in str($wanted).split(',')
    --report=out.report.html
#end if
#if 'pdf_report' in str($wanted).split(',')
    --pdf-report=out.report.pdf
#end if
#if 'quality_table' in str($wanted).split(',')
    --quality-table=out.quality.tsv
#end if
#if 'cohort_seg' in str($wanted).split(',')
    --cohort-seg=out.segments.seg
#end if
#if $genes
    --gene-matrix=out.genes.tsv
#end if
</token>
    <xml name="fields">
        <param argument="--segments" type="data" format="tabular,tabular.gz,tsv,csv,txt" multiple="true" label="Segments" help="The segments of each sample. Files are matched by the sample name inside them, in any order.">
            <expand macro="only" kinds="segments" field="Segments" />
        </param>
        <param name="ratios" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" multiple="true" label="Ratios" help="The ratios of one sample or of several. Segments given without ratios are drawn as a cohort, whose report then cannot tell where each sample was masked.">
            <expand macro="only" kinds="ratios" field="Ratios" />
        </param>
        <param argument="--calls" type="data" format="bed,tabular" optional="true" multiple="true" label="Calls" help="The calls of each sample, as BED.">
            <expand macro="only" kinds="calls" field="Calls" />
        </param>
        <param argument="--summary" type="data" format="json" optional="true" multiple="true" label="Summary" help="The JSON summary of each sample." />
        <param argument="--pedigree" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Pedigree" help="A PED file of sexes and of who is whose child. Its second column has the samples' names.">
            <expand macro="only" kinds="none" field="Pedigree" />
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
        <param argument="--copy-number" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" multiple="true" label="Copy number table" help="That of each tumor. With it, gains and losses are shown against the tumor's own ploidy.">
            <expand macro="only" kinds="copy_number" field="Copy number table" />
        </param>
        <param argument="--watch" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Genes and regions to watch" help="Your own list, with a gene, band, region or BED row on each line. The report puts their changes first, and says of each what was found." />
        <param argument="--family-table" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Family table" help="That of the genotype stage, for the inheritance in a cohort's families.">
            <expand macro="only" kinds="none" field="Family table" />
        </param>
        <param argument="--view" type="select" label="Kind of figure" help="What the figure shows. Default: profile for one sample, heatmap for a cohort.">
            <option value="unset" selected="true">Not set</option>
            <option value="heatmap">heatmap: a row for each sample, below the frequencies</option>
            <option value="frequency">frequency: the share of samples with a gain or a loss</option>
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
            <option value="quality_table" selected="true">Cohort quality table</option>
            <option value="cohort_seg" selected="true">Cohort segments as SEG</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--seg-without-chr" type="boolean" truevalue="--seg-without-chr" falsevalue="" checked="false" label="SEG without chr" help="Write 1 for chr1 in SEG files, as cBioPortal wants." />
            <param argument="--samples" type="text" optional="true" label="Sample names" help="One for each file of ratios, in their order. Default: those inside. Separate several with commas.">
                <expand macro="plain_text" />
            </param>
            <expand macro="genome" />
            <param argument="--figure-width" type="float" optional="true" min="5" max="40" label="Figure width" help="In inches. Default: 12." />
            <param argument="--dpi" type="integer" optional="true" min="50" max="600" label="Figure resolution" help="In dots per inch. Default: 150." />
            <param argument="--gene-values" type="select" label="Values of the gene matrix" help="What each cell of the gene-by-sample matrix holds.">
                <option value="unset" selected="true">Default: log2</option>
                <option value="log2">log2: the mean log2 ratio of the gene's segments</option>
                <option value="copy-number">copy-number: the whole number of copies, which needs the calls and summaries</option>
                <option value="state">state: a tumor's gain or loss against its ploidy, which needs the copy number tables</option>
            </param>
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="png" from_work_dir="out.heatmap.png" label="${tool.name} on ${on_string}: Figure">
            <filter>wanted and 'output' in wanted</filter>
            <expand macro="figure_formats" />
        </data>
        <data name="report" format="html" from_work_dir="out.report.html" label="${tool.name} on ${on_string}: Interactive report">
            <filter>wanted and 'report' in wanted</filter>
        </data>
        <data name="pdf_report" format="pdf" from_work_dir="out.report.pdf" label="${tool.name} on ${on_string}: Report as PDF">
            <filter>wanted and 'pdf_report' in wanted</filter>
        </data>
        <data name="quality_table" format="tabular" from_work_dir="out.quality.tsv" label="${tool.name} on ${on_string}: Cohort quality table">
            <filter>wanted and 'quality_table' in wanted</filter>
        </data>
        <data name="cohort_seg" format="tabular" from_work_dir="out.segments.seg" label="${tool.name} on ${on_string}: Cohort segments as SEG">
            <filter>wanted and 'cohort_seg' in wanted</filter>
        </data>
        <data name="gene_matrix" format="tabular" from_work_dir="out.genes.tsv" label="${tool.name} on ${on_string}: Gene-by-sample matrix">
            <filter>genes</filter>
        </data>
    </xml>
</macros>
