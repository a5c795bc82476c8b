"""Figures and the report."""

import logging

# With no writable home, matplotlib logs advice as it loads, and then works as usual.
logging.getLogger("matplotlib").setLevel(logging.ERROR)
