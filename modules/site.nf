// Gives effect to the parameters that say where tasks run, or stops the run if one can have none.

// A process reads its settings when it is called. Set here, these follow every configuration file, and erase nothing when absent.
def applySiteParameters(given, config) {
    def faults = unheeded(given, config)
    if (faults) {
        error(faults.join('\n'))
    }
    if (given.queue) {
        config.process.queue = given.queue
    }
    def limits = ['cpus', 'memory', 'time', 'disk'].collectEntries { name -> [name, given['max-' + name]] }.findAll { _name, limit -> limit }
    if (limits) {
        def ofSite = config.process.resourceLimits
        config.process.resourceLimits = (ofSite instanceof Map ? ofSite : [:]) + limits
    }
}

// Nextflow acts on these settings before the pipeline starts, and reads our profiles before any file given with -c.
def unheeded(given, config) {
    def settingsOf = [
        'cloud-region': ['aws.region', 'google.location', 'azure.batch.location'],
        'cloud-project': ['google.project'],
        'aws-cli': ['aws.batch.cliPath'],
        spot: ['google.batch.spot'],
    ]
    def faults = settingsOf
        .findAll { name, settings -> given[name] && !settings.any { setting -> "${config.navigate(setting)}" == "${given[name]}" } }
        .collect { name, settings -> remedy(name, "with its cloud's profile", "set ${settings.join(' or ')}") }
    if (given.queue && config.navigate('azure.batch.autoPoolMode')) {
        faults += [remedy('queue', 'with -profile azurebatch', 'set azure.batch.autoPoolMode, allowPoolCreation and deletePoolsOnCompletion to false')]
    }
    if (config.trace.enabled && config.trace.file.toString() == 'results/pipeline_info/trace.tsv' && file(given.outdir, glob: false) != file('results')) {
        faults += [remedy('outdir', 'to move the trace too', 'add trace.file = "${params.outdir}/pipeline_info/trace.tsv"')]
    }
    return faults
}

def remedy(name, proviso, inFile) {
    return "--${name} cannot take effect: give it on the command line or in -params-file, ${proviso}; in a configuration file, ${inFile}"
}
