"""Run as a process, so that threads race for every first import and every first load too."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import atomizer
import registry as library

THREADS = 6


def serve(registry, number):
    said = f"以后别叫我{number}号" if number % 2 else f"Never mention topic {number} again."
    library.recall(registry, said, semantic=False)
    atomizer.append_turns(registry, "chat", [{"role": "user", "content": said, "id": str(number)}])
    library.add_memory(registry, f"Fact {number}.")
    registry.close()  # under the others' feet
    library.add_atom(registry, f"Rule {number}.", "law", project="*")
    assert f"Fact {number}." in library.wake_up(registry)
    assert atomizer.make_handoff(registry, "chat") and library.list_atoms(registry)


async def main(folder):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    shared = await asyncio.to_thread(library.open_registry, folder / "one")
    others = [library.open_registry(folder / name) for name in ("one", "two")]
    handles = [shared] * (THREADS - len(others)) + others
    await asyncio.gather(*map(asyncio.to_thread, [serve] * THREADS, handles, range(THREADS)))
    shared.close()


if __name__ == "__main__":
    before = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
    asyncio.run(main(Path(sys.argv[1])))
    assert before == {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
