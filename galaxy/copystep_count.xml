<tool id="copystep_count" name="copystep count" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads in bins along the genome</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/count.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3793</edam_operation><!-- Read summarisation -->
        <edam_operation>operation_3230</edam_operation><!-- Read depth analysis -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-count --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="alignments" value="case.bam" ftype="bam" dbkey="simulated"/>
            <conditional name="reference">
                <param name="source" value="cached"/>
                <param name="installed" value="simulated"/>
            </conditional>
            <param name="snps" value="snps.vcf" ftype="vcf"/>
            <param name="bin_size" value="500"/>
            <conditional name="naming">
                <param name="source" value="typed"/>
                <param name="sample" value="a &quot;test&quot;; $(x) -1"/>
            </conditional>
            <section name="advanced">
                <param name="min_mapq" value="0"/>
            </section>
            <output name="output" ftype="tabular.gz" decompress="true">
                <assert_contents>
                    <has_line line="##sample=a &quot;test&quot;; $(x) -1"/>
                    <has_line line="##count.min_mapq=0"/>
                    <has_text text="&#9;gc&#9;"/>
                    <has_line_matching expression="chr1\t500\t1000\t.*"/>
                </assert_contents>
            </output>
            <output name="junctions" ftype="tabular.gz" decompress="true">
                <expand macro="has_line" line="chr1\t\d+\t\d+\tDEL\tleft\t40000\t.*"/>
            </output>
            <output name="alleles" decompress="true">
                <expand macro="has_line" line="##kind=alleles"/>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="alignments" value="genes.bed" ftype="bed"/>
            <conditional name="reference">
                <param name="source" value="none"/>
            </conditional>
            <assert_stderr>
                <has_text text="copystep count: error: input0/genes.bed"/>
            </assert_stderr>
        </test>
        <test expect_num_outputs="1">
            <param name="alignments" value="normal.bam" ftype="bam"/>
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="fasta" value="reference.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="wanted" value_json="[]"/>
            <output name="output" ftype="tabular.gz" decompress="true">
                <expand macro="has_line" line="##sample=normal"/>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Counts the sequenced fragments in small windows (bins) along the genome. A region with an extra copy
collects more fragments than its neighbours, and a deleted one fewer. In the same pass it gathers the split
reads and discordant pairs that mark the exact ends of an event.

**Inputs**

- Reads aligned and sorted by position (BAM, CRAM or SAM), or the counts of another tool.
- The reference genome. Choose it here, so that the next step can correct for GC content.
- For an exome or a gene panel, the capture targets.
- For many samples, the output of **copystep composition**, which saves time and changes no result.

Count a sample and its controls with the same settings. Leave the bin size empty unless you have a reason.

**Outputs**

- *Counts*, one row for each bin, for **copystep normalize**.
- *Junctions*, for **copystep segment** and **copystep call**.
- *Allele counts*, if you give SNP sites, for **copystep call**.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1093/bioinformatics/btp352</citation>
    </expand>
</tool>
