"""`python -m hwamei`."""

import sys

from hwamei.cli import main

if __name__ == "__main__":
    sys.exit(main())
