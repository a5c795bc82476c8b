<tool id="copystep_genotype" name="copystep genotype" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a batch of samples, and say what is inherited</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/genotype.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_3196</edam_operation><!-- Genotyping -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep-genotype --version</version_command>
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
            <param name="genotype" value="genes.bed" ftype="bed"/>
            <output name="output" ftype="vcf_bgzip" decompress="true">
                <expand macro="has_line" line="#CHROM\t.*\tcase">
                    <has_line_matching expression="chr1\t45000\t.*\t0/1:.*"/>
                    <has_line_matching expression="chr1\t90000\t.*\t0/0:.*"/>
                </expand>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="ratios" value="case.ratios.tsv.gz" ftype="tabular.gz"/>
            <param name="genotype" value="genes.bed" ftype="bed"/>
            <param name="pedigree" value="family.ped" ftype="tabular"/>
            <output name="output" ftype="vcf_bgzip" decompress="true">
                <expand macro="has_line" line="#CHROM\t.*\tcase"/>
            </output>
            <output name="family_table" ftype="tabular">
                <expand macro="has_line" line="F\tcase\tyes\tchr1\t45000\t55000\tDEL\t.*"/>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Merges the calls of a batch of germline samples into sites, and gives every sample's copy number at each,
whether it was called there or not. With a pedigree, it says whether each of a child's variants is inherited
or de novo.

**Inputs**

- The ratios and the calls as VCF of all samples, each as a collection or as several datasets. They are
  matched by the sample name inside them, so their order does not matter.
- Optionally your own sites. Then one sample is enough, and the calls may be left out.
- Optionally a pedigree, whose second column has the samples' names.

**Outputs**

- *Genotypes*: a VCF with a row for each site and a column for each sample.
- *Family table*, if you give a pedigree: each child's variants, and whom they are from.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
