"""A running `truedeck serve`, for tests and the benchmark."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

PATIENCE_SECONDS = 120


class Served(NamedTuple):
    url: str
    process: subprocess.Popen


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


@contextmanager
def serving(path, log):
    """All that it prints goes to the file `log`."""
    with log.open("wb") as output:
        command = [sys.executable, "-m", "truedeck", "serve", path, "--no-open"]
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=log.parent)
    try:
        wait_until(lambda: b"\n" in log.read_bytes() or process.poll() is not None)
        found = re.search(r"http://\S+", log.read_text(encoding="utf-8"))
        assert found, log.read_text(encoding="utf-8")
        yield Served(found[0], process)
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)
