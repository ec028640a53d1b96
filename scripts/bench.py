"""Measures speed, distance and memory. docs/benchmarks.md has the commands and the figures."""

import sys

from _launch import ensure_installed

if __name__ == "__main__":
    ensure_installed()
    from twinsudoku.bench import main

    sys.exit(main())
