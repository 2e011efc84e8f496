"""What single steps cost, within this process."""

import statistics
import time
from collections.abc import Callable, Mapping


def time_steps(label: str, steps: Mapping[str, Callable[[], object]]) -> None:
    """Each once and in order, since a second run would be answered from caches."""
    times = {}
    for name, decide in steps.items():
        start = time.process_time()
        decide()
        times[name] = 1000 * (time.process_time() - start)
    median, slowest = statistics.median(times.values()), max(times, key=times.__getitem__)
    print(f"{label}: {len(times)} steps, median {median:.1f} ms, slowest {times[slowest]:.0f} ms ({slowest})")
