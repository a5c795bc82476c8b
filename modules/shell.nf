// Writes a job as shell words.

def quoted(words) {
    return words.collect { word -> word ==~ /[\w.,:=\/+-]+/ ? word : "'" + word.replace("'", "'\\''") + "'" }.join(' ')
}

// The arguments, once the files have their places in the task's folder.
def argumentsOf(job, main, reference, others) {
    def words = main.take(1).collect { path -> path.toString() }
    words += others.withIndex().collect { path, at -> job.prefixes[at] + path.toString() }
    words += reference.take(1).collect { path -> '--reference=' + path.toString() }
    return quoted(words + job.words + job.outputs.collect { flag, name -> flag + '=' + name })
}

def emptyOutputs(job) {
    return job.outputs.values().collect { name -> (name.endsWith('.gz') ? 'gzip < /dev/null > ' : 'touch ') + quoted([name]) }.join('; ')
}
