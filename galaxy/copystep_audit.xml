<tool id="copystep_audit" name="copystep audit" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a panel for the false calls to expect</description>
    <macros>
        <import>macros.xml</import>
        <import>generated/audit.xml</import>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_2428</edam_operation><!-- Validation -->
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
            <param name="panel" value="panel.npz" ftype="npz"/>
            <output name="output" ftype="tabular">
                <expand macro="has_line" line="control3\t.*"/>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Analyses each control of a panel as if it were a new sample, and counts its calls. The controls are healthy,
so this shows how many calls to expect in a sample that has nothing to find.

**Input**

A panel from **copystep panel**. Choose the kind of sample and the published method that you will use.

**Output**

A table with one row for each control.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
