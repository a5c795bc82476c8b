"""Segments to calls."""
