#!/usr/bin/env python3
"""Set archsim beside k-Wave's real OpenMP solver, and its partitionings beside published figures.

The solver is not part of archsim; --solver names a build of it with FFTW. It runs on one thread.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DESK = ROOT / "examples/kwave/desk.xml"
DESK_RUNS = ROOT / "examples/kwave/desk-omp.csv"

# The solver times its phases with this function. CPU time leaves out a busy computer's other work.
CPU_CLOCK = """#include <time.h>
double omp_get_wtime(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}"""

AWKWARD = [(101, 101, 101), (125, 125, 125), (59, 59, 59), (83, 67, 75), (401, 243, 1)]
FLAGS = ["--p_final", "-p -u", "-p -c 4 -s 2", "--p_max --u_rms", "--u_max_all --p_min_all",
         "--u_non_staggered_raw", "-p -u --p_rms --p_max --p_min --p_max_all --p_min_all --p_final "
         "--u_rms --u_max --u_min --u_max_all --u_min_all --u_final --u_non_staggered_raw "
         "--copy_sensor_mask"]

Grid = tuple[int, int, int]


def archsim(*words: object) -> str:
    command = [str(ROOT / "build/bin/archsim"), *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def answer(*words: object) -> Any:
    return json.loads(archsim(*words, "--json"))


def defines(grid: Grid, **others: int) -> list[str]:
    return [f"-D{name}={value}" for name, value in {**dict(zip(["nx", "ny", "nz"], grid)),
                                                    **others}.items()]


def make_input(grid: Grid, **others: int) -> None:
    Path("in.h5").unlink(missing_ok=True)
    archsim("runs", "make-input", "in.h5", *defines(grid, **others))


def solve(solver: Path, *flags: str) -> tuple[float, int]:
    """The time loop's seconds, and the most bytes that were resident."""
    with subprocess.Popen([solver, "-i", "in.h5", "-o", "out.h5", "-t", "1", *flags], text=True,
                          env={**os.environ, "LD_PRELOAD": "./clock.so"},
                          stdout=subprocess.PIPE) as process:
        assert process.stdout
        log = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return float(re.findall(r"Elapsed time: +([\d.]+)s", log)[2]), 1024 * usage.ru_maxrss


def step_time(solver: Path, grid: Grid) -> float:
    steps = max(5, 10**7 // (grid[0] * grid[1] * grid[2]))
    make_input(grid, nt=steps)
    return solve(solver)[0] / steps


def nearby(grid: Grid) -> set[Grid]:
    """Each axis at its first, second, third or fourth even length with factors up to 13."""
    def lengths(own: int) -> list[int]:
        found = [n for n in range(own + own % 2, 2 * own, 2) if 30030**20 % n == 0]
        return found[:4] or [1] * 4
    return {(x, y, z) for x, y, z in zip(*map(lengths, grid))}


def padding(solver: Path) -> None:
    archsim("fit", DESK, "kwave-omp", DESK_RUNS, "-o", "desk-fit.xml")
    print("| Grid | Padded to | Faster by | Best nearby | Over the best |\n|---|---|---|---|---|")
    for grid in AWKWARD:
        plan = answer("plan", DESK, "kwave-omp", *defines(grid), "-n", 1, "--store", "none.db",
                      "--calibration", "desk-fit.xml")
        x, y, z = plan["padded_grid"] or grid
        times = {other: min(step_time(solver, other) for _ in range(2))
                 for other in nearby(grid) | {(x, y, z)}}
        best = min(times, key=times.__getitem__)
        names = [" x ".join(map(str, sides)) for sides in (grid, (x, y, z), best)]
        print(f"| {names[0]} | {names[1]} | {step_time(solver, grid) / times[x, y, z]:.1f}x "
              f"| {names[2]} | {times[x, y, z] / times[best] - 1:.0%} |", flush=True)


def memory(solver: Path) -> None:
    print("| Grid | Sensors | Resident | Predicted, over that |\n|---|---|---|---|")
    for grid, sensors in [((64, 64, 64), 4096), ((128, 96, 112), 10**6), ((1024, 768, 1), 10**5)]:
        make_input(grid, nt=3, sensor_points=sensors)
        taken, excess = [], []
        for flags in map(str.split, FLAGS):
            plan = answer("plan", DESK, "in.h5", "--solver", "omp", "-n", 1, "--store", "none.db",
                          *(f"--arg={flag}" for flag in flags))
            taken.append(solve(solver, *flags)[1])
            excess.append(plan["memory_bytes"] / taken[-1] - 1)
        print(f"| {' x '.join(map(str, grid))} | {sensors:,} | {min(taken) / 2**20:.0f} to "
              f"{max(taken) / 2**20:.0f} MiB | {min(excess):+.1%} to {max(excess):+.1%} |",
              flush=True)


def published() -> None:
    """The abstract names no hardware, so Anselm gets enough of its K20s."""
    archsim("show", "anselm", "-o", "anselm.xml")
    wider = Path("anselm.xml").read_text().replace('"node" count="180"', '"node" count="75"')
    Path("anselm.xml").write_text(wider.replace('count="23"', 'count="128"'))
    job = defines((1536, 1024, 2048), nt=100)
    slabs = answer("run", "salomon", "kwave-mpi", *job, "-n", 1024)["makespan_s"]
    for overlap in [4, 8, 16]:
        blocks = answer("run", "anselm.xml", "kwave-multigpu", *job, f"-Doverlap={overlap}",
                        "-n", 128, "--calibration", "anselm")["makespan_s"]
        print(f"128 K20 with an overlap of {overlap}: {slabs / blocks:.1f}x as fast as 1,024 cores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["padding", "memory", "published"])
    parser.add_argument("--solver", type=Path, default="kspaceFirstOrder-OMP")
    options = parser.parse_args()
    solver = options.solver.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if options.part == "published":
            published()
            return
        subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-o", "clock.so", "-"], check=True,
                       input=CPU_CLOCK, text=True)
        {"padding": padding, "memory": memory}[options.part](solver)


if __name__ == "__main__":
    main()
