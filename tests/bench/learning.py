#!/usr/bin/env python3
"""Print the errors of learnt models that docs/accuracy.md states.

Name each program as NAME=PATH, such as lammps=lmp. Recordings are kept in the folder, and made only
if they are missing, so NAME alone will do once they are there.
"""

import argparse
import collections
import json
import os
import re
import resource
import statistics
import subprocess
from pathlib import Path
from typing import Any, Iterator

from learning_programs import PROGRAMS, Run
from measuring import ENVIRONMENT, printed

MPIRUN = "mpirun --oversubscribe --mca mpi_yield_when_idle 1 -np".split()
SLOW = "-D net_bandwidth=0.6GB/s -D net_latency=22us --per-node 8".split()
NETWORKS: list[list[str]] = [[], SLOW]


def result(*arguments: object) -> Any:
    return json.loads(printed("archsim", *arguments, "--json"))


def children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def traffic(*arguments: object) -> dict[tuple[str, str], float]:
    """The bytes from each core to each other, out of a run's Perfetto trace."""
    names: dict[tuple[str, str], str] = {}
    sent: dict[tuple[tuple[str, str], str], float] = collections.defaultdict(float)
    command = ["archsim", "run", "karolina", *map(str, arguments), "--no-fold", "--format", "json"]
    with subprocess.Popen(command, env=ENVIRONMENT, text=True, stdout=subprocess.PIPE) as process:
        for line in process.stdout or []:
            if found := re.search(r'"pid":(\d+),"tid":(\d+).*"bytes":([^,]+),"to":"([^"]+)', line):
                sent[(found[1], found[2]), found[4]] += float(found[3])
            elif '"thread_name"' in line:
                event = json.loads(line.rstrip(",\n"))
                names[str(event["pid"]), str(event["tid"])] = event["args"]["name"]
    matrix: dict[tuple[str, str], float] = collections.defaultdict(float)
    for (track, receiver), size in sent.items():
        matrix[track[0] + names[track].split()[0], receiver] += size
    return matrix


class Study:
    """One program's recordings, and the models that are learnt from them."""

    def __init__(self, name: str, path: str) -> None:
        self.name, self.path, self.program = name, path, PROGRAMS[name]
        self.learning_s = 0.0

    def defines(self, run: Run) -> list[str]:
        return [f"-D{label}={value}" for label, value in self.program.values(run).items()]

    def recording(self, run: Run, suffix: str = "") -> str:
        trace = f"{self.name}-{'-'.join(map(str, run))}{suffix}.trace"
        if not Path(trace).exists():
            if not self.path:
                raise SystemExit(f"{trace} is missing; name the program, as {self.name}=PATH")
            printed("archsim", "record", "-o", trace, *self.defines(run), "--", *MPIRUN, run[0],
                    *self.program.command(self.path, run))
        return trace

    def learn(self, model: str, runs: list[Run], *options: str) -> Any:
        traces = [self.recording(run) for run in runs]
        start_s = children_s()
        found = result("learn", *traces, "-o", model, *options)
        self.learning_s = children_s() - start_s
        return found

    def advice(self, target: Run) -> list[Run]:
        wanted = ",".join([f"procs={target[0]}", *(word[2:] for word in self.defines(target))])
        advice = self.learn(f"{self.name}.xml", self.program.small, "--target", wanted)["advice"]
        labels = self.program.labels.split()
        return [(advice["procs"], *(round(advice["labels"][label]) for label in labels))
                ] if advice else []

    def estimates(self, runs: list[Run], target: Run) -> Iterator[float]:
        """A curve through the small runs' replays, by the whole size and by a rank's."""
        steps = {run: self.program.values(run).get("steps", 1) for run in [*runs, target]}
        seconds = [result("run", "karolina", self.recording(run), *SLOW)["makespan_s"]
                   * steps[target] / steps[run] for run in runs]
        for power in 0, 1 / 3 if self.program.size_is_local else -1 / 3:
            Path("runs.csv").write_text("cores,size,seconds\n" + "".join(
                f"{run[0]},{run[1] * run[0]**power},{time}\n" for run, time in zip(runs, seconds)))
            yield result("estimate", "runs.csv", "-n", target[0],
                         f"-Dsize={target[1] * target[0]**power}")["points"][0]["makespan_s"]

    def compare(self, model: str, runs: list[Run], target: Run, matrix: bool) -> list[float]:
        """Print a row, and return the errors of the model on both networks, and of the curve."""
        predicted = [model, "-n", str(target[0]), *self.defines(target)]
        pairs = [(result("run", "karolina", *predicted, *network),
                  result("run", "karolina", self.recording(target), *network))
                 for network in NETWORKS]
        cells = [f"{pairs[0][0][key] / pairs[0][1][key] - 1:+.1%}"
                 for key in ("transfers", "transfer_bytes")]
        if matrix:
            ours, theirs = traffic(*predicted), traffic(self.recording(target))
            misplaced = sum(abs(ours[pair] - theirs[pair]) for pair in {*ours, *theirs})
            cells.append(f"{misplaced / sum(theirs.values()):.1%}")
        errors = [mine["makespan_s"] / replay["makespan_s"] - 1 for mine, replay in pairs]
        errors.append(min((time / pairs[1][1]["makespan_s"] - 1
                           for time in self.estimates(runs, target)), key=abs))
        inside = sum(mine["interval_s"][0] <= replay["makespan_s"] <= mine["interval_s"][1]
                     for mine, replay in pairs)
        print("", Path(model).stem, target[0], *cells, *(f"{error:+.0%}" for error in errors),
              f"{inside} of 2", f"x {pairs[0][0]['interval_s'][1] / pairs[0][0]['makespan_s']:.1f}",
              "", sep=" | ", flush=True)
        return errors


def accuracy(studies: list[Study], options: argparse.Namespace) -> None:
    print("| Program | Ranks | Messages | Bytes |" + " Matrix |" * options.matrix,
          "karolina | Slow | estimate, slow | Inside | Upper end |")
    errors, notes = [], []
    for study in studies:
        model, runs = f"{study.name}.xml", study.program.small
        for target in study.program.large:
            if options.advised:
                model = f"{study.name}-advised.xml"
                runs = study.program.small + study.advice(target)
            found = study.learn(model, runs)
            row = study.compare(model, runs, target, options.matrix)
            errors += [[abs(error) for error in row]] * found["ranks"].count("form a grid")
        notes.append(f"{model}: {len(Path(model).read_text().splitlines())} lines, learnt in "
                     f"{study.learning_s:.1f} CPU seconds")
    for name, column in zip(["karolina", "Slow", "estimate, slow"], zip(*errors)):
        print(f"Grid codes, {name}: median {statistics.median(column):.1%}, "
              f"worst {max(column):.1%}")
    print(*notes, sep="\n")


def repeats(studies: list[Study], _: argparse.Namespace) -> None:
    print("| Program | Ranks | Replays of three recordings | Median difference | Largest |")
    for study in studies:
        run = study.program.small[-1]
        times = [result("run", "karolina", study.recording(run, f"-take{take}"))["makespan_s"]
                 for take in (1, 2, 3)]
        apart = sorted(abs(times[i] / times[i - 1] - 1) for i in range(3))
        print(f"| {study.name} | {run[0]} | {', '.join(f'{time:.3g} s' for time in times)} "
              f"| {apart[1]:.1%} | {apart[2]:.1%} |", flush=True)


def overhead(studies: list[Study], _: argparse.Namespace) -> None:
    """On two ranks, with the whole problem of the first large run. It needs GNU time."""
    print("| Program | Untraced | Traced, over that: least of five | Median |")
    for study in studies:
        ranks, size, *rest = study.program.large[0]
        size *= round((ranks / 2) ** (1 / 3)) if study.program.size_is_local else 1
        command = [*MPIRUN, 2, "/usr/bin/time", "-f%e", "-owall.txt",
                   *study.program.command(study.path, (2, size, *rest))]
        times: list[list[float]] = [[], []]
        for traced in [0, 1] * 5:
            printed(*["archsim", "record", "-o", "overhead.trace", "--"] * traced, *command)
            times[traced].append(float(Path("wall.txt").read_text().split()[0]))
        least = min(times[1]) / min(times[0]) - 1
        median = statistics.median(times[1]) / statistics.median(times[0]) - 1
        print(f"| {study.name} | {min(times[0]):.2f} s | {least:+.1%} | {median:+.1%} |",
              flush=True)


def main() -> None:
    tables = {"accuracy": accuracy, "repeats": repeats, "overhead": overhead}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("folder", type=Path, help="of the recordings and the models")
    parser.add_argument("programs", nargs="+", metavar="NAME[=PATH]",
                        help=f"of {', '.join(PROGRAMS)}")
    parser.add_argument("--advised", action="store_true",
                        help="add the recording that learn advises for each large run")
    parser.add_argument("--matrix", action="store_true",
                        help="also compare the bytes between each two ranks, which is slow")
    options = parser.parse_args()
    studies = []
    for name, _, path in (word.partition("=") for word in options.programs):
        if name not in PROGRAMS:
            parser.error(f"no program '{name}'; there are {', '.join(PROGRAMS)}")
        studies.append(Study(name, os.path.abspath(path) if "/" in path else path))
    options.folder.mkdir(exist_ok=True)
    os.chdir(options.folder)
    tables[options.table](studies, options)


if __name__ == "__main__":
    main()
