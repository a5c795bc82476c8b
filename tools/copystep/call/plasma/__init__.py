"""Tumor DNA too faint for any one segment to show."""
