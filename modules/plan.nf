// Turns the parameters into what each step is given, following assets/steps.json.

include { fileParameter } from './parameters'

// What each step is given, whatever the sample. Only parameters that the user set are passed on.
def planFor(given) {
    def table = new groovy.json.JsonSlurper().parseText(projectDir.resolve('assets/steps.json').text)
    def extras = given.also?.tokenize(', ') ?: []
    if (extras - table.extras) {
        error("--also cannot be '${(extras - table.extras).first()}'; choose among ${table.extras.join(', ')}")
    }
    def assay = given.assay ?: table.tumor_recipes.contains(given.recipe) ? 'tumor' : 'germline'
    def recount = table.recounting_recipes.contains(given.recipe)
    def batch = given['panel-from-batch'] as Boolean
    checkTogether(given, assay, batch, recount, methodOf(table.steps.panel, given))
    def steps = table.steps.collectEntries { name, step -> [name, stepPlan(step, given, extras, assay)] }
    def countsOnly = steps.count.outputs.findAll { output -> output.table == 'counts' }
    return steps + [
        panel: steps.panel + [files: steps.panel.files.findAll { name, _paths -> batch || name != 'pedigree' }],
        naming: steps.count + [settings: [:], files: [:], outputs: countsOnly],
        importing: steps.count + [
            files: steps.count.files.findAll { name, _paths -> name != 'snps' },
            outputs: countsOnly,
        ],
        piece: steps.count + [
            flags: steps.count.flags + [piece: '--piece'],
            outputs: [[flag: '--output', table: 'piece', suffix: 'piece']],
        ],
        cohort: steps.cohort + [
            flags: steps.cohort.flags + [link_reports: '--link-reports'],
            settings: steps.cohort.settings + [link_reports: ['nextflow']],
        ],
        pieceBytes: given['piece-gigabytes'] ? given['piece-gigabytes'].toBigDecimal() * 1e9 : null,
        rebin: given['bin-size'] || table.rebinning_recipes.contains(given.recipe),
        recount: recount,
        assay: assay,
        batch: batch,
        fewestInBatch: table.fewest_in_batch,
        plots: !given['no-plots'],
    ]
}

def checkTogether(given, assay, batch, recount, panelMethod) {
    if (batch && given.panel) {
        error('--panel-from-batch and --panel each give the expected depth; give one of them')
    }
    if (batch && assay == 'tumor') {
        error("tumors share their changes, and cannot be each other's controls; give --panel")
    }
    if (batch && panelMethod != 'projection') {
        error('--panel-from-batch needs the default panel method; leave out --recipe and --panel-method')
    }
    if (batch && recount) {
        error("--recipe ${given.recipe} cuts each sample's own bins, so it takes no --panel-from-batch")
    }
    if (given.genotype && assay != 'germline') {
        error('--genotype needs --assay germline')
    }
}

def methodOf(step, given) {
    return given[step.stage + '-method'] ?: step.method_by_recipe[given.recipe ?: '']
}

def stepPlan(step, given, extras, assay) {
    def method = methodOf(step, given)
    def applies = { option -> (!option.methods || option.methods.contains(method)) && (!option.assays || option.assays.contains(assay)) }
    def isFile = { option -> option.role == 'input' || (option.builds && !option.builds.contains(given[option.parameter].toLowerCase())) }
    def valuesOf = { option -> option.many ? given[option.parameter].tokenize(',')*.trim() : [given[option.parameter]] }
    def chosen = step.options.findAll { option ->
        option.role != 'output' && given[option.parameter] && (!option.choices || option.choices.contains(given[option.parameter]))
    }
    def written = step.options.findAll { option ->
        option.role == 'output' && applies.call(option) && (!option.needs || given[option.needs]) && (!option.extra || extras.contains(option.flag.drop(2)))
    }
    return [
        flags: step.options.collectEntries { option -> [option.name, option.flag] },
        inputs: step.options.findAll { option -> option.role in ['main', 'input'] && applies.call(option) }.collect { option -> option.subMap(['name', 'role', 'many']) },
        settings: chosen.findAll { option -> !isFile.call(option) }.collectEntries { option -> [option.name, valuesOf.call(option)] },
        files: chosen.findAll(isFile).collectEntries { option -> [option.name, valuesOf.call(option).collect { text -> fileParameter(option.parameter, text) }] },
        outputs: written.collect { option -> [flag: option.flag, table: option.table, suffix: option.suffix.replaceFirst('png$', given['figure-format'] ?: 'png')] },
    ]
}
