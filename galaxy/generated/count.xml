<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">count</token>
    <token name="@COMMAND@">
#set $files = [('', $alignments), ('--regions=', $regions), ('--exclude=', $exclude), ('--targets=', $targets), ('--snps=', $snps), ('--breakpoints=', $advanced.breakpoints), ('--composition=', $composition)]
#set $reference_flag = '--reference='
@ADD_REFERENCE@
@ADD_GENOME@
@LINK_FILES@
copystep-count @FILE_ARGUMENTS@
@CACHED_REFERENCE@
@SAMPLE_NAME@
@GENOME@
#if str($recipe) not in ['unset']
    --recipe='$recipe'
#end if
#if str($advanced.min_mapq) not in ['', 'None']
    --min-mapq='$advanced.min_mapq'
#end if
#if str($advanced.min_base_quality) not in ['', 'None']
    --min-base-quality='$advanced.min_base_quality'
#end if
#if str($advanced.rules) not in ['unset']
    --rules='$advanced.rules'
#end if
$advanced.keep_duplicates
#if str($bin_size) not in ['', 'None']
    --bin-size='$bin_size'
#end if
$advanced.targets_only
$advanced.allow_missing_end
--output=out.counts.tsv.gz
#if 'junctions' in str($wanted).split(',')
    --junctions=out.junctions.tsv.gz
#end if
#if $snps
    --alleles=out.alleles.tsv.gz
#end if
--threads="\${GALAXY_SLOTS:-1}"
</token>
    <xml name="fields">
        <param name="alignments" type="data" format="bam,cram,sam,wig,npz,tabular,tabular.gz,tsv,csv,txt" label="Alignments" help="A BAM, CRAM or SAM file sorted by position, or counts from another tool.">
            <expand macro="only" kinds="counts" field="Alignments" />
        </param>
        <param argument="--recipe" type="select" label="Published method" help="Use the settings of a published method. Give the same recipe to every stage.">
            <option value="unset" selected="true">Not set</option>
            <option value="cony">cony: CONY, a Bayesian model of depth in 100 bp windows, for germline samples alone or with a control</option>
            <option value="cnv-pcc">cnv-pcc: CNV-PCC, outliers of depth, GC and mapping quality in bins cut at split reads, for tumors</option>
            <option value="circnv">circnv: CIRCNV, local outliers among segments, with an estimate of purity, for near-diploid tumors</option>
            <option value="wisecondorx">wisecondorx: WisecondorX, reference bins within the sample, for NIPT and shallow genomes with a panel of normals</option>
            <option value="slm">slm: SLMSuite's shifting level model, with the default caller</option>
        </param>
        <expand macro="reference" cached="true" none="false" data="alignments" />
        <param argument="--regions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Analyse only these regions" help="A BED file of regions to analyse.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Analyse only these regions" />
        </param>
        <param argument="--exclude" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Regions to exclude" help="A BED file of regions to mask.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Regions to exclude" />
        </param>
        <param argument="--targets" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Capture targets" help="A BED file or Picard interval list of targets, each counted as a bin.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Capture targets" />
        </param>
        <param argument="--snps" type="data" format="vcf,vcf_bgzip,bcf,bcf_uncompressed" optional="true" label="SNP sites" help="A VCF or BCF of sites at which to count the reads of each allele." />
        <param argument="--composition" type="data" format="binary" optional="true" label="Base composition" help="The reference's GC content, from copystep composition. It is used in place of the FASTA's." />
        <expand macro="sample_name" />
        <param argument="--bin-size" type="integer" optional="true" min="10" max="1000000000" label="Bin size" help="In bases. Default: chosen from the depth." />
        <param name="wanted" type="select" multiple="true" optional="true" display="checkboxes" label="Files to write">
            <option value="junctions" selected="true">Junctions</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--breakpoints" type="data" format="tabular,tabular.gz" optional="true" label="Cut bins at these junctions" help="The junctions of an earlier pass. Bins then start at their split reads, as in CNV-PCC.">
                <expand macro="only" kinds="junctions" field="Cut bins at these junctions" />
            </param>
            <expand macro="genome" />
            <param argument="--min-mapq" type="integer" optional="true" min="0" max="255" label="Lowest mapping quality" help="Fragments below it are counted apart, as ambiguous. Default: 1." />
            <param argument="--min-base-quality" type="integer" optional="true" min="0" max="93" label="Lowest base quality" help="Bases below it add no depth. Fragment counts do not change. Default: 0." />
            <param argument="--rules" type="select" label="Counting rules" help="What the reads column counts. A sample and its controls need the same rules.">
                <option value="unset" selected="true">Default: standard, or the published method's</option>
                <option value="standard">standard: each fragment once, at its midpoint</option>
                <option value="wisecondorx">wisecondorx: each read at its start, as WisecondorX does</option>
            </param>
            <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Keep duplicates" help="Count duplicate reads too. Those of amplicons on targets always count." />
            <param argument="--targets-only" type="boolean" truevalue="--targets-only" falsevalue="" checked="false" label="Targets only" help="With targets, leave out the wide bins between them, which are kept where they hold enough reads." />
            <param argument="--allow-missing-end" type="boolean" truevalue="--allow-missing-end" falsevalue="" checked="false" label="Accept a file with no end marker" help="Only for a file that you know to be whole: reads that were cut off would look like a deletion." />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="tabular.gz" from_work_dir="out.counts.tsv.gz" label="${tool.name} on ${on_string}: Counts" />
        <data name="junctions" format="tabular.gz" from_work_dir="out.junctions.tsv.gz" label="${tool.name} on ${on_string}: Junctions">
            <filter>wanted and 'junctions' in wanted</filter>
        </data>
        <data name="alleles" format="tabular.gz" from_work_dir="out.alleles.tsv.gz" label="${tool.name} on ${on_string}: Allele counts">
            <filter>snps</filter>
        </data>
    </xml>
</macros>
