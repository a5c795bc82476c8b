<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">call</token>
    <token name="@COMMAND@">
#set $files = [('', $segments), ('--junctions=', $junctions), ('--genes=', $genes), ('--cytobands=', $cytobands), ('--known-regions=', $known_regions), ('--panel=', $panel), ('--control-alleles=', $control_alleles), ('--pedigree=', $pedigree), ('--posteriors=', $advanced.posteriors), ('--ratios=', $ratios), ('--alleles=', $alleles), ('--tumor-profile=', $tumor_profile), ('--microdeletions=', $microdeletions)]
#set $reference_flag = '--reference='
@ADD_REFERENCE@
@ADD_GENOME@
@LINK_FILES@
touch out.genes.tsv &amp;&amp;
copystep-call @FILE_ARGUMENTS@
@CACHED_REFERENCE@
$advanced.seg_without_chr
#if str($advanced.vcf_version) not in ['unset']
    --vcf-version='$advanced.vcf_version'
#end if
#if str($advanced.sample) not in ['', 'None']
    --sample='$advanced.sample'
#end if
@GENOME@
#if str($recipe) not in ['unset']
    --recipe='$recipe'
#end if
#if str($assay) not in ['unset']
    --assay='$assay'
#end if
#if str($sex) not in ['unset']
    --sex='$sex'
#end if
#if str($algorithm.method) in ['zscore'] and str($algorithm.min_zscore) not in ['', 'None']
    --min-zscore='$algorithm.min_zscore'
#end if
#if str($algorithm.method) in ['zscore'] and str($algorithm.beta) not in ['', 'None']
    --beta='$algorithm.beta'
#end if
#if str($fetal_fraction) not in ['', 'None']
    --fetal-fraction='$fetal_fraction'
#end if
#if str($advanced.nipt_trisomy_z) not in ['', 'None']
    --nipt-trisomy-z='$advanced.nipt_trisomy_z'
#end if
#if str($advanced.nipt_false_call_rate) not in ['', 'None']
    --nipt-false-call-rate='$advanced.nipt_false_call_rate'
#end if
#if str($advanced.nipt_min_fragments) not in ['', 'None']
    --nipt-min-fragments='$advanced.nipt_min_fragments'
#end if
#if str($advanced.nipt_min_fetal_fraction) not in ['', 'None']
    --nipt-min-fetal-fraction='$advanced.nipt_min_fetal_fraction'
#end if
#if str($algorithm.method) in ['two-stage', 'pcc'] and str($algorithm.piece_length) not in ['', 'None']
    --piece-length='$algorithm.piece_length'
#end if
#if str($algorithm.method) in ['cutoff'] and str($algorithm.cutoff_loss) not in ['', 'None']
    --cutoff-loss='$algorithm.cutoff_loss'
#end if
#if str($algorithm.method) in ['cutoff'] and str($algorithm.cutoff_gain) not in ['', 'None']
    --cutoff-gain='$algorithm.cutoff_gain'
#end if
#if str($algorithm.method) in ['bayes-factor'] and str($algorithm.min_bayes_factor) not in ['', 'None']
    --min-bayes-factor='$algorithm.min_bayes_factor'
#end if
#if str($algorithm.method) in ['bayes-factor'] and str($algorithm.bayes_min_length) not in ['', 'None']
    --bayes-min-length='$algorithm.bayes_min_length'
#end if
#if str($algorithm.method) in ['pcc'] and str($algorithm.pcc_denoising) not in ['', 'None']
    --pcc-denoising='$algorithm.pcc_denoising'
#end if
#if str($algorithm.method) in ['pcc'] and str($algorithm.pcc_min_change) not in ['', 'None']
    --pcc-min-change='$algorithm.pcc_min_change'
#end if
#if str($algorithm.method) in ['lof'] and str($algorithm.lof_neighbours) not in ['', 'None']
    --lof-neighbours='$algorithm.lof_neighbours'
#end if
#if str($algorithm.method) in ['lof'] and str($algorithm.lof_space) not in ['unset']
    --lof-space='$algorithm.lof_space'
#end if
#if str($algorithm.method) in ['lof'] and str($algorithm.lof_min_change) not in ['', 'None']
    --lof-min-change='$algorithm.lof_min_change'
#end if
#if str($algorithm.method) not in ['unset']
    --method='$algorithm.method'
#end if
#if str($purity) not in ['', 'None']
    --purity='$purity'
#end if
#if str($ploidy) not in ['', 'None']
    --ploidy='$ploidy'
#end if
$advanced.trust_sex
#if str($algorithm.method) in ['posterior', 'unset'] and str($algorithm.min_quality) not in ['', 'None']
    --min-quality='$algorithm.min_quality'
#end if
#if 'vcf' in str($wanted).split(',')
    --vcf=out.calls.vcf.gz
#end if
#if 'seg' in str($wanted).split(',')
    --seg=out.seg
#end if
#if 'bedgraph' in str($wanted).split(',')
    --bedgraph=out.bedgraph
#end if
#if 'multiqc' in str($wanted).split(',')
    --multiqc=out.copystep_mqc.json
#end if
#if 'gene_table' in str($wanted).split(',') and $genes
    --gene-table=out.genes.tsv
#end if
#if 'exons' in str($wanted).split(',')
    --exons=out.exons.tsv
#end if
#if 'copy_number' in str($wanted).split(',')
    --copy-number=out.copy_number.tsv
#end if
#if 'chromosomes' in str($wanted).split(',')
    --chromosomes=out.chromosomes.tsv
#end if
#if 'wisecondorx_bins' in str($wanted).split(',')
    --wisecondorx-bins=out.wisecondorx_bins.bed
#end if
#if 'wisecondorx_segments' in str($wanted).split(',')
    --wisecondorx-segments=out.wisecondorx_segments.bed
#end if
#if 'wisecondorx_aberrations' in str($wanted).split(',')
    --wisecondorx-aberrations=out.wisecondorx_aberrations.bed
#end if
#if 'wisecondorx_statistics' in str($wanted).split(',')
    --wisecondorx-statistics=out.wisecondorx_statistics.txt
#end if
--output=out.calls.bed
#if 'summary' in str($wanted).split(',')
    --summary=out.summary.json
#end if
--threads="\${GALAXY_SLOTS:-1}"
</token>
    <xml name="fields">
        <param name="segments" type="data" format="tabular,tabular.gz,tsv,csv,txt" label="Segments" help="The sample's segments.">
            <expand macro="only" kinds="segments" field="Segments" />
        </param>
        <param argument="--ratios" type="data" format="tabular,tabular.gz,tsv,csv,txt" label="Ratios" help="The ratios that were segmented.">
            <expand macro="only" kinds="ratios" field="Ratios" />
        </param>
        <param argument="--assay" type="select" label="Kind of sample" help="What was sequenced.">
            <option value="unset" selected="true">Default: germline, or the published method's</option>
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
        <param argument="--junctions" type="data" format="tabular,tabular.gz" optional="true" label="Junctions" help="Split reads and discordant pairs from the count stage. They find short events and exact ends.">
            <expand macro="only" kinds="junctions" field="Junctions" />
        </param>
        <param argument="--panel" type="data" format="npz" optional="true" label="Panel of normals" help="A file from copystep panel, of controls that were prepared and counted like the sample. Normalize and call need the same one." />
        <expand macro="reference" cached="false" none="true" data="segments" />
        <param argument="--genes" type="data" format="gtf,gtf.gz,gff3,gff3.gz,bed,tabular" optional="true" label="Genes" help="Genes of the same genome build, as GTF, GFF3, refFlat, or BED with names in the fourth column.">
            <expand macro="only" kinds="regions" field="Genes" />
        </param>
        <param argument="--cytobands" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Cytobands" help="Chromosome bands, as in UCSC's cytoBand.txt. They give ideograms and ISCN descriptions.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Cytobands" />
        </param>
        <param argument="--known-regions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" multiple="true" label="Known regions" help="BED files of named regions, such as syndromes or common CNVs, to compare the calls with.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Known regions" />
        </param>
        <param argument="--control-alleles" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Control's allele counts" help="Those of the same person's normal sample, which show the sites that are heterozygous from birth.">
            <expand macro="only" kinds="alleles" field="Control's allele counts" />
        </param>
        <param argument="--pedigree" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Pedigree" help="A PED file of sexes and of who is whose child. Its second column has the samples' names.">
            <expand macro="only" kinds="none" field="Pedigree" />
        </param>
        <param argument="--alleles" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Allele counts" help="Reads of each allele at SNP sites, or the pair's table from FACETS's snp-pileup. They give minor copy numbers and loss of heterozygosity.">
            <expand macro="only" kinds="alleles" field="Allele counts" />
        </param>
        <param argument="--tumor-profile" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Tumor profile" help="The copy number table of the same patient's tumor, to look for that tumor alone in this sample.">
            <expand macro="only" kinds="copy_number" field="Tumor profile" />
        </param>
        <param argument="--microdeletions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="NIPT: more microdeletions" help="A BED file of named regions to test for a fetal deletion, beside the five that are built in.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="NIPT: more microdeletions" />
        </param>
        <conditional name="algorithm">
            <param argument="--method" type="select" label="Calling method" help="The algorithm.">
                <option value="unset" selected="true">Default: posterior, or the published method's</option>
                <option value="posterior">posterior: one model of depth, junctions and alleles, with a calibrated quality</option>
                <option value="prenatal">prenatal: a screen against held-out pregnancies, which takes the place of posterior with --assay nipt</option>
                <option value="cutoff">cutoff: fixed log2 thresholds, with no test of significance</option>
                <option value="bayes-factor">bayes-factor: CONY's Bayes factors, from the posteriors of rjmcmc</option>
                <option value="zscore">zscore: WisecondorX's z-score of each segment against a panel</option>
                <option value="pcc">pcc: CNV-PCC's principal component score</option>
                <option value="lof">lof: CIRCNV's local outlier factor, with an estimate of purity</option>
            </param>
            <when value="unset">
                <param argument="--min-quality" type="float" optional="true" min="0" label="Lowest quality" help="Calls below this Phred quality are filtered. At 10, one call in 10 is false; at 20, one in 100. Default: 7." />
            </when>
            <when value="posterior">
                <param argument="--min-quality" type="float" optional="true" min="0" label="Lowest quality" help="Calls below this Phred quality are filtered. At 10, one call in 10 is false; at 20, one in 100. Default: 7." />
            </when>
            <when value="prenatal" />
            <when value="cutoff">
                <param argument="--cutoff-loss" type="float" optional="true" min="-20" max="0" label="Loss threshold" help="A segment below this log2 ratio is a loss. Default: a third of a copy below normal." />
                <param argument="--cutoff-gain" type="float" optional="true" min="0" max="20" label="Gain threshold" help="A segment above this log2 ratio is a gain. Default: a third of a copy above normal." />
            </when>
            <when value="bayes-factor">
                <param argument="--min-bayes-factor" type="float" optional="true" min="1" label="Lowest Bayes factor" help="The evidence against the normal copy number that a bin needs. Default: 20." />
                <param argument="--bayes-min-length" type="integer" optional="true" min="0" label="Shortest call" help="Shorter calls, in bases, are left out. Default: 1000." />
            </when>
            <when value="zscore">
                <param argument="--min-zscore" type="float" optional="true" min="0" label="Lowest z-score" help="A segment this many standard deviations from the controls is called. Default: 5." />
                <param argument="--beta" type="float" optional="true" min="0.001" max="1" label="Call by ratio" help="Ignore z-scores, and call past this share of half a copy: 1 is half a copy, 0.667 a third." />
            </when>
            <when value="pcc">
                <param argument="--piece-length" type="integer" optional="true" min="100" label="Piece length" help="Long segments are divided into pieces of this many bases, and each piece is judged on its own. Default: 10000." />
                <param argument="--pcc-denoising" type="float" optional="true" min="0" max="10" label="Denoising strength" help="The total-variation penalty, as a share of normal depth. 0 turns it off. Default: 0.04." />
                <param argument="--pcc-min-change" type="float" optional="true" min="0.01" max="1" label="Smallest change of depth" help="As a share of normal depth. Default: 0.25, or 0.1 for a tumor." />
            </when>
            <when value="lof">
                <param argument="--lof-neighbours" type="integer" optional="true" min="2" max="100" label="Neighbours" help="The number of nearest segments with which each is compared. Default: 10." />
                <param argument="--lof-space" type="select" label="Space" help="Where distances between segments are measured.">
                    <option value="unset" selected="true">Default: polar</option>
                    <option value="polar">polar: on a circle, by rank and depth</option>
                    <option value="depth">depth: by depth alone</option>
                </param>
                <param argument="--lof-min-change" type="float" optional="true" min="0.001" max="1" label="Smallest change of depth" help="As a share of normal depth. Default: 0.05." />
            </when>
        </conditional>
        <param argument="--sex" type="select" label="Sex" help="The baseline for X and Y, which is checked against their depth. Default: inferred.">
            <option value="unset" selected="true">Not set</option>
            <option value="female">female: two X</option>
            <option value="male">male: one X and one Y</option>
        </param>
        <param argument="--fetal-fraction" type="float" optional="true" min="0.001" max="0.99" label="NIPT: fetal fraction" help="This one sample's share of fetal DNA, as measured in another way, such as 0.08. Default: estimated." />
        <param argument="--purity" type="float" optional="true" min="0.01" max="1" label="Tumor purity" help="The share of tumor cells, such as 0.6. Default: fitted." />
        <param argument="--ploidy" type="float" optional="true" min="1" max="12" label="Ploidy" help="A tumor's mean copy number (default: fitted), or a germline sample's normal one (default: 2)." />
        <param name="wanted" type="select" multiple="true" optional="true" display="checkboxes" label="Files to write">
            <option value="vcf" selected="true">Calls as VCF</option>
            <option value="seg" selected="true">Segments as SEG</option>
            <option value="bedgraph">Ratios as bedGraph</option>
            <option value="multiqc">MultiQC summary</option>
            <option value="gene_table">Gene table</option>
            <option value="exons" selected="true">Exon table</option>
            <option value="copy_number" selected="true">Copy number table</option>
            <option value="chromosomes" selected="true">Chromosome table</option>
            <option value="wisecondorx_bins">WisecondorX bins</option>
            <option value="wisecondorx_segments">WisecondorX segments</option>
            <option value="wisecondorx_aberrations">WisecondorX aberrations</option>
            <option value="wisecondorx_statistics">WisecondorX statistics</option>
            <option value="summary" selected="true">Summary</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--posteriors" type="data" format="tabular,tabular.gz" optional="true" label="Posteriors" help="The table that the rjmcmc segmenter wrote.">
                <expand macro="only" kinds="posteriors" field="Posteriors" />
            </param>
            <param argument="--seg-without-chr" type="boolean" truevalue="--seg-without-chr" falsevalue="" checked="false" label="SEG without chr" help="Write 1 for chr1 in SEG files, as cBioPortal wants." />
            <param argument="--vcf-version" type="select" label="VCF version" help="The version of the VCF specification to follow.">
                <option value="unset" selected="true">Default: 4.2</option>
                <option value="4.2">4.2: read by every program</option>
                <option value="4.4">4.4: refused by older IGV</option>
            </param>
            <param argument="--sample" type="text" optional="true" label="Sample name" help="Default: the name inside the input, else the stem of its file name.">
                <expand macro="plain_text" />
            </param>
            <expand macro="genome" />
            <param argument="--nipt-trisomy-z" type="float" optional="true" min="1" max="20" label="NIPT: z-score of a trisomy" help="For trisomy 13, 18 and 21. Rarer changes of a whole autosome need one more. Default: 3." />
            <param argument="--nipt-false-call-rate" type="float" optional="true" min="1e-06" max="0.2" label="NIPT: false call rate" help="The share of healthy samples that may get a false call of part of a chromosome. Default: 0.02." />
            <param argument="--nipt-min-fragments" type="integer" optional="true" min="0" label="NIPT: fewest fragments" help="A sample with fewer gets no result. Default: 2000000." />
            <param argument="--nipt-min-fetal-fraction" type="float" optional="true" min="0" max="1" label="NIPT: lowest fetal fraction" help="A sample whose fetal fraction is known and lower gets no result. Default: 0.02." />
            <param argument="--trust-sex" type="boolean" truevalue="--trust-sex" falsevalue="" checked="false" label="Trust the stated sex" help="Keep the stated sex where X and Y fit the other. Only for a sample that you know was not swapped." />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="bed" from_work_dir="out.calls.bed" label="${tool.name} on ${on_string}: Calls" />
        <data name="vcf" format="vcf_bgzip" from_work_dir="out.calls.vcf.gz" label="${tool.name} on ${on_string}: Calls as VCF">
            <filter>wanted and 'vcf' in wanted</filter>
        </data>
        <data name="seg" format="tabular" from_work_dir="out.seg" label="${tool.name} on ${on_string}: Segments as SEG">
            <filter>wanted and 'seg' in wanted</filter>
        </data>
        <data name="bedgraph" format="bedgraph" from_work_dir="out.bedgraph" label="${tool.name} on ${on_string}: Ratios as bedGraph">
            <filter>wanted and 'bedgraph' in wanted</filter>
        </data>
        <data name="multiqc" format="json" from_work_dir="out.copystep_mqc.json" label="${tool.name} on ${on_string}: MultiQC summary">
            <filter>wanted and 'multiqc' in wanted</filter>
        </data>
        <data name="gene_table" format="tabular" from_work_dir="out.genes.tsv" label="${tool.name} on ${on_string}: Gene table">
            <filter>wanted and 'gene_table' in wanted</filter>
        </data>
        <data name="exons" format="tabular" from_work_dir="out.exons.tsv" label="${tool.name} on ${on_string}: Exon table">
            <filter>wanted and 'exons' in wanted</filter>
        </data>
        <data name="copy_number" format="tabular" from_work_dir="out.copy_number.tsv" label="${tool.name} on ${on_string}: Copy number table">
            <filter>wanted and 'copy_number' in wanted</filter>
        </data>
        <data name="chromosomes" format="tabular" from_work_dir="out.chromosomes.tsv" label="${tool.name} on ${on_string}: Chromosome table">
            <filter>wanted and 'chromosomes' in wanted</filter>
        </data>
        <data name="wisecondorx_bins" format="bed" from_work_dir="out.wisecondorx_bins.bed" label="${tool.name} on ${on_string}: WisecondorX bins">
            <filter>wanted and 'wisecondorx_bins' in wanted</filter>
        </data>
        <data name="wisecondorx_segments" format="bed" from_work_dir="out.wisecondorx_segments.bed" label="${tool.name} on ${on_string}: WisecondorX segments">
            <filter>wanted and 'wisecondorx_segments' in wanted</filter>
        </data>
        <data name="wisecondorx_aberrations" format="bed" from_work_dir="out.wisecondorx_aberrations.bed" label="${tool.name} on ${on_string}: WisecondorX aberrations">
            <filter>wanted and 'wisecondorx_aberrations' in wanted</filter>
        </data>
        <data name="wisecondorx_statistics" format="tabular" from_work_dir="out.wisecondorx_statistics.txt" label="${tool.name} on ${on_string}: WisecondorX statistics">
            <filter>wanted and 'wisecondorx_statistics' in wanted</filter>
        </data>
        <data name="summary" format="json" from_work_dir="out.summary.json" label="${tool.name} on ${on_string}: Summary">
            <filter>wanted and 'summary' in wanted</filter>
        </data>
    </xml>
</macros>
