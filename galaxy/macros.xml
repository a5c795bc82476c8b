<macros>
    <import>generated/release.xml</import>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>

    <xml name="edam">
        <edam_topics>
            <edam_topic>topic_3958</edam_topic><!-- Copy number variation -->
        </edam_topics>
        <edam_operations>
            <yield/>
        </edam_operations>
    </xml>

    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">copystep</requirement>
            <container type="docker">@IMAGE_PREFIX@-@IMAGE@:@IMAGE_TAG@</container>
        </requirements>
    </xml>

    <!-- Text goes between single quotes in the command, so what could end them is refused. -->
    <xml name="plain_text">
        <sanitizer invalid_char="">
            <valid initial="string.printable">
                <remove value="&apos;"/>
            </valid>
        </sanitizer>
        <validator type="regex" message="Use only unaccented letters, digits, spaces and punctuation, with no apostrophe">^[ -&amp;(-~]*\Z</validator>
    </xml>

    <!-- Galaxy keeps a dataset's first lines as its peek. Other programs' tables name no kind, and pass. -->
    <xml name="only" tokens="kinds,field">
        <validator type="expression" message="This copystep table does not belong in '@FIELD@'. Its first line names its kind">not str(value.peek).startswith('##kind=') or value.peek.split()[0].removeprefix('##kind=') in '@KINDS@'.split()</validator>
    </xml>

    <!--
    $files pairs each flag with its datasets. Each dataset is linked in a folder of its own, since names can
    collide, and under its name in the history, which messages show and unnamed samples take.
    -->
    <token name="@LINK_FILES@"><![CDATA[
#import re
#set $arguments = []
#set $names = []
#for $flag, $given in $files
    #for $dataset in ($given if isinstance($given, list) else [$given])
        #if $dataset
            #set $folder = 'input%d' % len($names)
            #set $name = re.sub('[^A-Za-z0-9_.-]', '_', str($dataset.element_identifier)).lstrip('.-')[:100] or 'sample'
            mkdir $folder && ln -s '$dataset' '$folder/$name' &&
            #silent $names.append($name)
            #silent $arguments.append("'%s%s/%s'" % ($flag, $folder, $name))
        #end if
    #end for
#end for
    ]]></token>
    <token name="@FILE_ARGUMENTS@">#echo ' '.join($arguments)#</token>

    <xml name="needed_reference" tokens="cached">
        <conditional name="reference">
            <param name="source" type="select" label="Reference genome" help="The genome that the reads were aligned to. It gives GC content and the bases in the VCF.">
                <yield name="option"/>
                <option value="cached" selected="@CACHED@">A genome installed on this server</option>
                <option value="history">A FASTA file from the history</option>
            </param>
            <yield name="branch"/>
            <when value="cached">
                <param name="installed" type="select" label="Genome" help="Data with a database (dbkey) is offered only genomes of that database. If yours is not here, choose a FASTA file from the history above.">
                    <options from_data_table="fasta_indexes">
                        <yield name="filter"/>
                        <validator type="no_options" message="No installed genome has the database (dbkey) of your data. Correct that, or use a FASTA file from the history"/>
                    </options>
                </param>
            </when>
            <when value="history">
                <param name="fasta" type="data" format="fasta,fasta.gz" label="FASTA file"/>
            </when>
        </conditional>
    </xml>
    <xml name="reference" tokens="none,cached,data">
        <expand macro="needed_reference" cached="@CACHED@">
            <token name="option"><option value="none" selected="@NONE@">None</option></token>
            <token name="branch"><when value="none"/></token>
            <token name="filter"><filter type="data_meta" ref="@DATA@" key="dbkey" column="1"/></token>
        </expand>
    </xml>
    <token name="@ADD_REFERENCE@"><![CDATA[
#if str($reference.source) == 'history'
    #silent $files.append(($reference_flag, $reference.fasta))
#end if
    ]]></token>
    <token name="@CACHED_REFERENCE@"><![CDATA[
#if str($reference.source) == 'cached'
    ${reference_flag}'$reference.installed.fields.path'
#end if
    ]]></token>

    <!-- Not a text field, which would let a user name any file on the server. -->
    <xml name="genome">
        <conditional name="genome">
            <param name="build" type="select" label="Genome build" help="Only for tables from other tools, which carry no contig lengths.">
                <option value="unset" selected="true">Not set</option>
                <expand macro="builds"/>
                <option value="history">Another genome, from a file of contig lengths</option>
            </param>
            <when value="unset"/>
            <expand macro="build_branches"/>
            <when value="history">
                <param name="lengths" type="data" format="tabular,len" label="Contig names and lengths" help="The first two columns of a .fai file."/>
            </when>
        </conditional>
    </xml>
    <token name="@ADD_GENOME@"><![CDATA[
#if str($advanced.genome.build) == 'history'
    #silent $files.append(('--genome=', $advanced.genome.lengths))
#end if
    ]]></token>
    <token name="@GENOME@"><![CDATA[
#if str($advanced.genome.build) not in ['unset', 'history']
    --genome='$advanced.genome.build'
#end if
    ]]></token>

    <xml name="sample_name">
        <conditional name="naming">
            <param name="source" type="select" label="Sample name" help="Later steps keep this name, and the samples of a cohort need different ones.">
                <option value="inside" selected="true">The name inside the file (read group), else the dataset's name</option>
                <option value="dataset">The dataset's name in the history or collection</option>
                <option value="typed">A name that I type</option>
            </param>
            <when value="inside"/>
            <when value="dataset"/>
            <when value="typed">
                <param argument="--sample" type="text" optional="false" label="Name">
                    <expand macro="plain_text"/>
                    <validator type="empty_field"/>
                </param>
            </when>
        </conditional>
    </xml>
    <token name="@SUFFIX@">'[.](bam|cram|sam|npz|wig)\\Z'</token>
    <token name="@SAMPLE_NAME@"><![CDATA[
#if str($naming.source) == 'dataset'
    #set $stem = re.sub(@SUFFIX@, '', $names[0])
    --sample='$stem'
#elif str($naming.source) == 'typed'
    --sample='$naming.sample'
#end if
    ]]></token>

    <!-- Each job makes its own list of fonts, and the figures use only matplotlib's. -->
    <xml name="matplotlib_settings">
        <environment_variables>
            <environment_variable name="MPLCONFIGDIR">.matplotlib</environment_variable>
            <environment_variable name="MPL_IGNORE_SYSTEM_FONTS">1</environment_variable>
        </environment_variables>
    </xml>

    <xml name="figure_formats">
        <change_format>
            <when input="figure_format" value="svg" format="svg"/>
            <when input="figure_format" value="pdf" format="pdf"/>
        </change_format>
    </xml>

    <xml name="has_line" tokens="line">
        <assert_contents>
            <has_line_matching expression="@LINE@"/>
            <yield/>
        </assert_contents>
    </xml>

    <token name="@SUITE_HELP@"><![CDATA[
**The suite**

copystep finds copy number variants in five steps: **count**, **normalize**, **segment**, **call** and
**plot**. The suite's workflows chain them for a collection of samples. A field that you leave empty takes
the value of the published method that you chose, or else its default. If you choose a published method,
choose the same one in every step.
    ]]></token>

    <xml name="citations">
        <citations>
            <citation type="bibtex">@misc{copystep, title = {copystep: copy number variants from read depth}, note = {Version @TOOL_VERSION@}}</citation>
            <yield/>
        </citations>
    </xml>
    <xml name="cony_citation"><citation type="doi">10.1038/s41598-020-64353-1</citation></xml>
    <xml name="cnv_pcc_citation"><citation type="doi">10.3389/fbioe.2022.1000638</citation></xml>
    <xml name="circnv_citation"><citation type="doi">10.3390/biology10070584</citation></xml>
    <xml name="wisecondorx_citation"><citation type="doi">10.1093/nar/gky1263</citation></xml>
</macros>
