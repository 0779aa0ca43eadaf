#!/usr/bin/python3
"""Time the large runs that docs/performance.md lists: large.py build/bin/archsim."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from shutil import copy

import inputs
from peers import measure

KWAVE = "salomon kwave-mpi -D nx={0} -D ny={0} -D nz={0}"
SWEEP = f"sweep {KWAVE.format(512)} -D nt=3000 -n 24..1032"
POLICIES = "block fixed guided sender stealing diffusion adaptive migration".split()
FARM = "run generic farm -n 1001 -D tasks=1e6 -D spread=0.5 -D policy="
# Of the commands in one row, the slowest is shown.
ROWS = ((f"run {KWAVE.format(256)} -D nt=3 -n 48",),
        (f"{SWEEP}+24 -j 1",),
        (f"run {KWAVE.format(2048)} -D nt=1e6 -n 2048",),
        ("sweep salomon heat.xml -n 24..768*2",),
        ("run karolina stencil -n 92160 -D n=262144 -j 1",),
        ("run karolina pencils.xml -n 16384",),
        ("run generic ring.xml -n 65536",),
        ("run generic halo.xml -n 1000000 -D steps=3",),
        ("run generic graph.dot -n 1024",),
        tuple(FARM + policy for policy in POLICIES),
        tuple(f"plan salomon {side}.h5 --store runs.db" for side in (128, 514, 2048)),
        tuple(f"jobs generic {log} -n {inputs.LOG_CORES} --policy easy"
              for log in ("90.swf", "150.swf")))
REPEAT_UNDER_S = 1


def write_inputs(archsim: str, folder: Path) -> None:
    for name in "halo.xml", "pencils.xml", "ring.xml", "../../examples/tutorial/heat.xml":
        copy(Path(__file__).parent / name, folder)
    inputs.write_random_graph(folder / "graph.dot", 100_000, 2e7)
    inputs.write_rows(folder / "runs.csv", inputs.made_up_runs(10_000, ["omp", "mpi"]))
    measure(folder, [archsim, *"runs add salomon runs.csv --store runs.db".split()])
    for side in 128, 514, 2048:
        measure(folder, [archsim, "runs", "make-input", f"{side}.h5",
                         *(f"-Dn{axis}={side}" for axis in "xyz")])
    for demand_pct in 90, 150:
        inputs.write_log(folder / f"{demand_pct}.swf", 1_000_000, demand_pct / 100)


def wall_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def print_rows(archsim: str, folder: Path) -> None:
    print("| Command | CPU time | Peak memory |\n|---|---|---|")
    for lines in ROWS:
        least = {}
        for line in lines:
            command = [archsim, *line.split()]
            runs = [measure(folder, command)]
            while len(runs) < 5 and sum(run.cpu_s for run in runs) < REPEAT_UNDER_S:
                runs.append(measure(folder, command))
            least[line] = min(runs)
        line, run = max(least.items(), key=lambda item: item[1])
        print(f"| `{line}` | {run.cpu_s:.3g} s | {run.peak_mib:,.0f} MiB |", flush=True)


def main() -> None:
    archsim = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(archsim, Path(scratch))
        print_rows(archsim, Path(scratch))
    one, two = (min(wall_seconds([archsim, *f"{SWEEP}+8 -j {jobs}".split()]) for _ in range(5))
                for jobs in "12")
    print(f"\nThe sweep takes {one:.2f} s on one core and {two:.2f} s on two: {one / two:.2f}x.")


if __name__ == "__main__":
    main()
