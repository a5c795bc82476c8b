"""The stages chained on one machine."""
