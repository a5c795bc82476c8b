"""The ways to correct GC bias."""
