#!/usr/bin/env python3
"""Time the built-in algorithms on the built-in machines at three scales, for docs/performance.md.

A case that a machine refuses, as too large or for want of GPUs, is left out.
"""

import argparse
import json
import math
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MACHINES = sorted(path.stem for path in (ROOT / "arch/machines").glob("*.xml"))
CORES = (1024, 10240, 102400)
COMMANDS = ("run", "sweep", "fit", "choose")
GRID = "-D nx=2048 -D ny=2048 -D nz=2048"
# Those that use more than one node, each with a problem that is large enough for all the cores.
ALGORITHMS = {"aco-colonies": "-D colonies=procs/4", "balance": "", "cnn": "-D largest_batch=1e9",
              "exchange": "", "farm": "-D tasks=1e6", "kwave-mpi": GRID, "kwave-multigpu": GRID,
              "pipeline": "", "stencil": "-D n=65536", "transformer": ""}


class Timing(NamedTuple):
    cpu_s: float
    line: str


def spend(line: str, options: argparse.Namespace) -> tuple[float, str | None]:
    """The CPU time, and the output: None if it was refused, and empty if it was stopped."""
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (options.limit, options.limit))
    with subprocess.Popen([options.archsim, *line.split(), "-j", "1", "--json"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          preexec_fn=limit) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    refused = os.WIFEXITED(status) and status != 0
    stopped = os.WIFSIGNALED(status)
    return math.inf if stopped else usage.ru_utime + usage.ru_stime, None if refused else output


def time_pair(machine: str, algorithm: str, cores: int, scratch: Path,
              options: argparse.Namespace) -> dict[str, Timing]:
    problem = ALGORITHMS[algorithm]
    lines = {"run": f"run {machine} {algorithm} {problem} -n {cores}",
             "sweep": f"sweep {machine} {algorithm} {problem} -n {cores // 8}..{cores}*2",
             "fit": f"fit {machine} {algorithm} {scratch}/runs.csv {problem}",
             "choose": f"choose {algorithm} {machine} {problem} -n {cores // 2},{cores}"}
    cpu_s, output = spend(lines["run"], options)
    if output is None:
        return {}
    timings = {"run": Timing(cpu_s, lines["run"])}
    if output:
        seconds = json.loads(output)["makespan_s"]
        (scratch / "runs.csv").write_text(
            f"cores,time_s\n{cores // 4},{3 * seconds}\n{cores // 2},{1.8 * seconds}\n"
            f"{cores},{1.2 * seconds}\n")
    for command in options.commands:
        if command != "run" and output:
            cpu_s, more = spend(lines[command], options)
            if more is not None:
                timings[command] = Timing(cpu_s, lines[command])
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, choices in ("machines", MACHINES), ("algorithms", ALGORITHMS), ("commands", COMMANDS):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=choices)
    parser.add_argument("--cores", nargs="+", type=int, default=CORES)
    parser.add_argument("--limit", type=int, default=30, help="CPU seconds for one command")
    parser.add_argument("--archsim", default=ROOT / "build/bin/archsim")
    options = parser.parse_args()
    cells: dict[tuple[str, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for cores in options.cores:
            for algorithm in options.algorithms:
                for machine in options.machines:
                    timings = time_pair(machine, algorithm, cores, Path(scratch), options)
                    for command, timing in timings.items():
                        cells.setdefault((command, cores), []).append(timing.cpu_s)
                        print(f"{timing.cpu_s:7.2f} s  {timing.line}", flush=True)
    print(f"\n| Command | Cores | Cases | Median | Over 10 s | Stopped at {options.limit} s |")
    for (command, cores), times in sorted(cells.items()):
        print(f"| `{command}` | {cores:,} | {len(times)} | {statistics.median(times):.2g} s | "
              f"{sum(t > 10 for t in times)} | {times.count(math.inf)} |")


if __name__ == "__main__":
    main()
