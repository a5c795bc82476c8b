"""CONY's sampler."""
