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
    checkTogether(given, assay, batch, recount, methodOf('panel', table, given))
    def files = filesOf(table, given)
    def run = [given: given, files: files, extras: extras, assay: assay]
    def steps = table.steps.keySet().collectEntries { name -> [name, stepPlan(name, table, run)] }
    return steps + [
        panel: stepPlan('panel', table, run + [files: files.findAll { name, _path -> batch || name != 'pedigree' }]),
        importing: steps['import'],
        naming: stepPlan('import', table, run + [given: [:], files: [:]]),
        cohort: steps.cohort + [settings: steps.cohort.settings + [link_reports: 'nextflow']],
        files: files,
        reference: [[:], files.reference ?: [], files.reference ? indexesOf(files.reference) : []],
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

def methodOf(step, table, given) {
    return given[step + '-method'] ?: table.steps[step].methods[given.recipe ?: '']
}

// The parameters that name files, by the names of the modules' inputs. --genome may name a build instead.
def filesOf(table, given) {
    def inputs = table.steps.values().collectMany { step -> step.tables + step.files } + ['composition']
    def named = given.findAll { name, text -> name.replace('-', '_') in inputs && !(name == 'genome' && text.toLowerCase() in table.builds) }
    return named.collectEntries { name, text ->
        def input = name.replace('-', '_')
        [input, input in table.lists ? text.tokenize(',').collect { part -> fileParameter(name, part.trim()) } : fileParameter(name, text)]
    }
}

def indexesOf(fasta) {
    return ['.fai', '.gzi'].collect { end -> fasta.resolveSibling(fasta.name + end) }.findAll { path -> path.exists() }
}

def stepPlan(name, table, run) {
    def step = table.steps[name]
    def method = methodOf(name, table, run.given)
    def valueOf = { setting ->
        def text = run.given[setting == 'method' ? name + '-method' : setting.replace('_', '-')]
        def suits = !run.files[setting] && (!step.choices[setting] || text in step.choices[setting])
        !suits ? null : setting in table.lists ? text?.tokenize(',')*.trim() : text
    }
    def written = step.outputs.findAll { output, rule ->
        (!rule.needs || run.files[rule.needs]) && (!rule.methods || method in rule.methods) && (!rule.assays || run.assay in rule.assays) && (!rule.extra || output.replace('_', '-') in run.extras)
    }
    return [
        method: method,
        // The names of the files in the module's first input, and the parameters that stand in where a sample has none.
        tables: step.tables,
        files: run.files.subMap(step.tables),
        // The module's last input.
        shared: [[:]] + step.files.collect { input -> run.files[input] ?: [] },
        settings: step.settings.collectEntries { setting -> [setting, valueOf.call(setting)] },
        outputs: written.keySet().toList(),
        // Outputs that the module writes only if its arguments name them.
        asked: written.findAll { _output, rule -> rule.suffix }.collectEntries { output, rule -> [output, rule.suffix] },
    ]
}
