"""Genes, bands and known regions."""
