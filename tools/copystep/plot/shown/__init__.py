"""What figures and reports show, of one sample or of many."""
