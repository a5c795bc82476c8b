"""Data with planted truth, for the demo and the tests."""
