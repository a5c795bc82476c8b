"""The prenatal screen."""
