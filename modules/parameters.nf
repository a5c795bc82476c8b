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
def checkedParameters(parameters) {
    def schema = schemaProperties()
    def names = schema.keySet().collectEntries { name -> [camelCase(name), name] }
    def given = [:]
    parameters.each { key, value ->
        def name = names[key]
        if (!name) {
            error("--${key} is not a parameter; ${names[camelCase(key)] ? 'write --' + names[camelCase(key)] : 'see --help-all'}")
        }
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
