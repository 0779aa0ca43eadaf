#!/usr/bin/python3
"""Time every command and format, through the command and the library, at three sizes.

It prints two tables, and on standard error each figure as it is taken.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

import inputs
import peer_workloads
from meshes import MPI_SETTINGS, MPIRUN
from peers import ROOT, Run, measure

REPORT = "txt csv json h5 svg html"
DRAWING = "txt json dot svg xml"
COMMON_FORMATS = REPORT.split()
REPEAT_UNDER_S = 0.05


class Case(NamedTuple):
    name: str
    counted: str
    sizes: tuple[int, int, int]
    prepare: Callable[[int], str]  # writes the inputs of a size, and gives the command line
    formats: str = ""


class Timing(NamedTuple):
    command: Run
    library_s: float
    formats: dict[str, tuple[float, float]]  # the whole command, and the library's writing alone


def shell(line: str) -> None:
    subprocess.run(line, shell=True, check=True, stdout=subprocess.DEVNULL)


def written(write: Callable[[Path, int], object], name: str, line: str) -> Callable[[int], str]:
    def prepare(size: int) -> str:
        write(Path(name), size)
        return line
    return prepare


def simgrid_trace(messages: int) -> str:
    peer_workloads.write_for_simgrid(peer_workloads.irregular(64, messages), Path())
    return "run fattree.xml traces.txt"


def goal_schedule(messages: int) -> str:
    peer_workloads.write_for_loggopsim(peer_workloads.irregular(100, messages), Path())
    return "run loggops schedule.goal"


def write_graph(path: Path, tasks: int) -> None:
    inputs.write_random_graph(path, tasks, 3e6)


def write_runs(path: Path, count: int) -> None:
    inputs.write_rows(path, inputs.made_up_runs(count, ["omp"]))


def write_store(path: Path, count: int) -> None:
    inputs.write_rows(Path("runs.csv"), inputs.made_up_runs(count, ["omp", "mpi"]))
    shell(f"archsim runs add salomon runs.csv --store {path}")
    shell("archsim runs make-input input.h5 -D nx=360 -D ny=420 -D nz=500")


def timed_program(runs: int) -> str:
    inputs.write_timings(Path("runs.csv"), runs)
    Path("job.xml").write_text(inputs.TIMED_PROGRAM)
    return "fit anselm job.xml runs.csv"


def machines(count: int) -> str:
    shell("archsim show generic -o generic.xml")
    text = Path("generic.xml").read_text()
    for i in range(count):
        Path(f"m{i}.xml").write_text(text.replace('"generic"', f'"m{i}"')
                                     .replace('"125GB/s"', f'"{60 + i}GB/s"'))
    return "choose kwave-mpi -n 32..256*2 " + " ".join(f"m{i}.xml" for i in range(count))


def mesh(triangles: int) -> str:
    shell(f"'{ROOT}/examples/mesh/plate.py' {round((triangles / 12) ** 0.5)} >plate.msh")
    return f"partition barbora plate.msh -n {max(4, triangles // 300)}"


def recorded(calls: int) -> str:
    shell(f"mpicc -O2 -o heat '{ROOT}/examples/record/heat.c' -lm")
    return f"record --machine generic -- {' '.join(MPIRUN)} 1 ./heat 8 {calls // 6}"


def ring_trace(calls: int) -> str:
    with open("ring.trace", "w", encoding="utf-8") as file:
        file.write("0 timed 1000000000 0 desk\n0 phase 1 1 0 halo relax\n")
        for rank in range(8):
            file.write((f"{rank} compute 1000000 1\n{rank} isend {(rank + 1) % 8} 0 800\n"
                        f"{rank} recv {(rank - 1) % 8} 0 800\n{rank} waitall\n") * (calls // 24))
    return "learn ring.trace"


def cube(name: str) -> Callable[[int], str]:
    """The algorithm's file, on the nearest cube of processes."""
    def prepare(processes: int) -> str:
        shutil.copy(ROOT / name, "halo.xml")
        side = round(processes ** (1 / 3))
        return (f"run generic halo.xml -D side={side} --mapping search" if "graphs" in name
                else f"run generic halo.xml -n {side ** 3} -D steps=2")
    return prepare


def many_inputs(count: int) -> str:
    for i in range(count):
        shell(f"archsim runs make-input in{i}.h5 -D nx={128 + i} -D ny=128 -D nz=128")
    return "plan salomon --store runs.db " + " ".join(f"in{i}.h5" for i in range(count))


KWAVE = "karolina kwave-mpi -D nx=600 -D ny=360 -D nz=700"
CASES = (
    Case("`run`, a long log", "steps", (1, 3, 30),
         lambda n: f"run {KWAVE} -D nt={n} -n {350 if n > 1 else 16} --no-fold", REPORT),
    Case("`run`, a halo exchange", "processes", (27, 2197, 21952), cube("tests/bench/halo.xml"),
         REPORT),
    Case("`run --explain`, all-to-all", "cores", (16, 500, 5000),
         lambda n: f"run karolina kwave-mpi -D nx=5000 -D ny=90 -D nz={n} -n {n} --explain"),
    Case("`run --samples`", "samples", (10, 300, 3000),
         lambda n: f"run anselm kwave-omp -D nx=200 --samples {n}"),
    Case("`run`, a long program", "phases", (10, 1500, 15000),
         written(inputs.write_long_program, "long.xml", "run barbora long.xml -n 40")),
    Case("`run`, a SimGrid trace", "messages", (256, 25000, 250000), simgrid_trace),
    Case("`run`, an OTF2 archive", "messages", (256, 10000, 100000),
         written(lambda path, n: inputs.write_otf2(path, 16, n // 16), "ring", "run generic ring")),
    Case("`run`, OTF2 with uneven gathers", "ranks", (4, 200, 2000),
         written(lambda path, n: inputs.write_otf2(path, n, 20, True), "ring", "run generic ring")),
    Case("`run`, a GOAL schedule", "messages", (400, 25000, 250000), goal_schedule),
    Case("`run`, a DOT graph", "tasks", (30, 2000, 20000),
         written(write_graph, "graph.dot", "run barbora graph.dot -n 200"), "map"),
    Case("`run --mapping search`", "processes", (8, 125, 1331), cube("examples/graphs/halo.xml"),
         "rankfile"),
    Case("`run`, a pool", "tasks", (1000, 70000, 700000),
         lambda n: f"run barbora farm -n 300 -D tasks={n} -D spread=0.7 -D policy=stealing"),
    Case("`run --hostfile`", "processes", (4, 300, 3000),
         lambda n: written(inputs.write_hosts, "hosts", f"run lumi-c stencil -n {n} -D steps=2 "
                           "--hostfile hosts")(n // 3 + 1)),
    Case("`run`, reading and writing", "processes", (16, 5000, 50000),
         lambda n: written(inputs.write_checkpoints, "io.xml", f"run karolina io.xml -n {n}")(n)),
    Case("`run`, a search of layouts", "GPUs", (8, 320, 3200),
         lambda n: f"run dgx-h100 transformer -n {n} -D global_batch={2 * n}"),
    Case("`run -o graph.dot`", "phases", (10, 1500, 15000),
         written(inputs.write_long_program, "long.xml", "run barbora long.xml -n 4"), "dot"),
    Case("`sweep`", "points", (8, 200, 2000),
         lambda n: f"sweep anselm kwave-omp -n 2..16*2 -D nx=65..{64 + n // 4}", REPORT),
    Case("`fit`", "runs", (12, 100, 1000), timed_program, f"{REPORT} xml"),
    Case("`validate`", "runs", (8, 300, 3000),
         written(write_runs, "runs.csv", "validate salomon kwave-omp runs.csv"), REPORT),
    Case("`validate --cross`", "runs", (4, 10, 100),
         written(write_runs, "runs.csv", "validate barbora kwave-omp runs.csv --cross")),
    Case("`estimate`", "runs", (12, 3000, 30000),
         written(inputs.write_timings, "runs.csv", "estimate runs.csv -n 1..4096*2"), REPORT),
    Case("`estimate`, Extra-P's JSON", "runs", (12, 3000, 30000),
         written(inputs.write_extrap, "runs.jsonl", "estimate runs.jsonl -n 1..4096*2")),
    Case("`choose`", "machines", (2, 10, 100), machines, REPORT),
    Case("`partition`", "triangles", (1200, 12000, 120000), mesh, "parts csv json h5 svg html"),
    Case("`plan`", "stored runs", (10, 2000, 20000),
         written(write_store, "runs.db", "plan salomon input.h5 --store runs.db"),
         f"{REPORT} pbs slurm"),
    Case("`plan`, many inputs", "inputs", (2, 20, 200), many_inputs),
    Case("`plan --job-log`", "jobs", (500, 15000, 150000),
         written(inputs.write_waits, "log.swf",
                 "plan salomon kwave --store runs.db --job-log log.swf")),
    Case("`runs add`", "runs", (10, 3000, 30000),
         written(write_runs, "runs.csv", "runs add salomon runs.csv --store out.db")),
    Case("`runs list`", "runs", (10, 3000, 30000),
         written(write_store, "runs.db", "runs list --store runs.db"), "txt csv json h5 html"),
    Case("`show`, a machine", "unlike nodes", (4, 300, 3000),
         written(inputs.write_unlike_nodes, "nodes.xml", "show nodes.xml"), DRAWING),
    Case("`show`, a program", "phases", (10, 1500, 15000),
         written(inputs.write_long_program, "long.xml", "show long.xml"), DRAWING),
    Case("`show`, a DOT graph", "tasks", (30, 2000, 20000),
         written(write_graph, "graph.dot", "show graph.dot"), "txt json dot svg"),
    Case("`jobs --policy easy`", "jobs", (100, 15000, 150000),
         written(lambda path, n: inputs.write_log(path, n, 0.8), "log.swf",
                 f"jobs generic log.swf -n {inputs.LOG_CORES} --policy easy"), REPORT),
    Case("`jobs`, aligned `sacct`", "jobs", (100, 15000, 150000),
         written(inputs.write_sacct, "log.sacct", "jobs generic log.sacct")),
    Case("`jobs`, Slurm's completion log", "jobs", (100, 15000, 150000),
         written(inputs.write_jobcomp, "jobcomp.log", "jobs generic jobcomp.log")),
    Case("`power`", "rows", (1000, 150000, 1500000),
         written(lambda path, n: inputs.write_exports(path, n, 4), ".", "power load.csv power.csv"),
         f"{REPORT} xml"),
    Case("`probe --topology`", "cores", (24, 96, 960),
         written(lambda path, n: inputs.write_topology(path, n // 12), "lstopo.xml",
                 "probe --topology lstopo.xml"), "txt json xml"),
    Case("`probe`, nccl-tests", "rows", (30, 900, 9000),
         written(inputs.write_nccl, "nccl.txt", "probe nccl.txt")),
    Case("`record`", "MPI calls", (60, 100000, 1000000), recorded, "trace"),
    Case("`learn`", "MPI calls", (240, 100000, 1000000), ring_trace, "txt json xml"),
)


def remove_outputs() -> None:
    for path in Path().glob("out.*"):
        path.unlink()


def with_options(words: list[str], *options: str) -> list[str]:
    return [words[0], *options, *words[1:]]


def time_command(words: list[str], repeats: int) -> Run:
    """The least of some runs, or one if it is long."""
    threaded = words[0] in ("run", "sweep", "fit", "validate", "choose", "plan")
    runs: list[Run] = []
    while len(runs) < repeats and sum(run.cpu_s for run in runs) < REPEAT_UNDER_S:
        runs.append(measure(Path(), ["archsim", *with_options(words, *["-j1"] * threaded)]))
        remove_outputs()
    return min(runs)


def time_library(words: list[str], formats: list[str]) -> list[float]:
    """The work, then each format's writing."""
    line = with_options(words, *(f"-oout.{name}" for name in formats))
    printed = subprocess.check_output(["bench_everything", *line], text=True)
    remove_outputs()
    return [float(seconds) for seconds in re.findall(r"^seconds (\S+)", printed, re.M)]


def time_case(case: Case, size: int, repeats: int) -> Timing:
    words, formats = case.prepare(size).split(), case.formats.split()
    runs = [time_command(with_options(words, f"-oout.{name}"), repeats) for name in formats]
    command = runs[0] if words[0] == "record" else time_command(words, repeats)
    library_s, *writing = time_library(words, formats)
    if formats and words[0] == "run":  # without a file, no log is kept
        library_s = time_library(words, [])[0]
    timing = Timing(command, library_s,
                    {name: (run.cpu_s, own_s) for name, run, own_s in zip(formats, runs, writing)})
    print(f"{case.name}, {size:,} {case.counted}: {ms(command.cpu_s)} / {ms(library_s)} ms",
          *(f"{name} {ms(whole)} / {ms(own)}" for name, (whole, own) in timing.formats.items()),
          sep="; ", file=sys.stderr, flush=True)
    return timing


def ms(seconds: float) -> str:
    return f"{1e3 * seconds:,.{0 if seconds >= 0.00995 else 1}f}"


def growth(times: list[float]) -> str:
    """None for what ends under a millisecond, which is noise."""
    return f"{times[-1] / times[-2]:.1f}x" if len(times) > 1 and times[-1] >= 1e-3 else ""


def print_table(head: list[str], rows: list[list[str]]) -> None:
    for row in head, ["---"] * len(head), *rows:
        print("|", " | ".join(row), "|")


def print_commands(results: dict[Case, list[Timing]]) -> None:
    print_table(["Command", "Small, large, larger", "Command, ms", "Library, ms", "Growth",
                 "Memory"],
                [[case.name,
                  f"{'; '.join(f'{size:,}' for size in case.sizes[:len(timings)])} {case.counted}",
                  "; ".join(ms(timing.command.cpu_s) for timing in timings),
                  "; ".join(ms(timing.library_s) for timing in timings),
                  growth([timing.library_s for timing in timings]),
                  f"{timings[-1].command.peak_mib:,.0f} MiB"] for case, timings in results.items()])


def format_row(case: Case, timings: list[Timing]) -> list[str]:
    def cell(name: str) -> str:
        if name not in timings[-1].formats:
            return ""
        grown = growth([timing.formats[name][1] for timing in timings])
        return " / ".join(map(ms, timings[-1].formats[name])) + (f" ({grown})" if grown else "")

    others = (f"`.{name}` {cell(name)}" for name in case.formats.split()
              if name not in COMMON_FORMATS)
    return [case.name, " / ".join(map(ms, max(timings[0].formats.values()))),
            *map(cell, COMMON_FORMATS), "; ".join(others)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the rows whose name has one of these")
    parser.add_argument("--quick", action="store_true", help="only the small inputs, once")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--keep", type=Path, help="a new folder that keeps the inputs")
    options = parser.parse_args()
    os.environ.update(MPI_SETTINGS, PATH=f"{options.build.resolve() / 'bin'}:{os.environ['PATH']}")
    cases = [case for case in CASES if any(word in case.name for word in options.words or [""])
             and (case.prepare != recorded or shutil.which("mpicc"))]
    results: dict[Case, list[Timing]] = {case: [] for case in cases}
    with tempfile.TemporaryDirectory() as scratch:
        top = (options.keep or Path(scratch)).resolve()
        for case in cases:
            for size in case.sizes[:1] if options.quick else case.sizes:
                folder = top / "-".join([*re.findall(r"\w+", case.name), str(size)])
                folder.mkdir(parents=True)
                os.chdir(folder)
                results[case].append(time_case(case, size, 1 if options.quick else 3))
    print_commands(results)
    print()
    print_table(["Command", "Small, slowest", *(f"`.{name}`" for name in COMMON_FORMATS), "Others"],
                [format_row(case, timings) for case, timings in results.items() if case.formats])


if __name__ == "__main__":
    main()
