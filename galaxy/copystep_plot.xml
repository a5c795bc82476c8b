<tool id="copystep_plot" name="copystep plot" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>one sample as a figure and a report</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/plot.xml</import>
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
        <test expect_num_outputs="1">
            <param name="ratios" value="case.ratios.tsv.gz" ftype="tabular.gz"/>
            <param name="locus" value="chr1:20,000-80,000"/>
            <param name="figure_format" value="svg"/>
            <param name="wanted" value="output"/>
            <output name="output" ftype="svg">
                <expand macro="has_line" line=".*&lt;svg.*"/>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="ratios" value="exome1.ratios.tsv.gz" ftype="tabular.gz"/>
            <param name="segments" value="exome1.segments.tsv" ftype="tabular"/>
            <param name="calls" value="exome1.calls.bed" ftype="bed"/>
            <param name="summary" value="exome1.summary.json" ftype="json"/>
            <param name="wanted" value="report,pdf_report"/>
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
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws one sample's copy ratios, segments and calls, and writes a report to hand to whoever ordered the test.

**Inputs**

The sample's ratios, and whichever of its segments, calls, summary, junctions and allele counts you have.
With its chromosome, gene and exon tables, and a tumor's copy number table, the report names what changed.
A list of genes and regions to watch puts these first, and gives each a sentence.

**Outputs**

- *Figure*: the whole genome, or the chromosome, region or gene that you name.
- *Report as PDF*: the findings, their evidence, the sample's quality and the methods. Read this one in Galaxy.
- *Interactive report*: the same, with a genome view that zooms and a table that sorts and filters. Unless your
  administrator has allowed it, Galaxy shows it as text: download it, unzip it and open it in your browser.

Galaxy shows PNG and PDF figures. Download an SVG figure to see it.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations">
        <expand macro="circnv_citation"/>
    </expand>
</tool>
