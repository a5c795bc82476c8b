"""The default segmenter."""
