#!/usr/bin/env python3
"""Run archsim beside SimGrid and LogGOPSim on the same files, as docs/performance.md reports.

A peer is used if it is on the PATH: smpirun, or txt2bin and LogGOPSim.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

import peer_workloads as workloads
from peer_recordings import read_actions

ROOT = Path(__file__).resolve().parents[2]
RANKS = (64, 512, 4096)
NETWORKS = ("backbone", "fattree", "torus")
GOAL_MESSAGES = 500_000
# For each of RANKS, about as many messages as keep SimGrid under half a minute.
TRACE_MESSAGES = {"halo": (300_000, 150_000, 75_000), "fft": (300_000, 262_000, 66_000),
                  "farm": (300_000, 200_000, 25_000), "random": (200_000, 50_000, 33_000)}
SLOW_CASES = {("fft", 4096, "torus"): 16_400, ("random", 4096, "torus"): 8_200}
SIMGRID_OPTIONS = ("smpi/allreduce:rdb", "network/model:CM02", "network/crosstraffic:0",
                   "network/TCP-gamma:0")


class Run(NamedTuple):
    cpu_s: float
    peak_mib: float
    makespan_s: float


class Case(NamedTuple):
    workload: str
    ranks: int
    network: str


def measure(folder: Path, command: list[str], makespan: str = "", unit_s: float = 1) -> Run:
    """The makespan is the last match of that pattern in what the command prints."""
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as output:
        # A child of Python would inherit Python's peak memory; time's own CPU clock is too coarse.
        child = subprocess.Popen(["time", "-f", "%M", "-o", peak.name, *command], cwd=folder,
                                 stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        output.seek(0)
        printed = output.read()
        found = re.findall(makespan, printed) if makespan else ["0"]
        if status != 0 or not found:
            sys.exit(f"{' '.join(command)} failed in {folder}:\n{printed[-2000:]}")
        return Run(usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024,
                   float(found[-1]) * unit_s)


def trace_messages(case: Case) -> int:
    if case.workload not in TRACE_MESSAGES:  # a recording
        return 0
    return SLOW_CASES.get(case, TRACE_MESSAGES[case.workload][RANKS.index(case.ranks)])


def run_simgrid(folder: Path, case: Case) -> Run:
    return measure(folder, ["smpirun", "-no-privatize", "-np", str(case.ranks), "-platform",
                            f"{case.network}.xml", "-hostfile", "hosts.txt", "-replay",
                            "traces.txt", *(f"--cfg={option}" for option in SIMGRID_OPTIONS)],
                   r"Simulation time (\S+)")


def run_loggopsim(folder: Path, _: Case) -> Run:
    parse = measure(folder, ["txt2bin", "-i", "schedule.goal", "-o", "schedule.bin"])
    run = measure(folder, ["LogGOPSim", "-b", "-f", "schedule.bin"], r"at host \d+: (\d+)", 1e-9)
    (folder / "schedule.bin").unlink()
    return Run(parse.cpu_s + run.cpu_s, max(parse.peak_mib, run.peak_mib), run.makespan_s)


class Peer(NamedTuple):
    name: str
    programs: tuple[str, ...]
    networks: tuple[str, ...]
    messages: Callable[[Case], int]
    write: Callable[[workloads.Programs, Path], None]
    run: Callable[[Path, Case], Run]
    operands: tuple[str, str]  # archsim's


PEERS = {
    "simgrid": Peer("SimGrid", ("smpirun",), NETWORKS, trace_messages,
                    workloads.write_for_simgrid, run_simgrid, ("{}.xml", "traces.txt")),
    "loggopsim": Peer("LogGOPSim", ("txt2bin", "LogGOPSim"), ("loggops",),
                      lambda case: GOAL_MESSAGES,
                      workloads.write_for_loggopsim, run_loggopsim, ("{}", "schedule.goal"))}


def prepare(peer: Peer, case: Case, options: argparse.Namespace) -> tuple[Path, int]:
    """The folder of the case's files, and how many messages they hold."""
    wanted = round(peer.messages(case) * options.scale)
    folder: Path = options.cache / f"{peer.name.lower()}-{case.workload}-{case.ranks}-{wanted}"
    count = folder / "messages.txt"
    if not count.exists():
        folder.mkdir(parents=True, exist_ok=True)
        programs = workloads.WORKLOADS[case.workload](case.ranks, wanted)
        peer.write(programs, folder)
        count.write_text(f"{workloads.count_messages(programs)}\n")
    return folder, int(count.read_text())


def prepare_recording(path: Path, options: argparse.Namespace) -> list[Case]:
    """Writes its files where `prepare` will find them."""
    traces = read_actions(path)
    if len(traces) not in RANKS:
        sys.exit(f"{path}: the networks are for {RANKS} ranks, not {len(traces)}")
    folder = options.cache / f"simgrid-{path.stem}-{len(traces)}-0"
    folder.mkdir(parents=True, exist_ok=True)
    workloads.write_traces(traces, folder)
    sends = sum(line.startswith(("send ", "isend ")) for trace in traces for line in trace)
    (folder / "messages.txt").write_text(f"{sends}\n")
    return [Case(path.stem, len(traces), network) for network in options.networks]


def best_of(run: Callable[[], Run], repeats: int) -> Run:
    """A busy machine only adds time. Long runs are steady enough to be run once."""
    runs = [run()]
    while len(runs) < repeats and runs[0].cpu_s < 3:
        runs.append(run())
    return min(runs)


def compare(peer: Peer, case: Case, options: argparse.Namespace) -> tuple[Run, Run]:
    folder, messages = prepare(peer, case, options)
    kept = folder / f"{case.network}.json"
    if not kept.exists():
        kept.write_text(json.dumps(best_of(lambda: peer.run(folder, case), options.repeats)))
    theirs = Run(*json.loads(kept.read_text()))
    command = [str(options.archsim.resolve()), "run", peer.operands[0].format(case.network),
               peer.operands[1], "--json"]
    ours = best_of(lambda: measure(folder, command, r'"makespan_s": ([^,]+)'), options.repeats)
    print(f"{case.workload:8} {case.ranks:5} {case.network:8} {messages:8}"
          f" {theirs.cpu_s:8.2f} {ours.cpu_s:8.3f} {theirs.cpu_s / ours.cpu_s:6.1f}x"
          f" {theirs.peak_mib:7.0f} {ours.peak_mib:7.0f} {theirs.peak_mib / ours.peak_mib:5.1f}x"
          f" {theirs.makespan_s:10.6f} {ours.makespan_s:10.6f}"
          f" {ours.makespan_s / theirs.makespan_s - 1:+7.2%}", flush=True)
    return theirs, ours


def report(peer: Peer, cases: list[Case], options: argparse.Namespace) -> None:
    print(f"\n{peer.name:32} {'CPU (s)':^25} {'peak memory (MiB)':^22} {'makespan (s)':^29}\n"
          "workload ranks network  messages     peer  archsim   ratio"
          "    peer archsim  ratio       peer    archsim     gap")
    pairs = [compare(peer, case, options) for case in cases]
    for name, ratios in (("CPU", [theirs.cpu_s / ours.cpu_s for theirs, ours in pairs]),
                         ("Memory", [theirs.peak_mib / ours.peak_mib for theirs, ours in pairs])):
        print(f"{name}: {statistics.geometric_mean(ratios):.1f}x less in the geometric mean, "
              f"{min(ratios):.1f}x at worst")
    gaps = [abs(ours.makespan_s / theirs.makespan_s - 1) for theirs, ours in pairs]
    print(f"Makespan: {statistics.median(gaps):.2%} apart in the median, {max(gaps):.2%} at worst")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, choices in (("peers", [*PEERS]), ("workloads", [*workloads.WORKLOADS]),
                          ("networks", [*NETWORKS])):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=choices)
    parser.add_argument("--ranks", nargs="+", type=int, choices=RANKS, default=RANKS)
    parser.add_argument("--scale", type=float, default=1, help="times the usual messages")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts (default 3)")
    parser.add_argument("--cache", type=Path,
                        help="keep the files and the peers' results here, and reuse them")
    parser.add_argument("--recorded", nargs="+", type=Path, default=[], metavar="TRACE",
                        help="replay these recordings of real programs in SimGrid instead")
    parser.add_argument("--archsim", type=Path, default=ROOT / "build/bin/archsim")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.cache = options.cache or Path(scratch)
        if options.recorded:
            report(PEERS["simgrid"], [case for path in options.recorded
                                      for case in prepare_recording(path, options)], options)
            return
        for peer in (PEERS[name] for name in options.peers):
            if not all(map(shutil.which, peer.programs)):
                print(f"\n{peer.name} is left out: it needs {' and '.join(peer.programs)}")
                continue
            report(peer, [Case(workload, ranks, network) for ranks in options.ranks
                          for workload in options.workloads for network in peer.networks
                          if network in options.networks or network not in NETWORKS], options)


if __name__ == "__main__":
    main()
