"""Ratios to segments."""
