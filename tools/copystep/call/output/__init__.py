"""The forms in which results are handed on."""
