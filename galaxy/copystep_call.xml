<tool id="copystep_call" name="copystep call" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>deletions and duplications from segments</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/call.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3961</edam_operation><!-- Copy number variation detection -->
        <edam_operation>operation_3233</edam_operation><!-- Copy number estimation -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-call --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="segments" value="case.segments.tsv" ftype="tabular"/>
            <param name="ratios" value="case.ratios.tsv.gz" ftype="tabular.gz"/>
            <param name="genes" value="genes.bed" ftype="bed"/>
            <conditional name="algorithm">
                <param name="method" value="cutoff"/>
            </conditional>
            <param name="wanted" value="seg,bedgraph,gene_table"/>
            <output name="output" ftype="bed">
                <expand macro="has_line" line="chr1\t(39|40)\d{3}\t\d+\tDEL\t.*LOST.*"/>
            </output>
            <output name="gene_table" ftype="tabular">
                <expand macro="has_line" line=".*GAINED.*"/>
            </output>
            <output name="seg" ftype="tabular">
                <expand macro="has_line" line="case\tchr1\t1\t.*"/>
            </output>
            <output name="bedgraph" ftype="bedgraph">
                <expand macro="has_line" line="chr2\t0\t.*"/>
            </output>
        </test>
        <test expect_num_outputs="11">
            <param name="segments" value="exome1.segments.tsv" ftype="tabular"/>
            <param name="ratios" value="exome1.ratios.tsv.gz" ftype="tabular.gz"/>
            <param name="panel" value="exome1.panel.npz" ftype="npz"/>
            <param name="assay" value="tumor"/>
            <param name="purity" value="1"/>
            <param name="wanted" value="vcf,multiqc,exons,copy_number,chromosomes,summary,wisecondorx_bins,wisecondorx_segments,wisecondorx_aberrations,wisecondorx_statistics"/>
            <output name="output" ftype="bed">
                <expand macro="has_line" line="chr2\t30000\t49200\tDUP\t.*"/>
            </output>
            <output name="vcf" ftype="vcf_bgzip" decompress="true">
                <expand macro="has_line" line="chr2\t30000\t.*&lt;DUP&gt;.*"/>
            </output>
            <output name="multiqc" ftype="json">
                <assert_contents>
                    <has_text text="exome1"/>
                </assert_contents>
            </output>
            <output name="exons" ftype="tabular">
                <expand macro="has_line" line="chr2\t40000\t41200\t.*\tgain\t.*"/>
            </output>
            <output name="copy_number" ftype="tabular">
                <expand macro="has_line" line="chr2\t30000\t49200\t4\t.*"/>
            </output>
            <output name="chromosomes" ftype="tabular">
                <expand macro="has_line" line="chr1\t0\t150000\twhole\t.*\tneutral\t.*"/>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;assay&quot;: &quot;tumor&quot;"/>
                </assert_contents>
            </output>
            <output name="wisecondorx_bins" ftype="bed">
                <expand macro="has_line" line="2\t1\t1200\t2:1-1200\t.*"/>
            </output>
            <output name="wisecondorx_segments" ftype="bed">
                <expand macro="has_line" line="2\t30001\t49200\t.*"/>
            </output>
            <output name="wisecondorx_aberrations" ftype="bed">
                <expand macro="has_line" line="2\t30001\t49200\t.*\tgain"/>
            </output>
            <output name="wisecondorx_statistics" ftype="tabular">
                <expand macro="has_line" line="2\t0\.\d+\t.*"/>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Decides which segments are deletions, duplications or losses of heterozygosity, and gives each a copy
number and a quality. It also infers the sample's sex and, for a tumor, its purity and ploidy.

**Inputs**

- The sample's segments, and the ratios that they were made from.
- Its junctions, which give exact ends, and its allele counts, if you have them.
- For a tumor, its normal's allele counts too. They choose the heterozygous sites, and show that the pair is one person.
- Optionally genes, cytobands and known regions, with which to annotate the calls.

Set *Kind of sample* for anything but a germline sample.

**Outputs**

- *Calls*: those that pass, as BED. The VCF also holds the filtered ones, with the reason.
- *Exon table*: each target of an exome or gene panel, with its copy number and whether it could be judged.
- *Copy number table* and *Chromosome table*: a tumor's whole genome, and its arms, against its own ploidy.
- *Summary*: sex, purity, noise and the smallest event that could have been seen, for **copystep plot**.

copystep is research software, not a validated diagnostic test.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations">
        <expand macro="cony_citation"/>
        <expand macro="cnv_pcc_citation"/>
        <expand macro="circnv_citation"/>
        <expand macro="wisecondorx_citation"/>
    </expand>
</tool>
