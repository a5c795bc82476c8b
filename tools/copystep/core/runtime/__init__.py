"""The process: compiled kernels, threads, signals, scratch folders, the log and limits."""
