<tool id="copystep_segment" name="copystep segment" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>ratios into stretches of equal copy number</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/segment.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3961</edam_operation><!-- Copy number variation detection -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-segment --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="ratios" value="case.ratios.tsv.gz" ftype="tabular.gz"/>
            <conditional name="algorithm">
                <param name="method" value="hslm"/>
                <param name="slm_omega" value="0.2"/>
            </conditional>
            <output name="output" ftype="tabular">
                <expand macro="has_line" line="##segment.method=hslm">
                    <has_line line="##segment.slm_omega=0.2"/>
                </expand>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="ratios" value="case.ratios.tsv.gz" ftype="tabular.gz"/>
            <conditional name="algorithm">
                <param name="method" value="rjmcmc"/>
            </conditional>
            <output name="output" ftype="tabular">
                <expand macro="has_line" line="##segment.method=rjmcmc"/>
            </output>
            <output name="posteriors" ftype="tabular.gz" decompress="true">
                <expand macro="has_line" line="##kind=posteriors"/>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts each chromosome where the copy ratio changes. The segments are candidates: **copystep call** decides
which of them are real.

**Inputs**

- The sample's ratios, from **copystep normalize**, or any table with the columns chrom, start, end and
  log2, such as array CGH data.
- Optionally the sample's junctions, from **copystep count**, which find short events.
- For joint-slm only, the ratios of the whole cohort, under *Advanced options*.

**Outputs**

- *Segments*, for **copystep call**.
- *Posteriors*, from rjmcmc only, which the bayes-factor caller needs.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1093/bioinformatics/btl646</citation>
        <citation type="doi">10.1186/s12859-017-1734-5</citation>
        <expand macro="cony_citation"/>
        <expand macro="cnv_pcc_citation"/>
    </expand>
</tool>
