"""Measures speed, distance and memory. docs/benchmarks.md has the commands and the figures."""

import sys
from pathlib import Path

from _launch import ensure_installed

if __name__ == "__main__":
    ensure_installed()
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from benchmarks import main

    sys.exit(main())
