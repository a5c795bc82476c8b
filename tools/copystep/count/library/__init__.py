"""What kind of library the reads show."""
