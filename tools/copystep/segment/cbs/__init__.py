"""Circular binary segmentation."""
