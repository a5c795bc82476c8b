// conf/failures.config gives each failure's reason, unless a site's errorStrategy replaces it. This holds either way.
def reportFailures(run) {
    def count = run.stats.ignoredCount
    if (count) {
        log.error("${count} ${count == 1 ? 'task' : 'tasks'} failed. For the folders with all the messages: nextflow log ${run.runName} -filter 'status == \"FAILED\"' -fields name,workdir")
    }
}
