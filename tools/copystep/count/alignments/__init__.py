"""BAM, CRAM and SAM as batches of decoded records."""
