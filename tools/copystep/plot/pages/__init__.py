"""A report as a web page: its templates and scripts, and the data that they show."""
