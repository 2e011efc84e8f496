"""What a fresh Python process costs."""

import os
import subprocess
import sys
import time
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

os.environ["STEPCHECK_NO_CACHE"] = "1"  # for every benchmark but that of the cache

ROOT = Path(__file__).resolve().parent.parent
HEADINGS = " wall s   CPU s  peak MB"


class Cost(NamedTuple):
    wall: float
    cpu: float
    """With that of its worker processes."""
    megabytes: float
    """At the peak. A child's starts from its parent's, so measure while the parent is small."""

    def __str__(self) -> str:
        """A row under `HEADINGS`."""
        return f"{self.wall:7.1f} {self.cpu:7.1f} {self.megabytes:8.0f}"


def run_python(
    *arguments: object,
    statuses: Collection[int] = (0,),
    output: Path = Path(os.devnull),
    environment: Mapping[str, str] = {},
) -> Cost:
    """From the root of the repository. Any other exit status is an error, since failing can be quick."""
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    with (
        output.open("wb") as file,
        subprocess.Popen(command, cwd=ROOT, stdout=file, env={**os.environ, **environment}) as child,
    ):
        _, status, usage = os.wait4(child.pid, 0)
    if (code := os.waitstatus_to_exitcode(status)) not in statuses:
        raise subprocess.CalledProcessError(code, command)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
