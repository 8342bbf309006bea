"""The `truedeck` process. torch alone makes a million objects that live to its end, and need no sweeping."""

import atexit
import ctypes
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from weakref import WeakSet

from truedeck.cli import main
from truedeck.compute.importing import ImportWrapper

_M_ARENA_MAX = -8
_WRITERS = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom}
_open_files: "WeakSet[io.IOBase]" = WeakSet()


def run() -> None:
    gc.set_threshold(200_000, 20, 100)
    ImportWrapper("torch".__eq__, _never_swept).install()
    if sys.platform == "linux":
        # Typst's threads would each keep a heap of their own: 20 MB more at the peak.
        with suppress(AttributeError):  # Only glibc has this.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    status: list[int] = []
    atexit.register(_leave, status)  # Registered first, so it runs after the exit handlers of all others.
    try:
        main(prog_name="truedeck")
    except SystemExit as done:
        status += [done.code] if isinstance(done.code, int) else []
        raise


@contextmanager
def _never_swept(module: ModuleType) -> Iterator[None]:
    _find_open_files()  # Frozen objects cannot be listed later.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _find_open_files() -> None:
    _open_files.update(each for each in gc.get_objects() if type(each) in _WRITERS)


def _leave(status: list[int]) -> None:
    """Skips the 0.3 s that Python would take to free everything, but not the flushing of open files."""
    if status:
        _find_open_files()
        for file in _open_files:
            with suppress(OSError, ValueError):
                file.flush()
        os._exit(status[0])


if __name__ == "__main__":
    run()
