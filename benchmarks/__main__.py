"""Every benchmark, or those that are named: `python -m benchmarks [NAME...]`."""

import subprocess
import sys

from benchmarks.process import ROOT

NAMES = (
    "peers",
    "checking",
    "algebra",
    "bridge",
    "probability",
    "verifying",
    "simulation",
    "grading",
    "solve",
)

if unknown := [name for name in sys.argv[1:] if name not in NAMES]:
    sys.exit(f"There is no benchmark called {unknown[0]}. Choose from {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    # A process each, so that none finds its imports or its caches warm.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT, check=True)
