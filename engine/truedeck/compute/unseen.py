"""A second look for files that native code may have opened: those that the code's strings could name."""

# ruff: noqa: PTH

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from truedeck.compute import files
from truedeck.compute.places import is_installed
from truedeck.compute.recording import Recording

_FILE_ENDING = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,11}\Z")
_LONGEST_PATH = 1024
# A lecture may lie in a home folder, and a vocabulary is a great many strings.
_MOST_FILES = 20_000
_MOST_PLAIN_NAMES = 500


def look_again(recording: Recording, texts: Iterable[object]) -> None:
    names = {
        each
        for each in texts
        if isinstance(each, str) and 0 < len(each) < _LONGEST_PATH and "\n" not in each and "\0" not in each
    }
    endings = {each for each in names if _FILE_ENDING.search(each)}
    plain = sorted(names - endings, key=lambda each: (os.sep not in each, each))[:_MOST_PLAIN_NAMES]
    named = {each for each in (*endings, *plain) if os.path.isfile(each)}
    opened = recording.opened()
    # What is left may be the end of a path that was put together, as in f"{name}.parquet".
    pieces = tuple(os.path.normpath(each) for each in endings - named if not each.endswith(".py"))
    pieces = tuple(each for each in pieces if not any(path.endswith(each) for path in opened))
    if pieces:
        course = islice(_course_files(recording.world.root), _MOST_FILES)
        named |= {path for path in course if path.endswith(pieces)}
    for path in sorted(named):
        whole = os.path.abspath(path)
        if whole not in opened and not path.endswith(".py") and not is_installed(whole):
            recording.note(("file", path))
            if files.changed_since(path, recording.started_ns):
                recording.doubt(f"{os.path.basename(path)} changed meanwhile")


def _course_files(root: str) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        if "pyvenv.cfg" in names:
            folders.clear()
        skipped = ("__pycache__", "node_modules", "truedeck-store", "build")
        folders[:] = sorted(each for each in folders if each[0] != "." and each not in skipped)
        yield from (os.path.join(folder, each) for each in names)
