// A failed sample does not stop the others, so Nextflow prints no reason. This prints each one at the end.
def reportFailures(run, records) {
    def trace = file("${records}/trace.tsv")
    if (run.stats.ignoredCount == 0 || !trace.exists()) {
        return null
    }
    def lastAttempts = trace.splitCsv(header: true, sep: '\t').collectEntries { attempt -> [attempt.name, attempt] }
    lastAttempts.values().findAll { attempt -> attempt.status == 'FAILED' }.each { attempt ->
        def messages = file("${attempt.workdir}/.command.log")
        def lines = messages.exists() ? messages.readLines().findAll { line -> line.trim() } : []
        log.error("${attempt.name} failed with status ${attempt.exit}: ${lines ? lines.last() : attempt.workdir}")
    }
}
