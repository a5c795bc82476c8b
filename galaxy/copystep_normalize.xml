<tool id="copystep_normalize" name="copystep normalize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>counts into copy ratios</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/normalize.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3435</edam_operation><!-- Standardisation and normalisation -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-normalize --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="counts" value="case.counts.tsv.gz" ftype="tabular.gz"/>
            <conditional name="algorithm">
                <param name="method" value="loess"/>
                <param name="loess_span" value="0.5"/>
            </conditional>
            <param name="recipe" value="circnv"/>
            <output name="output" ftype="tabular.gz" decompress="true">
                <assert_contents>
                    <has_line line="##normalize.method=loess"/>
                    <has_line line="##normalize.loess_span=0.5"/>
                    <has_line line="##normalize.signal=depth"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns counts into ratios of observed to expected coverage, where 1 (log2 of 0) is the usual copy number.
It removes the effect of GC content, and masks bins that cannot be measured, such as gaps and repeats.

**Inputs**

- The sample's counts, from **copystep count**, or a table with the columns chrom, start, end and reads.
- Optionally the counts of a matched normal sample, or a panel from **copystep panel**. Either removes
  biases that the samples share. Exomes and prenatal tests need a panel.

**Output**

*Ratios*, one row for each bin, for **copystep segment**, **copystep call** and **copystep plot**.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations">
        <expand macro="cony_citation"/>
        <expand macro="cnv_pcc_citation"/>
        <expand macro="wisecondorx_citation"/>
    </expand>
</tool>
