"""Lets the scripts run from a clone without first activating its virtual environment."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def ensure_installed() -> None:
    if find_spec("twinsudoku"):
        return
    environment = Path(__file__).resolve().parents[1] / ".venv"
    python = environment / "bin" / "python"
    if not python.exists() or Path(sys.prefix).resolve() == environment.resolve():
        sys.exit("twinsudoku is not installed: run `make setup` or `pip install .` first")
    os.execv(python, [str(python), *sys.argv])


def launch(command: str) -> None:
    ensure_installed()
    from twinsudoku.cli import main

    sys.exit(main([command, *sys.argv[1:]]))
