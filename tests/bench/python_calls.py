#!/usr/bin/env python3
"""Time calls through the installed Python package against its program with --json."""

import importlib
import resource
import statistics
import subprocess
from typing import Any, Callable

GRID = {"nx": 512, "ny": 512, "nz": 512, "nt": 3000}
CASES: list[tuple[str, list[str], Any, dict[str, int]]] = [
    ("run", ["salomon", "kwave-omp"], 24, {}),
    ("sweep", ["salomon", "kwave-mpi"], "24..1032+24", GRID),
    ("run", ["dgx-h100", "transformer"], 1024, {}),
]
REPEATS = 5


def cpu_s(call: Callable[[], object]) -> float:
    """Of this process and its children."""
    def used_s() -> float:
        return sum(sum(resource.getrusage(who)[:2])
                   for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    start_s = used_s()
    call()
    return used_s() - start_s


def main() -> None:
    archsim = importlib.import_module("archsim")
    print("| Call | Command, ms of CPU | Python | Ratio |\n|---|---|---|---|")
    for command, operands, cores, define in CASES:
        words = [command, *operands, f"-n{cores}", *(f"-D{k}={v}" for k, v in define.items())]
        pairs = [(cpu_s(lambda: subprocess.run([archsim.program.PROGRAM, *words, "--json"],
                                               stdout=subprocess.DEVNULL, check=True)),
                  cpu_s(lambda: getattr(archsim, command)(*operands, cores=cores, define=define)))
                 for _ in range(REPEATS)]
        alone_s, python_s = (statistics.median(pair[i] for pair in pairs) for i in (0, 1))
        print(f"| `{' '.join(words[:4])}` | {alone_s * 1e3:.1f} | {python_s * 1e3:.1f} | "
              f"{python_s / alone_s:.2f} |", flush=True)


if __name__ == "__main__":
    main()
