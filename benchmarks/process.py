"""What a fresh Python process costs."""

import os
import subprocess
import sys
import time
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """At the peak. A child's starts from its parent's, so measure while the parent is small."""


def run_python(*arguments: object, statuses: Collection[int] = (0,)) -> Cost:
    """From the root of the repository. Any other exit status is an error, since failing can be quick."""
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if (code := os.waitstatus_to_exitcode(status)) not in statuses:
        raise subprocess.CalledProcessError(code, command)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
