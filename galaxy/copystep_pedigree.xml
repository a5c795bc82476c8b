<tool id="copystep_pedigree" name="copystep pedigree" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>check, before any sample is counted</description>
    <macros>
        <import>macros.xml</import>
        <token name="@IMAGE@">call</token>
    </macros>
    <expand macro="edam">
        <edam_operation>operation_2428</edam_operation><!-- Validation -->
    </expand>
    <expand macro="requirements"/>
    <version_command>copystep --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
#if $pedigree
    #set $files = [('', $pedigree), ('', $samples)]
    @LINK_FILES@
    copystep pedigree $arguments[0] $panel_from_batch
    #for $name in $names[1:]
        #set $stem = re.sub(@SUFFIX@, '', $name)
        --samples='$stem'
    #end for
    && echo 'The pedigree suits the samples.' > '$output'
#else
    echo 'No pedigree was given.' > '$output'
#end if
    ]]></command>
    <inputs>
        <param argument="--samples" type="data" format="data" multiple="true" label="Samples" help="Only their names in the collection or history are read."/>
        <param name="pedigree" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Pedigree" help="The PED file to check. It may be left out, so that a workflow can do without one.">
            <expand macro="only" kinds="none" field="Pedigree"/>
        </param>
        <param argument="--panel-from-batch" type="boolean" truevalue="--panel-from-batch" falsevalue="" checked="false" label="The samples are each other's controls" help="Checks that there are enough families."/>
    </inputs>
    <outputs>
        <data name="output" format="txt" label="${tool.name} on ${on_string}: Verdict"/>
    </outputs>
    <tests>
        <test expect_failure="true" expect_exit_code="1">
            <param name="samples" value="control1.counts.tsv.gz,control2.counts.tsv.gz" ftype="tabular.gz"/>
            <param name="pedigree" value="family.ped" ftype="tabular"/>
            <assert_stderr>
                <has_text text="copystep pedigree: error: input0/family.ped"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Checks a pedigree, and that it suits the samples. The suite's workflows run it first, so that a faulty
pedigree stops them before hours of counting.

**Inputs**

The samples, under the names that the pedigree has for them, and the pedigree as a PED file.

**Output**

One line if all is well. Otherwise the job fails, and says what to correct.

@SUITE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
