<tool id="copystep_composition" name="copystep composition" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of a reference genome, once for many samples</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/composition.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_0236</edam_operation><!-- Sequence composition calculation -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep --version</version_command>
    <command detect_errors="exit_code"><![CDATA[@COMMAND@]]></command>
    <inputs>
        <expand macro="fields"/>
    </inputs>
    <outputs>
        <expand macro="results"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="reference">
                <param name="source" value="cached"/>
                <param name="installed" value="simulated"/>
            </conditional>
            <param name="targets" value="genes.bed" ftype="bed"/>
            <output name="output" ftype="binary">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures the GC content along a reference genome. **copystep count** otherwise does so again for every sample.
The step is optional, and the counts are the same with it and without.

**Inputs**

The reference genome, and the capture targets or regions that you will give to **copystep count**, if any.

**Output**

A file for the *Base composition* field of **copystep count**. It serves any bin size.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
