"""The hardware and the versions that a time was measured with."""

import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from twinsudoku.core.settings import available_cores


@cache
def describe_machine() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in ("twinsudoku", "ortools", "numba", "numpy"):
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    hardware = {"cpu": _processor(), "cores": available_cores(), "system": platform.platform()}
    return {"versions": versions, "hardware": hardware}


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
