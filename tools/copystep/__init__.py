"""Find copy number variants from sequencing read depth."""

__version__ = "0.1.0"
