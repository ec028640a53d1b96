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
from numba import types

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
        return _compiled(function, cache=bool(CACHE), nogil=True)
    finally:
        numba.config.CACHE_DIR = usual


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compiled(function, no_cpython_wrapper=True)


def inline(function: Function) -> Function:
    """Compile a small function into each kernel that calls it."""
    return _compiled(function, no_cpython_wrapper=True, forceinline=True)


def _compiled(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    template_for = dispatcher.get_call_template
    # Left alone, Numba compiles a function anew for each constant or integer width passed to it.
    dispatcher.get_call_template = lambda args, keywords: template_for(
        tuple(map(_widened, args)), keywords
    )
    return cast(Function, dispatcher)


def _widened(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else kind
