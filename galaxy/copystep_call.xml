<tool id="copystep_call" name="copystep call" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>deletions and duplications from segments</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/call.xml</import>
    </macros>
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
