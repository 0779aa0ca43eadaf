#!/usr/bin/env python3
"""Print the errors that docs/accuracy.md states for k-Wave and for `estimate`."""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable, NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Check(NamedTuple):
    """A prediction of a run that the fit did not see."""

    measured: float
    predicted: float
    low: float
    high: float


def archsim(*arguments: object) -> Any:
    command = [str(ROOT / "build/bin/archsim"), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def report(name: str, checks: list[Check]) -> None:
    errors = [abs(check.predicted / check.measured - 1) for check in checks]
    inside = statistics.mean(check.low <= check.measured <= check.high for check in checks)
    width = statistics.median((check.high - check.low) / 2 / check.predicted for check in checks)
    print(f"| {name} | {len(checks)} | {statistics.median(errors):.1%} "
          f"| {statistics.mean(errors):.1%} | {max(errors):.0%} | {inside:.0%} | {width:.0%} |",
          flush=True)


def validate(*arguments: object) -> list[Check]:
    return [Check(run["measured_s"], run["predicted_s"], *run["interval_s"])
            for run in archsim("validate", *arguments)["runs"]]


def library(solver: str) -> list[str]:
    """The clusters' OpenMP solver has MKL."""
    return ["-Dfft_library=mkl"] if solver.endswith("omp") else []


def cross_validate(*tables: Path) -> list[Check]:
    machine, solver = tables[0].stem.split("-")[-2:]
    checks = validate(machine, f"kwave-{solver}", *tables, "--cross", *library(solver))
    report(" with ".join(f"`{table.name}`" for table in tables), checks)
    return checks


def kwave(data: Path) -> None:
    shipped = sorted((ROOT / "examples/runs").glob("*.csv"))
    report("**The three together**", [c for table in shipped for c in cross_validate(table)])
    manuals = sorted((data / "kwave").glob("manual-*-*.csv"))
    for manual in manuals:
        cross_validate(manual)
    for table in shipped:
        if (manual := data / "kwave" / f"manual-{table.name}") in manuals:
            cross_validate(table, manual)


def real_solver(_: Path) -> None:
    folder = ROOT / "examples/kwave"
    pair = [folder / "desk.xml", "kwave-omp"]
    first, more = folder / "desk-omp.csv", folder / "desk-omp-more.csv"
    for table in first, more:
        report(f"`{table.name}`", validate(*pair, table, "--cross"))
    with tempfile.NamedTemporaryFile(suffix=".xml") as calibration:
        archsim("fit", *pair, first, "-o", calibration.name)
        report("The second, fitted to the first",
               validate(*pair, more, "--calibration", calibration.name))


def transfer(fitted: Path, predicted: Path, name: str) -> None:
    """Fit one table alone, and predict another."""
    solver = "kwave-" + fitted.stem.split("-")[-1]
    with tempfile.TemporaryDirectory() as folder:
        calibration = Path(folder) / "fit.xml"
        archsim("fit", fitted.stem.split("-")[-2], solver, fitted, "-o", calibration,
                *library(solver))
        report(name, validate(predicted.stem.split("-")[-2], solver, predicted,
                              "--calibration", calibration))


def beyond(data: Path) -> None:
    folder = data / "kwave"
    for pair in "salomon-omp", "anselm-cuda":
        plain, full = folder / f"{pair}.csv", folder / f"manual-{pair}.csv"
        transfer(plain, full, f"`{pair}`, lossless to full physics")
        transfer(full, plain, f"`{pair}`, full physics to lossless")
    salomon, anselm = folder / "manual-salomon-omp.csv", folder / "manual-anselm-omp.csv"
    transfer(salomon, anselm, "`kwave-omp`, Salomon to Anselm")
    transfer(anselm, salomon, "`kwave-omp`, Anselm to Salomon")
    splits: list[tuple[str, str, Callable[[dict[str, str]], bool]]] = [
        ("salomon-mpi", "up to 216 ranks to more", lambda row: int(row["cores"]) <= 216),
        *((table, "small grids to large", lambda row: points(row) < 10**7)
          for table in ("salomon-mpi", "manual-salomon-omp", "manual-anselm-omp"))]
    for table, name, is_fitted in splits:
        rows = read_rows(folder / f"{table}.csv")
        with tempfile.TemporaryDirectory() as scratch:
            parts = [Path(scratch) / f"{part}-{table}.csv" for part in ("fitted", "predicted")]
            for path, wanted in zip(parts, (True, False)):
                with path.open("w") as file:
                    csv.writer(file).writerows(
                        [rows[0].keys(), *(r.values() for r in rows if is_fitted(r) == wanted)])
            transfer(parts[0], parts[1], f"`{table}`, {name}")


def points(row: dict[str, str]) -> int:
    return int(row["nx"]) * int(row["ny"]) * int(row["nz"])


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def estimate(path: Path, measured: float, *options: object) -> Check:
    point = archsim("estimate", path, *options)["points"][0]
    return Check(measured, point["makespan_s"], *point["interval_s"])


def read_relearn(path: Path) -> list[tuple[int, int, float]]:
    """Cores, size and mean time of the whole program, which is the first region."""
    lines = [line.split() for line in path.read_text().splitlines()]
    points = [words[2:4] for words in lines if words[:1] == ["POINTS"]]
    repeats = [words[1:] for words in lines if words[:1] == ["DATA"]]
    return [(int(cores), int(size), statistics.mean(map(float, seconds)))
            for (cores, size), seconds in zip(points, repeats)]


def predict_largest(runs: list[tuple[int, int, float]]) -> list[Check]:
    most = max(runs)[0]
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        csv.writer(file).writerows([("cores", "size", "seconds"),
                                    *(run for run in runs if run[0] < most)])
        file.flush()
        return [estimate(Path(file.name), seconds, "-n", cores, "-D", f"size={size}")
                for cores, size, seconds in runs if cores == most]


def predict_from_every_start(data: Path) -> list[Check]:
    """From each series' first three or more core counts, its runs on up to four times as many."""
    larger = read_rows(data / "larger-runs.csv")
    checks = []
    for series in sorted({row["series"] for row in larger}):
        rows = read_rows(data / f"{series}.csv") + [r for r in larger if r["series"] == series]
        runs = [(int(row["cores"]), float(row["seconds"])) for row in rows]
        for most in sorted({cores for cores, _ in runs})[2:-1]:
            with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
                csv.writer(file).writerows([("cores", "seconds"),
                                            *(run for run in runs if run[0] <= most)])
                file.flush()
                checks += [estimate(Path(file.name), seconds, "-n", cores)
                           for cores, seconds in runs if most < cores <= 4 * most]
    return checks


def predict_from_two(runs: list[tuple[int, float]]) -> list[Check]:
    second = sorted({cores for cores, _ in runs})[1]
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        csv.writer(file).writerows([("cores", "seconds"),
                                    *(run for run in runs if run[0] <= second)])
        file.flush()
        return [estimate(Path(file.name), seconds, "-n", cores)
                for cores, seconds in runs if cores > second]


def predict_applications(data: Path) -> list[Check]:
    series: dict[tuple[object, ...], list[tuple[int, float]]] = {}
    for path in sorted(data.glob("*.csv")):
        for row in read_rows(path):
            series.setdefault((path, row["series"], row["cluster"]), []).append(
                (int(row["ranks"]), float(row["seconds"])))
    return [check for runs in series.values() for check in predict_from_two(runs)]


def estimates(data: Path) -> None:
    report("Six codes, from two runs", predict_applications(data / "applications"))
    report("Strong scaling", [
        estimate(data / "scaling" / f"{row['series']}.csv", float(row["seconds"]),
                 "-n", row["cores"])
        for row in read_rows(data / "scaling/larger-runs.csv")])
    report("Strong scaling, every start", predict_from_every_start(data / "scaling"))
    report("Weak scaling, LULESH", predict_largest([
        (int(row["cores"]), int(row["size"]), float(row["seconds"]))
        for row in read_rows(data / "weak-scaling/lulesh.csv")]))
    relearn = read_relearn(data / "weak-scaling/relearn.txt")
    report("Weak scaling, RELeARN", predict_largest(relearn))


def main() -> None:
    parts = {"kwave": kwave, "beyond": beyond, "solver": real_solver, "estimate": estimates}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data",
                        help="the folder that holds kwave/, applications/, scaling/ and so on")
    options = parser.parse_args()
    print("| Runs | Count | Median error | Mean | Worst | Inside the interval | Half-width |")
    print("|---|---|---|---|---|---|---|")
    parts[options.part](options.data)


if __name__ == "__main__":
    main()
