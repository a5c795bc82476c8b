"""The shifting level models."""
