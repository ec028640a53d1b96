"""How kernels are compiled and cached.

Kernels never allocate, recurse or run without a work budget: Numba's reference counting is slow,
its cache mishandles recursion, and Ctrl-C waits for a kernel to return.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""One item of a structured array. A kernel reaches all its fields through a single pointer."""

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> Path | None:
    """Return a writable folder named after the kernels' source.

    Numba's own check misses a change in a file that a kernel calls into, and its default folder,
    beside the source, may be read-only.
    """
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    for root in (numba.config.CACHE_DIR, os.environ.get("XDG_CACHE_HOME"), "~/.cache"):
        if root and (folder := _writable(Path(root, "twinsudoku", digest.hexdigest()[:16]))):
            return folder
    return _writable(Path(__file__).parent / "__pycache__" / digest.hexdigest()[:16])


def _writable(folder: Path) -> Path | None:
    try:
        folder = folder.expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # the latter if there is no home folder
        return None
    return folder


CACHE = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE or "")
    try:
        return cast(Function, numba.njit(cache=bool(CACHE), nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Compile a small function into each kernel that calls it."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    return cast(Function, compiled)
