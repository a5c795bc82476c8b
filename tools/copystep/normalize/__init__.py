"""Counts to ratios."""
