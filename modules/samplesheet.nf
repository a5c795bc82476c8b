// Reads the samplesheet as people and spreadsheets save it, and refuses a bad one with every faulty row.

include { faultOf ; faultOfFile ; fileParameter ; located ; schemaProperties } from './parameters'

def startingColumns() {
    return ['alignments', 'counts', 'ratios']
}

// Files that go with the one that a sample starts from.
def sideColumns() {
    return ['index', 'tumor_profile']
}

// Columns that override the parameter of the same name for one sample.
def settingColumns() {
    return ['sex', 'purity', 'ploidy']
}

def sheetRules() {
    return new groovy.json.JsonSlurper().parseText(projectDir.resolve('assets/schema_input.json').text).items['properties']
}

// Text pasted from a page or a mail brings spaces that do not break.
def trimmed(cell) {
    return cell.replace('\u00A0', ' ').replace('\u200B', '').trim()
}

def cellsOf(line, separator) {
    def cells = line.split(separator + '(?=(?:[^"]*"[^"]*")*[^"]*$)', -1).collect { cell -> trimmed(cell) }
    return cells.collect { cell -> cell ==~ /".*"/ ? cell.substring(1, cell.size() - 1).replace('""', '"') : cell }.collect { cell -> trimmed(cell) }
}

// A spreadsheet's error, such as #REF!, is no comment.
def isComment(line) {
    return line.startsWith('#') && !(line ==~ /#(N\/A|[A-Z\/0]+[!?]).*/)
}

// Each row's cells by column, with its line number.
def rowsOf(sheet) {
    def lines = sheet.getText('UTF-8').replace('\uFEFF', '').readLines()
    def separators = [',', ';', '\t']
    def known = sheetRules().keySet()
    def namesIn = { line, separator -> cellsOf(line.toLowerCase().replaceFirst('^#', ''), separator) }
    def isHeader = { names -> names.contains('sample') && names.intersect(startingColumns()) }
    def top = lines.findIndexOf { line -> separators.any { separator -> isHeader.call(namesIn.call(line, separator)) } }
    if (top < 0) {
        error("${sheet}: no line names the columns sample and one of ${startingColumns().join(', ')}; add such a header, and save as CSV UTF-8")
    }
    def separator = separators.find { candidate -> isHeader.call(namesIn.call(lines[top], candidate)) }
    def columns = namesIn.call(lines[top], separator)
    def stray = columns.find { column -> column && (!known.contains(column) || columns.count(column) > 1) }
    if (stray) {
        error("${sheet}: the column '${stray}' is unknown or repeated; the columns are ${known.join(', ')}")
    }
    def rows = lines.withIndex().drop(top + 1).findAll { line, _index -> !isComment(line) }.collect { line, index ->
        def filled = cellsOf(line, separator).withIndex().findAll { cell, _at -> cell }
        [line: index + 1, cells: filled.collectEntries { cell, at -> [columns[at] ?: 'unnamed', cell] }]
    }
    // R writes NA in an empty cell, which is a name only if a sample has it.
    def names = rows.collect { row -> row.cells.sample }
    def isFilled = { column, text -> !(text.toUpperCase() in ['NA', 'N/A']) || (column in ['sample', 'control'] && text in names) }
    return rows.collect { row -> row + [cells: row.cells.findAll(isFilled)] }.findAll { row -> row.cells }
}

def settingsOf(cells) {
    def spellings = [f: 'female', xx: 'female', m: 'male', xy: 'male']
    def stated = cells.subMap(settingColumns()).findAll { _column, text -> text.toLowerCase() != 'unknown' }
    return stated.collectEntries { column, text -> [column, spellings[text.toLowerCase()] ?: text.toLowerCase()] }
}

def faultsOf(row, context) {
    def cells = row.cells
    def control = context.byName[cells.control]?.first()
    def first = context.byLowerName[cells.sample?.toLowerCase()].first()
    def faults = []
    if (!(cells.sample ==~ context.rules.sample.pattern) || !cells.sample) {
        faults << "the sample name '${cells.sample ?: ''}' cannot be used; start with a letter or digit, then use only those and _ . -"
    }
    else if (first.line != row.line) {
        faults << "the sample ${cells.sample} is already in row ${first.line}; give each sample one row"
    }
    if (cells.unnamed) {
        faults << "'${cells.unnamed}' is in a column with no name"
    }
    if (cells.subMap(startingColumns()).size() != 1) {
        faults << "fill in exactly one of ${startingColumns().join(', ')}"
    }
    if (cells.index && !(cells.alignments && cells.index ==~ /.*\.(bai|csi|crai)/)) {
        faults << 'an index belongs to alignments, and ends in .bai, .csi or .crai'
    }
    if (cells.role && !(cells.role.toLowerCase() in context.rules.role['enum'])) {
        faults << "the role cannot be '${cells.role}'; choose case or control"
    }
    if (cells.control && (!control || control.line == row.line)) {
        faults << "the control '${cells.control}' must be the sample name of another row"
    }
    if (cells.ratios && (cells.control || roleOf(cells, context) == 'control' || context.controls.contains(cells.sample))) {
        faults << 'ratios can neither have nor be a control; give alignments or counts'
    }
    if (cells.control && roleOf(cells, context) in ['control', 'matched']) {
        faults << 'a control cannot have a control; to call this sample too, set its role to case'
    }
    if (roleOf(cells, context) == 'control' && context.readyPanel) {
        faults << 'controls would build a panel, but --panel gives one; leave out one or the other'
    }
    if (context.recount && (cells.control || roleOf(cells, context) == 'control')) {
        faults << "this recipe cuts each sample's own bins, so it takes no control"
    }
    faults += cells.subMap(startingColumns() + sideColumns()).collect { _column, text -> faultOfFile(located(text, context.folder)) }
    faults += settingsOf(cells).collect { column, text ->
        def fault = faultOf(context.schema[column], text)
        fault ? "${column} ${fault}" : null
    }
    return faults.findAll().collect { fault -> "row ${row.line}: ${fault}" }
}

// A case is called and a control joins the panel. A row with no role that another names as its control is only counted.
def roleOf(cells, context) {
    return cells.role?.toLowerCase() ?: context.controls.contains(cells.sample) ? 'matched' : 'case'
}

// As in `copystep run`, our own counts go straight to normalize, and the count stage imports any others.
def needsImport(counts, plan) {
    try {
        def zipped = counts.withInputStream { stream -> stream.read() == 0x1f }
        def start = counts.withInputStream { stream -> (zipped ? new java.util.zip.GZIPInputStream(stream) : stream).readNBytes(20) }
        return plan.rebin || !new String(start, 'UTF-8').contains('##kind=counts')
    }
    catch (_damage) {
        // Its own task then names the damage, and the other samples go on.
        return true
    }
}

def readSamplesheet(given, plan) {
    if (!given.input) {
        error('--input is missing; give a samplesheet, or see --help')
    }
    def sheet = fileParameter('input', given.input)
    def rows = rowsOf(sheet)
    def context = [
        folder: sheet.parent,
        recount: plan.recount,
        readyPanel: given.panel,
        schema: schemaProperties(),
        rules: sheetRules(),
        byName: rows.findAll { row -> row.cells.sample }.groupBy { row -> row.cells.sample },
        byLowerName: rows.groupBy { row -> row.cells.sample?.toLowerCase() },
        controls: rows.findResults { row -> row.cells.control }.toSet(),
    ]
    def faults = rows ? rows.collectMany { row -> faultsOf(row, context) } : ['it lists no samples']
    if (faults) {
        error((["${sheet} cannot be used:"] + faults).join('\n  '))
    }
    return rows.collect { row ->
        def tables = row.cells.subMap(startingColumns() + sideColumns()).collectEntries { column, text -> [column, located(text, sheet.parent)] }
        def imported = tables.counts && needsImport(tables.counts, plan)
        [
            id: row.cells.sample,
            role: roleOf(row.cells, context),
            control: row.cells.control,
            settings: settingsOf(row.cells) + [sample: row.cells.sample],
            counting: imported ? 'importing' : 'count',
            tables: imported ? [alignments: tables.counts] + tables.subMap(['tumor_profile']) : tables,
        ]
    }
}
