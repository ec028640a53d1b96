"""Compiled kernels on disk.

Numba's own cache misses a change in a file that a kernel calls into, runs damaged machine code,
and fails the call when a write fails. Here a kernel is one file that starts with its checksum.
"""

import hashlib
import os
import pickle
import sys
import tempfile
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

_CHECKSUM_BYTES = hashlib.sha256().digest_size

failed_writes: list[str] = []
"""The file and the cause of each, until somebody tells the user."""


class KernelCache(NullCache):  # type: ignore[misc]
    """Takes the place of a dispatcher's cache. A file that fails its checksum is a miss."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._name, self._folder = function.__name__, folder
        self._source = Path(function.__code__.co_filename)
        # A new install may have changed a constant that the kernels import.
        self._installed = self._source.stat().st_mtime_ns

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own cache would first load its whole compiler, for a runtime that we never call.
        code = self.stored(signature, context)
        return CompileResult._rebuild(context, *pickle.loads(code)) if code else None

    def stored(self, signature: Any, context: Any) -> bytes | None:
        path = self._path(signature, context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return code if checksum == self._checksum(path, code) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        path, code = self._path(signature, compiled.codegen), dumps(compiled._reduce())
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            draft.write_bytes(self._checksum(path, code) + code)
            draft.replace(path)
        except OSError as error:
            failed_writes.append(f"{path}: {error.strerror}")
        finally:
            with suppress(OSError):
                draft.unlink()

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = self._source, signature, codegen.magic_tuple(), numba.__version__, sys.version
        digest = hashlib.sha256(ascii(key).encode()).hexdigest()
        return self._folder / f"{self._name}-{digest[:16]}.nbc"

    def _checksum(self, path: Path, code: bytes) -> bytes:
        return hashlib.sha256(f"{path.name} {self._installed} ".encode() + code).digest()


def _cache_folder() -> Path | None:
    """Return a writable folder named after the source of all the kernels."""
    digest = hashlib.sha256()
    package = Path(__file__).parents[1]
    for source in sorted([*package.glob("jit/*.py"), *package.glob("**/kernels/*.py")]):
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
