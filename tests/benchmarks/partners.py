"""A registry for each of many partners, from one process that keeps every handle open.

python -m tests.benchmarks.partners [HOW_MANY]
"""

import os
import resource
import sys
import threading
from pathlib import Path

from atomizer import append_turns
from registry import add_memory, open_registry, recall, wake_up
from tests.benchmarks.harness import row, scratch_home, table
from tests.support import write


def meet(registry, number):
    said = f"I am number {number}. Never call me boss."
    wake_up(registry)
    exchange = [{"role": "user", "content": said}, {"role": "assistant", "content": "I see."}]
    append_turns(registry, "chat", exchange)
    add_memory(registry, f"Is number {number}.")
    assert recall(registry, "boss", semantic=False) and "Mochi" in wake_up(registry)


def main(count):
    with scratch_home() as home:
        persona, handles = write(home / "persona.md", "You are Mochi."), []
        table("partners", "CPU s, with git's", "open files", "threads", "peak MB", "disk MB")
        for number in range(1, count + 1):
            handles.append(open_registry(home / str(number), persona=persona))
            meet(handles[-1], number)
            if number in (10, 100, count):
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                row(
                    number,
                    f"{sum(os.times()[:4]):.1f}",
                    len(list(Path("/dev/fd").iterdir())),
                    threading.active_count(),
                    peak >> (20 if sys.platform == "darwin" else 10),
                    sum(path.lstat().st_blocks for path in home.rglob("*")) >> 11,
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
