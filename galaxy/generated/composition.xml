<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">count</token>
    <token name="@COMMAND@">
#set $files = [('--targets=', $targets), ('--regions=', $regions)]
#set $reference_flag = ''
@ADD_REFERENCE@
@LINK_FILES@
copystep composition @FILE_ARGUMENTS@
@CACHED_REFERENCE@
--output=out.composition
</token>
    <xml name="fields">
        <expand macro="needed_reference" cached="true" />
        <param argument="--targets" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Capture targets" help="A BED file of targets, the same as for counting.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Capture targets" />
        </param>
        <param argument="--regions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Regions" help="A BED file of regions, the same as for counting.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Regions" />
        </param>
    </xml>
    <xml name="results">
        <data name="output" format="binary" from_work_dir="out.composition" label="${tool.name} on ${on_string}: Base composition" />
    </xml>
</macros>
