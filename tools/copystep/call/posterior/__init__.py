"""The default caller."""
