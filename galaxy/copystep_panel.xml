<tool id="copystep_panel" name="copystep panel" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of normals from the counts of controls</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/panel.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3435</edam_operation><!-- Standardisation and normalisation -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-panel --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="counts" value="control1.counts.tsv.gz,control2.counts.tsv.gz,control3.counts.tsv.gz" ftype="tabular.gz"/>
            <output name="output" ftype="npz">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <output name="audit" ftype="tabular">
                <expand macro="has_line" line="control3\t.*"/>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="counts" value="exome2.counts.tsv.gz,exome3.counts.tsv.gz,exome4.counts.tsv.gz" ftype="tabular.gz"/>
            <param name="wanted" value_json="[]"/>
            <output name="output" ftype="npz">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns from healthy samples which ups and downs of coverage come from the laboratory and not from the genome.
Exomes and prenatal tests need such a panel, and it makes shallow genomes quieter. Build it once for each
protocol, and reuse it.

**Input**

The counts of the controls, from **copystep count**, as a collection or as several datasets. They must have
been prepared, sequenced and counted like the samples that you will test. More controls give fewer false calls.

With no controls, give the counts of the whole run and choose the panel from the batch. Each sample is then judged
against the others, and with a pedigree never against its relatives.

**Outputs**

- *Panel of normals*, for **copystep normalize** and **copystep call**. Give it to both.
- *Audit*: one row for each control. Read it before you use the panel.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations">
        <expand macro="wisecondorx_citation"/>
    </expand>
</tool>
