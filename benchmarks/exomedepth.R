# ExomeDepth with its defaults on a table of chrom, start, end and each sample's reads, for exome_batch.py.
# Each sample's references are chosen among all the others. Usage: Rscript exomedepth.R READS CALLS
suppressPackageStartupMessages(library(ExomeDepth))

files <- commandArgs(trailingOnly = TRUE)
targets <- read.delim(files[1], check.names = FALSE, colClasses = c(chrom = "character"))
reads <- as.matrix(targets[, -(1:3)])

calls_of <- function(sample) {
  others <- reads[, colnames(reads) != sample]
  chosen <- select.reference.set(reads[, sample], others, bin.length = (targets$end - targets$start) / 1000)
  reference <- rowSums(others[, chosen$reference.choice, drop = FALSE])
  model <- new("ExomeDepth", test = reads[, sample], reference = reference)
  found <- CallCNVs(
    model,
    chromosome = targets$chrom, start = targets$start, end = targets$end, name = rownames(targets)
  )@CNV.calls
  if (nrow(found)) cbind(sample, found)
}

write.table(do.call(rbind, lapply(colnames(reads), calls_of)), files[2], sep = "\t", row.names = FALSE)
