"""Alignments, or another tool's counts, to the counts, junctions and alleles tables."""
