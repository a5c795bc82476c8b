import sys

from copystep.cli import main

sys.exit(main())
