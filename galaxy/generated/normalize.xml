<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">normalize</token>
    <token name="@COMMAND@">
#set $files = [('', $counts), ('--panel=', $panel), ('--gc=', $gc), ('--regions=', $regions), ('--exclude=', $exclude), ('--pedigree=', $pedigree), ('--control=', $control), ('--mappability=', $mappability)]
#set $reference_flag = '--reference='
@ADD_REFERENCE@
@ADD_GENOME@
@LINK_FILES@
copystep-normalize @FILE_ARGUMENTS@
@CACHED_REFERENCE@
#if str($advanced.sample) not in ['', 'None']
    --sample='$advanced.sample'
#end if
@GENOME@
#if str($sex) not in ['unset']
    --sex='$sex'
#end if
#if str($recipe) not in ['unset']
    --recipe='$recipe'
#end if
#if str($algorithm.method) in ['loess'] and str($algorithm.loess_span) not in ['', 'None']
    --loess-span='$algorithm.loess_span'
#end if
#if str($algorithm.method) in ['strata'] and str($algorithm.strata_width) not in ['', 'None']
    --strata-width='$algorithm.strata_width'
#end if
#if str($algorithm.method) not in ['unset']
    --method='$algorithm.method'
#end if
#if str($advanced.signal) not in ['unset']
    --signal='$advanced.signal'
#end if
#if str($advanced.min_mappability) not in ['', 'None']
    --min-mappability='$advanced.min_mappability'
#end if
--output=out.ratios.tsv.gz
--threads="\${GALAXY_SLOTS:-1}"
</token>
    <xml name="fields">
        <param name="counts" type="data" format="npz,tabular,tabular.gz,tsv,csv,txt" label="Counts" help="The sample's counts.">
            <expand macro="only" kinds="counts" field="Counts" />
        </param>
        <param argument="--recipe" type="select" label="Published method" help="Use the settings of a published method. Give the same recipe to every stage.">
            <option value="unset" selected="true">Not set</option>
            <option value="cony">cony: CONY, a Bayesian model of depth in 100 bp windows, for germline samples alone or with a control</option>
            <option value="cnv-pcc">cnv-pcc: CNV-PCC, outliers of depth, GC and mapping quality in bins cut at split reads, for tumors</option>
            <option value="circnv">circnv: CIRCNV, local outliers among segments, with an estimate of purity, for near-diploid tumors</option>
            <option value="wisecondorx">wisecondorx: WisecondorX, reference bins within the sample, for NIPT and shallow genomes with a panel of normals</option>
            <option value="slm">slm: SLMSuite's shifting level model, with the default caller</option>
        </param>
        <param argument="--control" type="data" format="npz,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Matched control" help="The counts of a matched normal sample; copystep run also takes its BAM or CRAM.">
            <expand macro="only" kinds="counts" field="Matched control" />
        </param>
        <param argument="--panel" type="data" format="npz" optional="true" label="Panel of normals" help="A file from copystep panel, of controls that were prepared and counted like the sample. Normalize and call need the same one." />
        <expand macro="reference" cached="false" none="true" data="counts" />
        <param argument="--gc" type="data" format="wig,bedgraph,tabular,tabular.gz,tsv,csv,txt" optional="true" label="GC track" help="GC content as WIG or bedGraph, on any grid.">
            <expand macro="only" kinds="counts" field="GC track" />
        </param>
        <param argument="--regions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Analyse only these regions" help="A BED file of regions to analyse.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Analyse only these regions" />
        </param>
        <param argument="--exclude" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Regions to exclude" help="A BED file of regions to mask.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Regions to exclude" />
        </param>
        <param argument="--pedigree" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Pedigree" help="A PED file of sexes and of who is whose child. Its second column has the samples' names.">
            <expand macro="only" kinds="none" field="Pedigree" />
        </param>
        <param argument="--mappability" type="data" format="wig,bedgraph,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Mappability track" help="Mappability as WIG or bedGraph, on any grid.">
            <expand macro="only" kinds="counts" field="Mappability track" />
        </param>
        <conditional name="algorithm">
            <param argument="--method" type="select" label="GC correction" help="How to correct GC bias.">
                <option value="unset" selected="true">Default: multiscale, or the published method's</option>
                <option value="multiscale">multiscale: a smooth GC response at several scales</option>
                <option value="loess">loess: local regression of depth on GC content</option>
                <option value="strata">strata: the mean depth of bins with like GC content</option>
            </param>
            <when value="unset" />
            <when value="multiscale" />
            <when value="loess">
                <param argument="--loess-span" type="float" optional="true" min="0.05" max="1" label="LOESS span" help="The share of bins that each local fit uses. Less follows the data more closely. Default: 0.75." />
            </when>
            <when value="strata">
                <param argument="--strata-width" type="float" optional="true" min="0.001" max="0.2" label="Width of a GC stratum" help="Bins within this range of GC fraction are corrected together. Default: 0.01." />
            </when>
        </conditional>
        <param argument="--sex" type="select" label="Sex" help="The baseline for X and Y, which is checked against their depth. Default: inferred.">
            <option value="unset" selected="true">Not set</option>
            <option value="female">female: two X</option>
            <option value="male">male: one X and one Y</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--sample" type="text" optional="true" label="Sample name" help="Default: the name inside the input, else the stem of its file name.">
                <expand macro="plain_text" />
            </param>
            <expand macro="genome" />
            <param argument="--signal" type="select" label="Signal" help="The column to normalize, where the counts have both.">
                <option value="unset" selected="true">Default: reads, or the published method's</option>
                <option value="reads">reads: fragments per bin</option>
                <option value="depth">depth: mean depth per base</option>
            </param>
            <param argument="--min-mappability" type="float" optional="true" min="0" max="1" label="Lowest mappability" help="Mask bins in which a smaller share of reads can be placed uniquely. Default: 0.5." />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="tabular.gz" from_work_dir="out.ratios.tsv.gz" label="${tool.name} on ${on_string}: Ratios" />
    </xml>
</macros>
