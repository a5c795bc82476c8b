<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">segment</token>
    <token name="@COMMAND@">
#set $files = [('', $ratios), ('--junctions=', $junctions), ('--cohort=', $advanced.cohort)]
@ADD_GENOME@
@LINK_FILES@
copystep-segment @FILE_ARGUMENTS@
#if str($advanced.sample) not in ['', 'None']
    --sample='$advanced.sample'
#end if
@GENOME@
#if str($recipe) not in ['unset']
    --recipe='$recipe'
#end if
#if str($algorithm.method) in ['two-stage', 'pcc'] and str($algorithm.piece_length) not in ['', 'None']
    --piece-length='$algorithm.piece_length'
#end if
#if str($advanced.seed) not in ['', 'None']
    --seed='$advanced.seed'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage'] and str($algorithm.cbs_alpha) not in ['', 'None']
    --cbs-alpha='$algorithm.cbs_alpha'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage'] and str($algorithm.cbs_permutations) not in ['', 'None']
    --cbs-permutations='$algorithm.cbs_permutations'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage'] and str($algorithm.cbs_min_width) not in ['', 'None']
    --cbs-min-width='$algorithm.cbs_min_width'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage']
    $algorithm.cbs_unweighted
#end if
#if str($algorithm.method) in ['cbs']
    $algorithm.cbs_smooth
#end if
#if str($algorithm.method) in ['cbs'] and str($algorithm.cbs_scale) not in ['unset']
    --cbs-scale='$algorithm.cbs_scale'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage'] and str($algorithm.cbs_undo) not in ['unset']
    --cbs-undo='$algorithm.cbs_undo'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage'] and str($algorithm.cbs_undo_sd) not in ['', 'None']
    --cbs-undo-sd='$algorithm.cbs_undo_sd'
#end if
#if str($algorithm.method) in ['cbs', 'two-stage'] and str($algorithm.cbs_undo_prune) not in ['', 'None']
    --cbs-undo-prune='$algorithm.cbs_undo_prune'
#end if
#if str($algorithm.method) in ['slm', 'hslm', 'joint-slm'] and str($algorithm.slm_omega) not in ['', 'None']
    --slm-omega='$algorithm.slm_omega'
#end if
#if str($algorithm.method) in ['slm', 'hslm', 'joint-slm'] and str($algorithm.slm_eta) not in ['', 'None']
    --slm-eta='$algorithm.slm_eta'
#end if
#if str($algorithm.method) in ['hslm'] and str($algorithm.slm_distance) not in ['', 'None']
    --slm-distance='$algorithm.slm_distance'
#end if
#if str($algorithm.method) in ['slm', 'hslm'] and str($algorithm.slm_step) not in ['', 'None']
    --slm-step='$algorithm.slm_step'
#end if
#if str($algorithm.method) in ['slm', 'hslm', 'joint-slm'] and str($algorithm.slm_short_segment) not in ['', 'None']
    --slm-short-segment='$algorithm.slm_short_segment'
#end if
#if str($algorithm.method) in ['joint-slm'] and str($algorithm.joint_window) not in ['', 'None']
    --joint-window='$algorithm.joint_window'
#end if
#if str($algorithm.method) in ['rjmcmc'] and str($algorithm.rjmcmc_states) not in ['', 'None']
    --rjmcmc-states='$algorithm.rjmcmc_states'
#end if
#if str($algorithm.method) in ['rjmcmc'] and str($algorithm.rjmcmc_break_rate) not in ['', 'None']
    --rjmcmc-break-rate='$algorithm.rjmcmc_break_rate'
#end if
#if str($algorithm.method) in ['rjmcmc'] and str($algorithm.rjmcmc_section) not in ['', 'None']
    --rjmcmc-section='$algorithm.rjmcmc_section'
#end if
#if str($algorithm.method) in ['rjmcmc'] and str($algorithm.rjmcmc_burn_in) not in ['', 'None']
    --rjmcmc-burn-in='$algorithm.rjmcmc_burn_in'
#end if
#if str($algorithm.method) in ['rjmcmc'] and str($algorithm.rjmcmc_iterations) not in ['', 'None']
    --rjmcmc-iterations='$algorithm.rjmcmc_iterations'
#end if
#if str($algorithm.method) not in ['unset']
    --method='$algorithm.method'
#end if
--output=out.segments.tsv
#if str($algorithm.method) in ['rjmcmc'] or (str($algorithm.method) == 'unset' and str($recipe) in ['cony'])
    --posteriors=out.posteriors.tsv.gz
#end if
--threads="\${GALAXY_SLOTS:-1}"
</token>
    <xml name="fields">
        <param name="ratios" type="data" format="tabular,tabular.gz,tsv,csv,txt" label="Ratios" help="Ratios, or any table with a log2 or ratio column.">
            <expand macro="only" kinds="ratios" field="Ratios" />
        </param>
        <param argument="--recipe" type="select" label="Published method" help="Use the settings of a published method. Give the same recipe to every stage.">
            <option value="unset" selected="true">Not set</option>
            <option value="cony">cony: CONY, a Bayesian model of depth in 100 bp windows, for germline samples alone or with a control</option>
            <option value="cnv-pcc">cnv-pcc: CNV-PCC, outliers of depth, GC and mapping quality in bins cut at split reads, for tumors</option>
            <option value="circnv">circnv: CIRCNV, local outliers among segments, with an estimate of purity, for near-diploid tumors</option>
            <option value="wisecondorx">wisecondorx: WisecondorX, reference bins within the sample, for NIPT and shallow genomes with a panel of normals</option>
            <option value="slm">slm: SLMSuite's shifting level model, with the default caller</option>
        </param>
        <param argument="--junctions" type="data" format="tabular,tabular.gz" optional="true" label="Junctions" help="Split reads and discordant pairs from the count stage. They find short events and exact ends.">
            <expand macro="only" kinds="junctions" field="Junctions" />
        </param>
        <conditional name="algorithm">
            <param argument="--method" type="select" label="Segmentation method" help="The algorithm.">
                <option value="unset" selected="true">Default: multiscale, or the published method's</option>
                <option value="multiscale">multiscale: count likelihood at every scale, with junctions as cheap breakpoints</option>
                <option value="cbs">cbs: circular binary segmentation, with weights</option>
                <option value="slm">slm: the shifting level model, for evenly spaced bins</option>
                <option value="hslm">hslm: the shifting level model for sparse targets, such as exons</option>
                <option value="joint-slm">joint-slm: the shifting level model, with breakpoints shared by a cohort</option>
                <option value="two-stage">two-stage: CNV-PCC's circular binary segmentation, then pieces of equal length</option>
                <option value="rjmcmc">rjmcmc: CONY's Bayesian sampler of breakpoints and copy numbers</option>
            </param>
            <when value="unset" />
            <when value="multiscale" />
            <when value="cbs">
                <param argument="--cbs-alpha" type="float" optional="true" min="1e-12" max="0.5" label="Significance level" help="The p-value that each cut must reach. Lower gives fewer segments. Default: 0.01." />
                <param argument="--cbs-permutations" type="integer" optional="true" min="100" max="1000000" label="Permutations" help="The most shuffles that one test uses. Default: 10000." />
                <param argument="--cbs-min-width" type="integer" optional="true" min="2" max="5" label="Fewest bins in a change" help="Shorter changes are not tested. Default: 2." />
                <param argument="--cbs-unweighted" type="boolean" truevalue="--cbs-unweighted" falsevalue="" checked="false" label="Ignore weights" help="Treat all bins as equally precise, as DNAcopy does by default." />
                <param argument="--cbs-smooth" type="boolean" truevalue="--cbs-smooth" falsevalue="" checked="false" label="Smooth outliers" help="First pull single outlying bins towards their neighbours." />
                <param argument="--cbs-scale" type="select" label="Scale" help="The values to segment.">
                    <option value="unset" selected="true">Default: log2, or the published method's</option>
                    <option value="log2">log2: log2 ratios</option>
                    <option value="ratio">ratio: linear ratios, which suit bins with few reads</option>
                </param>
                <param argument="--cbs-undo" type="select" label="Undo weak cuts" help="How to remove cuts that are significant but small.">
                    <option value="unset" selected="true">Default: none</option>
                    <option value="none">none: keep every cut</option>
                    <option value="sd">sd: remove steps that are small beside the noise</option>
                    <option value="prune">prune: keep the fewest cuts that fit nearly as well</option>
                </param>
                <param argument="--cbs-undo-sd" type="float" optional="true" min="0" label="Smallest step" help="When undoing by sd, the smallest step to keep, in standard deviations of a bin. Default: 3." />
                <param argument="--cbs-undo-prune" type="float" optional="true" min="0" label="Allowed loss of fit" help="When pruning, the share by which the squared error may grow. Default: 0.05." />
            </when>
            <when value="slm">
                <param argument="--slm-omega" type="float" optional="true" min="0.01" max="0.99" label="Share of variance due to levels" help="Higher finds shorter events, and more false ones. Default: 0.3." />
                <param argument="--slm-eta" type="float" optional="true" min="1e-100" max="0.5" label="Chance of a shift" help="The prior chance that the level changes between two neighbouring bins. Default: 1e-05." />
                <param argument="--slm-step" type="float" optional="true" min="0.005" max="1" label="Step between levels" help="In log2 units. Shifts under half a step are not seen. Default: 0.1." />
                <param argument="--slm-short-segment" type="integer" optional="true" min="0" label="Longest segment to remove" help="A segment of this many bins or fewer joins its neighbour. Default: 1." />
            </when>
            <when value="hslm">
                <param argument="--slm-omega" type="float" optional="true" min="0.01" max="0.99" label="Share of variance due to levels" help="Higher finds shorter events, and more false ones. Default: 0.3." />
                <param argument="--slm-eta" type="float" optional="true" min="1e-100" max="0.5" label="Chance of a shift" help="The prior chance that the level changes between two neighbouring bins. Default: 1e-05." />
                <param argument="--slm-distance" type="integer" optional="true" min="1" label="Distance scale" help="Targets further apart than this many bases are more likely to differ in level. Default: 100000." />
                <param argument="--slm-step" type="float" optional="true" min="0.005" max="1" label="Step between levels" help="In log2 units. Shifts under half a step are not seen. Default: 0.1." />
                <param argument="--slm-short-segment" type="integer" optional="true" min="0" label="Longest segment to remove" help="A segment of this many bins or fewer joins its neighbour. Default: 1." />
            </when>
            <when value="joint-slm">
                <param argument="--slm-omega" type="float" optional="true" min="0.01" max="0.99" label="Share of variance due to levels" help="Higher finds shorter events, and more false ones. Default: 0.3." />
                <param argument="--slm-eta" type="float" optional="true" min="1e-100" max="0.5" label="Chance of a shift" help="The prior chance that the level changes between two neighbouring bins. Default: 1e-05." />
                <param argument="--slm-short-segment" type="integer" optional="true" min="0" label="Longest segment to remove" help="A segment of this many bins or fewer joins its neighbour. Default: 1." />
                <param argument="--joint-window" type="integer" optional="true" min="1" label="Smoothing window" help="Bins averaged to propose the cohort's levels. Default: chosen from the noise." />
            </when>
            <when value="two-stage">
                <param argument="--piece-length" type="integer" optional="true" min="100" label="Piece length" help="Long segments are divided into pieces of this many bases, and each piece is judged on its own. Default: 10000." />
                <param argument="--cbs-alpha" type="float" optional="true" min="1e-12" max="0.5" label="Significance level" help="The p-value that each cut must reach. Lower gives fewer segments. Default: 0.01." />
                <param argument="--cbs-permutations" type="integer" optional="true" min="100" max="1000000" label="Permutations" help="The most shuffles that one test uses. Default: 10000." />
                <param argument="--cbs-min-width" type="integer" optional="true" min="2" max="5" label="Fewest bins in a change" help="Shorter changes are not tested. Default: 2." />
                <param argument="--cbs-unweighted" type="boolean" truevalue="--cbs-unweighted" falsevalue="" checked="false" label="Ignore weights" help="Treat all bins as equally precise, as DNAcopy does by default." />
                <param argument="--cbs-undo" type="select" label="Undo weak cuts" help="How to remove cuts that are significant but small.">
                    <option value="unset" selected="true">Default: none</option>
                    <option value="none">none: keep every cut</option>
                    <option value="sd">sd: remove steps that are small beside the noise</option>
                    <option value="prune">prune: keep the fewest cuts that fit nearly as well</option>
                </param>
                <param argument="--cbs-undo-sd" type="float" optional="true" min="0" label="Smallest step" help="When undoing by sd, the smallest step to keep, in standard deviations of a bin. Default: 3." />
                <param argument="--cbs-undo-prune" type="float" optional="true" min="0" label="Allowed loss of fit" help="When pruning, the share by which the squared error may grow. Default: 0.05." />
            </when>
            <when value="rjmcmc">
                <param argument="--rjmcmc-states" type="integer" optional="true" min="3" max="12" label="Highest copy number" help="The number of states. Default: 5, or 3 (loss, normal, gain) against a control." />
                <param argument="--rjmcmc-break-rate" type="float" optional="true" min="1e-100" max="0.01" label="Chance of a breakpoint" help="The prior chance of a breakpoint in 100 bases. Default: 0.0001." />
                <param argument="--rjmcmc-section" type="integer" optional="true" min="10000" max="10000000" label="Section length" help="The genome is sampled in overlapping sections of this many bases. Default: 500000." />
                <param argument="--rjmcmc-burn-in" type="integer" optional="true" min="0" max="1000000000" label="Burn-in" help="Iterations to discard at the start of each section. Default: 5000." />
                <param argument="--rjmcmc-iterations" type="integer" optional="true" min="2000" max="1000000000" label="Most iterations" help="Sampling of a section stops this long after burn-in, even if its labels still change. Default: 300000." />
            </when>
        </conditional>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--cohort" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" multiple="true" label="Cohort" help="The ratios of the samples that share breakpoints, on the same bins. This sample may be among them.">
                <expand macro="only" kinds="ratios" field="Cohort" />
            </param>
            <param argument="--sample" type="text" optional="true" label="Sample name" help="Default: the name inside the input, else the stem of its file name.">
                <expand macro="plain_text" />
            </param>
            <expand macro="genome" />
            <param argument="--seed" type="integer" optional="true" min="0" label="Random seed" help="Seed of the methods that draw random numbers. Default: 1." />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="tabular" from_work_dir="out.segments.tsv" label="${tool.name} on ${on_string}: Segments" />
        <data name="posteriors" format="tabular.gz" from_work_dir="out.posteriors.tsv.gz" label="${tool.name} on ${on_string}: Posteriors">
            <filter>str(algorithm['method']) in ['rjmcmc'] or (str(algorithm['method']) == 'unset' and str(recipe) in ['cony'])</filter>
        </data>
    </xml>
</macros>
