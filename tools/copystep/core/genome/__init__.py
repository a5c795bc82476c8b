"""Contigs, builds, and places along them."""
