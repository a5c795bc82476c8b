"""Where reads are counted, and by which rules."""
