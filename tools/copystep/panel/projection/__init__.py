"""The default panel."""
