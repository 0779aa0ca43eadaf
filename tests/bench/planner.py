#!/usr/bin/env python3
"""Print what docs/accuracy.md states for `plan` and the run store."""

import argparse
import statistics
import tempfile
from pathlib import Path
from typing import Iterable, NamedTuple

from accuracy import ROOT, archsim, library, read_rows
from inputs import write_rows

Row = dict[str, str]
PARAMETERS = ["nx", "ny", "nz", "nt", "nonlinear", "absorbing", "heterogeneous"]

# The measured runs take seconds. Stretched to hours, a walltime's rounding to minutes is lost.
STRETCH = 1000


class Planned(NamedTuple):
    measured_s: float
    predicted_s: float
    walltime_s: float  # without the start-up


def defines(row: Row, names: Iterable[str]) -> list[str]:
    return [f"-D{name}={row[name]}" for name in names]


def plan_run(pair: list[str], row: Row, *options: object) -> Planned | None:
    """None where `plan` asks for a benchmark."""
    stretched = row | {"nt": str(int(row["nt"]) * STRETCH)}
    choice = archsim("plan", *pair, *defines(stretched, PARAMETERS), "-n", row["cores"],
                     "--queue", "unlimited", *options)["choice"]
    if choice is None:
        return None
    return Planned(float(row["seconds"]) * STRETCH, choice["makespan_s"],
                   choice["walltime_s"] - choice["startup_s"])


def report(name: str, runs: list[Planned]) -> None:
    errors = [abs(run.predicted_s / run.measured_s - 1) for run in runs]
    killed = sum(run.measured_s > run.walltime_s for run in runs)
    ratio = statistics.median(run.walltime_s / run.measured_s for run in runs)
    print(f"| {name} | {len(runs)} | {statistics.median(errors):.1%} "
          f"| {statistics.mean(errors):.1%} | {killed} | {ratio:.2f} |", flush=True)


def tables() -> Iterable[tuple[list[str], Path, list[Row]]]:
    for table in sorted((ROOT / "examples/runs").glob("*.csv")):
        machine, solver = table.stem.split("-")
        yield [machine, f"kwave-{solver}"], table, read_rows(table)


def unseen_grids(folder: Path) -> None:
    """Each grid is left out of both the fit and the store."""
    ways: dict[str, list[Planned]] = {}
    for pair, _, rows in tables():
        for grid in sorted({tuple(defines(row, PARAMETERS)) for row in rows}):
            others = [row for row in rows if tuple(defines(row, PARAMETERS)) != grid]
            table, fitted, store = folder / "others.csv", folder / "fit.xml", folder / "others.db"
            store.unlink(missing_ok=True)
            archsim("fit", *pair, write_rows(table, others), "-o", fitted)
            archsim("runs", "add", *pair, table, "--store", store)
            options = {"A calibration": (fitted, folder / "empty.db"),
                       "A calibration and the store": (fitted, store),
                       "The store alone": ("none", store)}
            for way, (calibration, used) in options.items():
                ways.setdefault(way, []).extend(
                    filter(None, (plan_run(pair, row, "--calibration", calibration, "--store", used)
                                  for row in rows if row not in others)))
    for way, runs in ways.items():
        report(way, runs)


def stored_configurations(folder: Path) -> None:
    errors = []
    for pair, table, rows in tables():
        archsim("runs", "add", *pair, table, "--store", folder / "all.db")
        # A GPU's time does not follow the cores of its host.
        names = PARAMETERS if "cuda" in pair[1] else [*PARAMETERS, "cores"]
        for row in rows:
            median_s = statistics.median(float(other["seconds"]) for other in rows
                                         if defines(other, names) == defines(row, names))
            planned = plan_run(pair, row, "--store", folder / "all.db")
            assert planned
            errors.append(abs(planned.predicted_s / STRETCH / median_s - 1))
    print(f"Against the median of stored runs: at worst {max(errors):.2%} in {len(errors)} runs")


def memory(folder: Path, table: Path) -> None:
    ratios = {}
    for row in read_rows(table):
        plan = archsim("plan", "salomon", "kwave-omp", *defines(row, ["nx", "ny", "nz"]),
                       "--store", folder / "empty.db")
        ratios[tuple(plan["grid"])] = plan["memory_bytes"] / 2**20 / float(row["memory_mib"])
    large = [ratio for (nx, ny, nz), ratio in ratios.items() if nx * ny * nz >= 256**3]
    print(f"Memory over the manual's: {min(ratios.values()) - 1:+.2%} to "
          f"{max(ratios.values()) - 1:+.2%} in {len(ratios)} grids; from 256^3 up, at most "
          f"{max(large) - 1:+.2%}")


def tail(folder: Path) -> None:
    """The least margin of a walltime, on runs that it was not chosen from."""
    ratios = []
    for table in folder.glob("manual-*-*.csv"):
        _, machine, solver = table.stem.split("-")
        runs = archsim("validate", machine, f"kwave-{solver}", table, "--cross",
                       *library(solver))["runs"]
        ratios += [run["measured_s"] / run["predicted_s"] for run in runs]
    print(f"The slowest of the manual's {len(ratios)} runs took {max(ratios):.2f} times its "
          "left-out prediction")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=Path, help="the manual's table: nx, ny, nz, memory_mib",
                        default=ROOT.parent / "shared/data/kwave/manual-memory.csv")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.memory.exists():
            memory(folder, options.memory)
            tail(options.memory.parent)
        stored_configurations(folder)
        unseen_grids(folder)


if __name__ == "__main__":
    main()
