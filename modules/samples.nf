// A sample travels as a map: its id, its own settings, and its tables by name. This takes it into a module and out again.
// It includes nothing: the strict parser refuses that in a module that several others include.

// A module's first input. conf/modules.config hands meta.args to the command.
def inputOf(step, sample) {
    def asked = step.asked.collectEntries { name, suffix -> [name, "${sample.id}.${suffix}"] }
    def settings = step.settings + sample.settings.subMap(step.settings.keySet()) + asked
    def files = step.tables.collect { name -> sample.tables[name] ?: step.files[name] ?: [] }
    return [[id: sample.id, args: argumentsOf(settings)]] + files
}

def argumentsOf(settings) {
    def words = settings.collectMany { name, values ->
        (values instanceof List ? values : [values]).findAll().collect { value ->
            '--' + name.replace('_', '-') + (value == true ? '' : "='" + value.toString().replace("'", "'\\''") + "'")
        }
    }
    return words.join(' ')
}

// The samples whose task succeeded, each with the tables that it wrote.
// The outputs come by name, as `of: CALL.out`, since Nextflow would spread them into many arguments.
def withOutputs(named, samples, step) {
    return step.outputs.inject(samples) { joined, name ->
        joined
            .map { sample -> [sample.id, sample] }
            .join(named.of.getProperty(name).map { meta, table -> [meta.id, table] }, by: 0)
            .map { _id, sample, table -> holding(sample, [(name): table]) }
    }
}

def holding(sample, tables) {
    return sample + [tables: sample.tables + tables]
}

def study(id, tables) {
    return [id: id, settings: [:], tables: tables]
}

// Many samples as one, whose tables are lists. Sorted, so that results and -resume do not depend on timing.
def batchOf(id, samples) {
    def sorted = samples.toSorted { sample -> sample.id }
    def names = sorted.collectMany { sample -> sample.tables.keySet().toList() }.toSet()
    def ofSex = { sex -> sorted.findAll { sample -> sample.statedSex == sex }*.id }
    return [
        id: id,
        settings: [samples: sorted*.id, females: ofSex.call('female'), males: ofSex.call('male')],
        tables: names.collectEntries { name -> [name, sorted.findResults { sample -> sample.tables[name] }] },
    ]
}

// The channel's samples as one batch, if there are enough.
def together(samples, id, fewest) {
    return samples.collect(flat: false).flatMap { all -> all.size() >= fewest ? [batchOf(id, all)] : [] }
}
