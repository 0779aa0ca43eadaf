#!/usr/bin/env python3
"""Print what docs/accuracy.md states for file systems and for waits in the queue."""

import argparse
import ctypes
import heapq
import itertools
import statistics
import tempfile
from collections import defaultdict
from datetime import datetime, timezone
from pathlib import Path
from typing import Iterator, NamedTuple

from accuracy import ROOT, archsim, read_rows
from inputs import write_rows

BENCHIO = """<algorithm name="benchio">
  <param name="total" default="1GB"/>
  <param name="stripes" default="-1" min="-1"/>
  <param name="serial" default="0"/>
  <process><write size="total * (serial ? rank == 0 : 1 / procs)" stripes="stripes"/></process>
</algorithm>"""

STEPS = 20  # the wait's model is learnt anew at each of these but the first four
CHECKED_JOBS = 4000


def storage_series(data: Path) -> dict[str, list[dict[str, str]]]:
    series = defaultdict(list)
    for row in read_rows(data / "storage/benchio.csv"):
        name = (f"{row['cluster']}, {row['method']}, {row['stripes']} stripes, "
                f"{int(row['bytes']) // int(row['ranks']) >> 20} MiB a rank")
        # One process stands for a node's, which all write at once and share its limit.
        series[name].append({"cores": row["nodes"], "sockets": "1", "cores_per_socket": "1",
                             "total": f"{row['bytes']}B",
                             "stripes": row["stripes"].replace("all", "-1"),
                             "serial": str(int(row["method"] == "serial")),
                             "seconds": str(int(row["bytes"]) / float(row["bytes_per_second"]))})
    return series


def left_out_errors(folder: Path, rows: list[dict[str, str]], fitted: set[int]) -> list[float]:
    pair = ["generic", folder / "benchio.xml"]
    write_rows(folder / "fitted.csv", [row for i, row in enumerate(rows) if i in fitted])
    write_rows(folder / "others.csv", [row for i, row in enumerate(rows) if i not in fitted])
    archsim("fit", *pair, folder / "fitted.csv", "-o", folder / "fit.xml")
    runs = archsim("validate", *pair, folder / "others.csv", "--calibration", folder / "fit.xml")
    return [abs(run["predicted_s"] / run["measured_s"] - 1) for run in runs["runs"]]


def storage(data: Path, folder: Path) -> None:
    (folder / "benchio.xml").write_text(BENCHIO, encoding="utf-8")
    print("| Fitted to | Runs left out | Median error | Mean | Worst |\n|---|---|---|---|---|")
    errors: dict[str, list[float]] = defaultdict(list)
    for rows in storage_series(data).values():
        last = len(rows) - 1
        for name, fitted in [("The fewest, middle and most nodes", {0, last // 2, last}),
                             ("1, 4 and 16 nodes", {0, 2, 4}), ("1, 2 and 4 nodes", {0, 1, 2})]:
            errors[name] += left_out_errors(folder, rows, fitted)
    for name, found in errors.items():
        print(f"| {name} | {len(found)} | {statistics.median(found):.0%} "
              f"| {statistics.mean(found):.0%} | {max(found):.0%} |", flush=True)


class Job(NamedTuple):
    submit_s: float
    wait_s: float
    cores: int
    limit_s: float
    run_s: float


class Question(ctypes.Structure):
    _fields_ = [("queue", ctypes.c_char_p), ("cores", ctypes.c_int64),
                ("walltime_s", ctypes.c_double), ("ahead", ctypes.c_int64)]


class Wait(ctypes.Structure):
    _fields_ = [("median_s", ctypes.c_double), ("bound_s", ctypes.c_double),
                ("job_count", ctypes.c_size_t), ("wider_than_logged", ctypes.c_bool)]


def swf_jobs(path: Path) -> Iterator[Job]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(";"):
            fields = [float(word) for word in line.split()[:9]]
            yield Job(fields[1], fields[2], int(fields[4]), fields[8], fields[3])


def sacct_jobs(path: Path) -> Iterator[Job]:
    for line in path.read_text(encoding="utf-8").splitlines():
        fields = line.split("|")
        submit, start, end = (datetime.fromisoformat(fields[i]).replace(tzinfo=timezone.utc)
                              .timestamp() for i in (10, 12, 13))
        days, _, clock = fields[23].rpartition("-")
        limit = sum(int(part) * 60**i for i, part in enumerate(reversed(clock.split(":"))))
        yield Job(submit, start - submit, int(fields[18]), int(days or 0) * 86400 + limit,
                  end - start)


def jobs_ahead(jobs: list[Job]) -> Iterator[int]:
    """What a user knows at submission: how many equal requests are still waiting."""
    waiting: dict[tuple[int, float], list[float]] = defaultdict(list)
    for job in jobs:
        starts = waiting[job.cores, job.limit_s]
        while starts and starts[0] <= job.submit_s:
            heapq.heappop(starts)
        yield len(starts)
        heapq.heappush(starts, job.submit_s + job.wait_s)


def bounds_held(folder: Path, jobs: list[Job], cuts: list[int]) -> list[tuple[int, bool]]:
    """From each cut to the next, by a model of the jobs that had started before the cut."""
    library = ctypes.CDLL(str(ROOT / "build/lib/libarchsim.so"))
    ahead, path, held = list(jobs_ahead(jobs)), folder / "past.swf", []
    for first, end in itertools.pairwise(cuts):
        path.write_text("".join(
            f"{i} {job.submit_s} {job.wait_s} {job.run_s} {job.cores} -1 -1 -1 {job.limit_s}"
            f"{' -1' * 9}\n" for i, job in enumerate(jobs)
            if job.submit_s + job.wait_s < jobs[first].submit_s), encoding="utf-8")
        log, model, wait = ctypes.c_void_p(), ctypes.c_void_p(), Wait()
        paths = (ctypes.c_char_p * 1)(bytes(path))
        if (library.archsim_job_log_load(paths, ctypes.c_size_t(1), None, ctypes.byref(log), None)
                or library.archsim_wait_model_create(log, ctypes.byref(model), None)):
            raise SystemExit(f"no model of the jobs before number {first}")
        for i in range(first, end, max((cuts[-1] - cuts[0]) // CHECKED_JOBS, 1)):
            question = Question(None, jobs[i].cores, jobs[i].limit_s, ahead[i])
            library.archsim_wait_estimate(model, ctypes.byref(question), ctypes.byref(wait), None)
            held.append((ahead[i], jobs[i].wait_s <= wait.bound_s))
        library.archsim_wait_model_destroy(model)
        library.archsim_job_log_destroy(log)
    return held


def waits(data: Path, folder: Path) -> None:
    print("| Log | Jobs | Days | From its first half | Jobs with none ahead | Learnt anew "
          "| Jobs with none ahead |\n|---|---|---|---|---|---|---|")
    for name, read in [("swf/KTH-SP2-1996-2.1-cln.swf", swf_jobs), ("swf/wagap-2013.swf", swf_jobs),
                       ("sacct/xdmod-phillips.log", sacct_jobs)]:
        jobs = sorted((job for job in read(data / "joblogs" / name)
                       if job.wait_s >= 0 and job.cores > 0), key=lambda job: job.submit_s)
        count, days = len(jobs), (jobs[-1].submit_s - jobs[0].submit_s) / 86400
        print(f"| `{Path(name).name}` | {count:,} | {days:.0f} |", end="")
        for cuts in [[count // 2, count], [count * i // STEPS for i in range(4, STEPS + 1)]]:
            held = bounds_held(folder, jobs, cuts)
            print(f" {statistics.mean(within for _, within in held):.0%} "
                  f"| {statistics.mean(within for ahead, within in held if not ahead):.0%} |",
                  end="")
        print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["storage", "waits"])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (storage if options.table == "storage" else waits)(options.data, Path(folder))


if __name__ == "__main__":
    main()
