"""Writes the parts of Galaxy, Nextflow and the manual that follow from the stages' options."""
