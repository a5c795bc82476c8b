// Checks parameters against nextflow_schema.json and prints help from it, so that no plugin is needed.

def schemaGroups() {
    return new groovy.json.JsonSlurper().parseText(projectDir.resolve('nextflow_schema.json').text)['$defs']
}

def schemaProperties() {
    return schemaGroups().values().collectEntries { group -> group['properties'] }
}

// Nextflow turns --bin-size into binSize.
def camelCase(name) {
    return name.tokenize('-_').withIndex().collect { word, at -> at ? word.capitalize() : word }.join()
}

// The parameters that have a value, by their names in the schema, as text or true.
def checkedParameters(parameters, config) {
    def schema = schemaProperties()
    def names = schema.keySet().collectEntries { name -> [camelCase(name), name] }
    checkForeign(parameters.findAll { key, _value -> !names[key] }, schema.keySet(), config)
    def given = [:]
    parameters.findAll { key, _value -> names[key] }.each { key, value ->
        def name = names[key]
        def text = value instanceof List ? value.join(',') : value == null ? '' : value.toString()
        def fault = text ? faultOf(schema[name], text) : null
        if (fault) {
            error("--${name} ${fault}")
        }
        if (schema[name].type == 'boolean' ? text.equalsIgnoreCase('true') : text) {
            given[name] = schema[name].type == 'boolean' ? true : text
        }
    }
    return given
}

// A site's configuration may have parameters of its own. One that was typed, or is nearly one of ours, is a mistake.
def checkForeign(foreign, names, config) {
    def lists = [config.navigate('validation.ignoreParams'), foreign.schema_ignore_params, foreign.validationSchemaIgnoreParams]
    def declared = lists.flatten().findAll().collectMany { text -> text.toString().tokenize(', ') }
    def typed = foreign.typedParameters
    def usual = /typedParameters|config_profile_\w+|igenomes\w+|max_(cpus|memory|time)|awscli|schema_ignore_params|validationSchemaIgnoreParams/
    def unknown = foreign.keySet().findAll { key -> !declared.contains(key) && (typed.contains(key) || !(key ==~ usual)) }
    def faults = unknown.findResults { key ->
        def meant = nearest(key, names)
        if (typed.contains(key)) {
            return "--${key} is not a parameter; ${meant ? 'write --' + meant : 'see --help-all'}"
        }
        return meant ? "params.${key} is not a parameter; write params.${camelCase(meant)} or, if it is your site's, list it in params.schema_ignore_params" : null
    }
    if (faults) {
        error(faults.join('\n'))
    }
    if (unknown) {
        log.warn("copystep does not use these parameters of the configuration: ${unknown.join(', ')}")
    }
}

// The name that a key differs from only in case, separators and one slip, or null.
def nearest(key, names) {
    def plain = { text -> text.toLowerCase().replaceAll(/[-_]/, '') }
    // Two words are a slip apart if they are the same once each has lost at most one letter.
    def shortened = { word -> [word] + (0..<word.size()).collect { at -> word.take(at) + word.drop(at + 1) } }
    def slips = shortened.call(plain.call(key))
    return names.find { name -> plain.call(name) == plain.call(key) } ?: names.find { name -> slips.intersect(shortened.call(plain.call(name))) }
}

// Why a value is not allowed, or null.
def faultOf(rules, text) {
    def isNumber = rules.type in ['integer', 'number']
    def allowed = rules.type == 'boolean' ? ['true', 'false'] : rules['enum']
    if (allowed && !allowed.contains(rules.type == 'boolean' ? text.toLowerCase() : text)) {
        return "cannot be '${text}'; choose one of ${allowed.join(', ')}"
    }
    if (rules.type != 'boolean' && text == 'true') {
        return 'needs a value'
    }
    if (rules.pattern && !(text ==~ rules.pattern)) {
        return "cannot be '${text}'; write it like ${rules.examples.first()}"
    }
    if (isNumber && !(rules.type == 'integer' ? text.isBigInteger() : text.isBigDecimal())) {
        return "must be a ${rules.type == 'integer' ? 'whole ' : ''}number, not '${text}'"
    }
    if (isNumber && rules.minimum != null && text.toBigDecimal() < rules.minimum) {
        return "must be at least ${rules.minimum}, not ${text}"
    }
    if (isNumber && rules.maximum != null && text.toBigDecimal() > rules.maximum) {
        return "must be at most ${rules.maximum}, not ${text}"
    }
    return null
}

def located(text, folder) {
    return text ==~ /(\/|\w+:\/\/).*/ ? file(text, glob: false) : folder.resolve(text).normalize()
}

// Why a file cannot be given to a task, or null. Nextflow writes paths into shell scripts and escapes only some characters.
def faultOfFile(path) {
    if (!path.exists() || path.isDirectory()) {
        return "${path.toUriString()} is not a file"
    }
    if (!(path.toString() ==~ /[\p{L}\p{N} _.,:+=@%\/-]+/)) {
        return "the path ${path.toUriString()} cannot be staged; use only letters, digits, spaces and _ . , + = @ % -"
    }
    return null
}

def fileParameter(name, text) {
    def path = located(text, launchDir)
    def fault = faultOfFile(path)
    if (fault) {
        error("--${name}: ${fault}")
    }
    return path
}

def helpText(advanced) {
    def groups = schemaGroups().findAll { name, _group -> advanced || name != 'advanced' }.values().collect { group ->
        def entries = group['properties'].collect { name, rules ->
            def value = rules['enum']?.join('|') ?: rules.format ? 'PATH' : [integer: 'N', number: 'X', string: 'TEXT'][rules.type]
            def sentences = [rules.description, rules.help_text, rules['default'] ? "Default: ${rules['default']}." : null]
            def lines = sentences.findAll().join(' ').findAll(/\S.{0,92}(?=\s|$)/)
            (["  --${name} ${value ?: ''}"] + lines).join('\n        ')
        }
        (["${group.title}:"] + entries).join('\n')
    }
    return (['Usage: nextflow run main.nf -profile ENGINE[,EXECUTOR] --input SHEET.csv [parameters]'] + groups).join('\n\n')
}
