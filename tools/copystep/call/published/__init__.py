"""The papers' callers, and plain cutoffs."""
