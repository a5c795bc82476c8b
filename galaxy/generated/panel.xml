<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">normalize</token>
    <token name="@COMMAND@">
#set $files = [('', $counts), ('--gc=', $gc), ('--pedigree=', $pedigree)]
#set $reference_flag = '--reference='
@ADD_REFERENCE@
@ADD_GENOME@
@LINK_FILES@
copystep-panel @FILE_ARGUMENTS@
@CACHED_REFERENCE@
@GENOME@
#if str($advanced.females) not in ['', 'None']
    #for $word in str($advanced.females).split(',')
--females='${word.strip()}'
#end for
#end if
#if str($advanced.males) not in ['', 'None']
    #for $word in str($advanced.males).split(',')
--males='${word.strip()}'
#end for
#end if
#if str($assay) not in ['unset']
    --assay='$assay'
#end if
#if str($recipe) not in ['unset']
    --recipe='$recipe'
#end if
$panel_from_batch
#if str($algorithm.method) not in ['unset']
    --method='$algorithm.method'
#end if
#if str($bin_size) not in ['', 'None']
    --bin-size='$bin_size'
#end if
#if str($advanced.components) not in ['', 'None']
    --components='$advanced.components'
#end if
$advanced.keep_outliers
#if str($algorithm.method) in ['wisecondorx'] and str($algorithm.reference_bins) not in ['', 'None']
    --reference-bins='$algorithm.reference_bins'
#end if
#if str($algorithm.method) in ['wisecondorx'] and str($algorithm.min_reference_bins) not in ['', 'None']
    --min-reference-bins='$algorithm.min_reference_bins'
#end if
#if str($algorithm.method) in ['wisecondorx'] and str($algorithm.mask_repeats) not in ['', 'None']
    --mask-repeats='$algorithm.mask_repeats'
#end if
#if str($algorithm.method) in ['wisecondorx'] and str($algorithm.y_cutoff) not in ['', 'None']
    --y-cutoff='$algorithm.y_cutoff'
#end if
--output=out.panel.npz
#if 'audit' in str($wanted).split(',')
    --audit=out.audit.tsv
#end if
--threads="\${GALAXY_SLOTS:-1}"
</token>
    <xml name="fields">
        <param name="counts" type="data" format="npz,tabular,tabular.gz,tsv,csv,txt" multiple="true" label="Controls" help="The counts of healthy samples, one file for each, or WisecondorX's sample files.">
            <expand macro="only" kinds="counts" field="Controls" />
        </param>
        <param argument="--assay" type="select" label="Kind of sample" help="What was sequenced.">
            <option value="unset" selected="true">Default: germline</option>
            <option value="germline">germline: all cells share one genome</option>
            <option value="tumor">tumor: tumor tissue or cell-free DNA, at any depth</option>
            <option value="nipt">nipt: cell-free DNA of a pregnant woman, which needs a panel</option>
        </param>
        <param argument="--recipe" type="select" label="Published method" help="Use the settings of a published method. Give the same recipe to every stage.">
            <option value="unset" selected="true">Not set</option>
            <option value="cony">cony: CONY, a Bayesian model of depth in 100 bp windows, for germline samples alone or with a control</option>
            <option value="cnv-pcc">cnv-pcc: CNV-PCC, outliers of depth, GC and mapping quality in bins cut at split reads, for tumors</option>
            <option value="circnv">circnv: CIRCNV, local outliers among segments, with an estimate of purity, for near-diploid tumors</option>
            <option value="wisecondorx">wisecondorx: WisecondorX, reference bins within the sample, for NIPT and shallow genomes with a panel of normals</option>
            <option value="slm">slm: SLMSuite's shifting level model, with the default caller</option>
        </param>
        <param argument="--panel-from-batch" type="boolean" truevalue="--panel-from-batch" falsevalue="" checked="false" label="Panel from the batch" help="The samples are each other's controls. None is compared with itself or, given a pedigree, its relatives." />
        <expand macro="reference" cached="false" none="true" data="counts" />
        <param argument="--gc" type="data" format="wig,bedgraph,tabular,tabular.gz,tsv,csv,txt" optional="true" label="GC track" help="GC content as WIG or bedGraph, on any grid.">
            <expand macro="only" kinds="counts" field="GC track" />
        </param>
        <param argument="--pedigree" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Pedigree" help="A PED file of sexes and of who is whose child. Its second column has the samples' names.">
            <expand macro="only" kinds="none" field="Pedigree" />
        </param>
        <conditional name="algorithm">
            <param argument="--method" type="select" label="Panel method" help="The algorithm.">
                <option value="unset" selected="true">Default: projection, or the published method's</option>
                <option value="projection">projection: the controls' shared biases, fitted so that a sample's own changes stay whole</option>
                <option value="wisecondorx">wisecondorx: WisecondorX's principal components and reference bins within the sample</option>
            </param>
            <when value="unset" />
            <when value="projection" />
            <when value="wisecondorx">
                <param argument="--reference-bins" type="integer" optional="true" min="10" max="1000" label="Reference bins" help="The number of bins on other chromosomes with which each bin is compared. Default: 300." />
                <param argument="--min-reference-bins" type="integer" optional="true" min="2" max="1000" label="Fewest reference bins" help="A bin with fewer usable reference bins is masked. Default: 150." />
                <param argument="--mask-repeats" type="integer" optional="true" min="0" max="100" label="Rounds of masking" help="Each round discards the reference bins that are least like their target. Default: 5." />
                <param argument="--y-cutoff" type="float" optional="true" min="0" max="1" label="Share of Y reads in a male" help="A sample with a larger share of its reads on Y is male. Default: fitted to the controls." />
            </when>
        </conditional>
        <param argument="--bin-size" type="integer" optional="true" min="10" max="1000000000" label="Bin size" help="In bases: a multiple of the controls' own. Default: chosen from their depth. Targets stay whole." />
        <param name="wanted" type="select" multiple="true" optional="true" display="checkboxes" label="Files to write">
            <option value="audit" selected="true">Audit</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="genome" />
            <param argument="--females" type="text" optional="true" label="Females" help="The names of samples that are known to be female. Separate several with commas.">
                <expand macro="plain_text" />
            </param>
            <param argument="--males" type="text" optional="true" label="Males" help="The names of samples that are known to be male. Separate several with commas.">
                <expand macro="plain_text" />
            </param>
            <param argument="--components" type="integer" optional="true" min="0" max="100" label="Most components" help="The most patterns of bias to learn from the controls. Default: 15." />
            <param argument="--keep-outliers" type="boolean" truevalue="--keep-outliers" falsevalue="" checked="false" label="Keep outliers" help="Use every control whole. Default: leave out noisy controls, and the large variants of the others." />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="npz" from_work_dir="out.panel.npz" label="${tool.name} on ${on_string}: Panel of normals" />
        <data name="audit" format="tabular" from_work_dir="out.audit.tsv" label="${tool.name} on ${on_string}: Audit">
            <filter>wanted and 'audit' in wanted</filter>
        </data>
    </xml>
</macros>
