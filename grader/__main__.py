"""`python -m grader` is the `eigengrade` command."""

import sys

from grader.cli import main

if __name__ == "__main__":
    sys.exit(main())
