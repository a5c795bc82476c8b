<tool id="copystep_cohort" name="copystep cohort" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>figures and tables of many samples</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/cohort.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3208</edam_operation><!-- Genome visualisation -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-plot --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <expand macro="matplotlib_settings"/>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="segments" value="case.segments.tsv,normal.segments.tsv" ftype="tabular"/>
            <param name="genes" value="genes.bed" ftype="bed"/>
            <param name="wanted" value="cohort_seg"/>
            <output name="cohort_seg" ftype="tabular">
                <expand macro="has_line" line="case\tchr1\t1\t.*">
                    <has_line_matching expression="normal\tchr1\t1\t.*"/>
                </expand>
            </output>
            <output name="gene_matrix" ftype="tabular">
                <expand macro="has_line" line=".*\tcase\tnormal"/>
            </output>
        </test>
        <test expect_num_outputs="4">
            <param name="segments" value="exome1.segments.tsv" ftype="tabular"/>
            <param name="ratios" value="exome1.ratios.tsv.gz" ftype="tabular.gz"/>
            <param name="calls" value="exome1.calls.bed" ftype="bed"/>
            <param name="summary" value="exome1.summary.json" ftype="json"/>
            <param name="wanted" value="output,report,pdf_report,quality_table"/>
            <section name="advanced">
                <param name="samples" value="exome1"/>
            </section>
            <output name="output" ftype="png">
                <assert_contents>
                    <has_size min="5000"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="exome1"/>
                </assert_contents>
            </output>
            <output name="pdf_report" ftype="pdf">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
            <output name="quality_table" ftype="tabular">
                <expand macro="has_line" line="exome1\t.*"/>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows a batch of samples side by side, to reveal recurrent events and samples of poor quality.

**Inputs**

The segments, calls and summaries of all samples, each as a collection or as several datasets. They are
matched by the sample name inside them, so their order does not matter. For tumors, add the copy number tables,
so that gains and losses are against each one's ploidy.

**Outputs**

- *Figure*: a heatmap, or the share of samples with a gain or a loss at each place.
- *Report as PDF*: the samples to check, the heatmap and a row for each sample. Read this one in Galaxy.
- *Interactive report*: the same, with a table that sorts and filters. If Galaxy shows it as text, download it.
- *Cohort quality table*: one row for each sample, with outliers marked.
- *Cohort segments as SEG*, for IGV, GISTIC and cBioPortal.
- *Gene-by-sample matrix*, if you give genes.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
