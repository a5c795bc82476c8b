<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@IMAGE@">call</token>
    <token name="@COMMAND@">
#set $files = [('', $ratios), ('--pedigree=', $pedigree), ('--genes=', $genes), ('--cytobands=', $cytobands), ('--known-regions=', $known_regions), ('--calls=', $calls), ('--genotype=', $genotype)]
#set $reference_flag = '--reference='
@ADD_REFERENCE@
@ADD_GENOME@
@LINK_FILES@
copystep-genotype @FILE_ARGUMENTS@
@CACHED_REFERENCE@
#if str($advanced.vcf_version) not in ['unset']
    --vcf-version='$advanced.vcf_version'
#end if
#if str($advanced.samples) not in ['', 'None']
    #for $word in str($advanced.samples).split(',')
--samples='${word.strip()}'
#end for
#end if
@GENOME@
--output=out.genotypes.vcf.gz
#if $pedigree
    --family-table=out.families.tsv
#end if
--threads="\${GALAXY_SLOTS:-1}"
</token>
    <xml name="fields">
        <param name="ratios" type="data" format="tabular,tabular.gz,tsv,csv,txt" multiple="true" label="Ratios" help="The ratios of each sample.">
            <expand macro="only" kinds="ratios" field="Ratios" />
        </param>
        <param argument="--calls" type="data" format="vcf_bgzip,vcf,bed" optional="true" multiple="true" label="Calls" help="The calls of each sample, matched by the sample name inside. The VCF is best, since the BED lacks the sites at which a panel's controls vary too.">
            <expand macro="only" kinds="calls" field="Calls" />
        </param>
        <expand macro="reference" cached="false" none="true" data="ratios" />
        <param argument="--pedigree" type="data" format="tabular,tabular.gz,tsv,csv,txt" optional="true" label="Pedigree" help="A PED file of sexes and of who is whose child. Its second column has the samples' names.">
            <expand macro="only" kinds="none" field="Pedigree" />
        </param>
        <param argument="--genes" type="data" format="gtf,gtf.gz,gff3,gff3.gz,bed,tabular" optional="true" label="Genes" help="Genes of the same genome build, as GTF, GFF3, refFlat, or BED with names in the fourth column.">
            <expand macro="only" kinds="regions" field="Genes" />
        </param>
        <param argument="--cytobands" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Cytobands" help="Chromosome bands, as in UCSC's cytoBand.txt. They give ideograms and ISCN descriptions.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Cytobands" />
        </param>
        <param argument="--known-regions" type="data" format="bed,picard_interval_list,tabular,tabular.gz,tsv,csv,txt" optional="true" multiple="true" label="Known regions" help="BED files of named regions, such as syndromes or common CNVs, to compare the calls with.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Known regions" />
        </param>
        <param argument="--genotype" type="data" format="bed,vcf,vcf_bgzip,tabular,tabular.gz,tsv,csv,txt" optional="true" label="Sites to genotype" help="Give every sample's copy number at these sites, as BED or VCF. Default: at the batch's calls.">
            <expand macro="only" kinds="regions calls segments counts ratios" field="Sites to genotype" />
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--vcf-version" type="select" label="VCF version" help="The version of the VCF specification to follow.">
                <option value="unset" selected="true">Default: 4.2</option>
                <option value="4.2">4.2: read by every program</option>
                <option value="4.4">4.4: refused by older IGV</option>
            </param>
            <param argument="--samples" type="text" optional="true" label="Sample names" help="One for each file of ratios, in their order. Default: those inside. Separate several with commas.">
                <expand macro="plain_text" />
            </param>
            <expand macro="genome" />
        </section>
    </xml>
    <xml name="results">
        <data name="output" format="vcf_bgzip" from_work_dir="out.genotypes.vcf.gz" label="${tool.name} on ${on_string}: Genotypes" />
        <data name="family_table" format="tabular" from_work_dir="out.families.tsv" label="${tool.name} on ${on_string}: Family table">
            <filter>pedigree</filter>
        </data>
    </xml>
</macros>
