#!/usr/bin/env python3
"""Print how often intervals and walltimes hold on made-up truths, as docs/accuracy.md states it.

A truth is a program and a copy of the machine `generic` whose speeds are not the file's. It is
measured on one or two nodes, and then predicted and planned on 64 from the file and those runs.
"""

import argparse
import math
import random
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from accuracy import archsim
from inputs import write_rows

NODE_CORES = 8
NODES = 64
MACHINE = ["-Dsockets=1", f"-Dcores_per_socket={NODE_CORES}"]
LONG_RUN_STEPS = 100_000

# The file's figure, and the factor within which a truth's lies, evenly in its logarithm.
SPEEDS = {"net_bandwidth": (12e9, "B/s", 2), "net_latency": (1.2e-6, "s", 3),
          "message_cost": (0.2e-6, "s", 3), "memory_bandwidth": (125e9, "B/s", 2),
          "core_bandwidth": (13e9, "B/s", 1.5), "core_flops": (40e9, "flop/s", 3)}

EXCHANGES = {
    "halo": '<parallel><send to="(rank + 1) % procs" size="8B * ceil(n^(2/3))"/>'
            '<receive from="(rank - 1) % procs"/></parallel><allreduce size="8B"/>',
    "reduction": '<allreduce size="8B"/><allreduce size="8B"/><allreduce size="1KiB"/>',
    "transpose": '<alltoall size="8B * ceil(n / procs^2)"/>'}

# Once in 20,000 steps, one rank stops for some seconds.
STALL = '<if test="rank == 0 and uniform(0, 1) lt 0.05"><compute time="{:.6g}s"/></if>'


class Outcome(NamedTuple):
    kind: str
    nodes_measured: int
    stalls: bool
    error: float
    half_width: float
    inside: bool
    walltime_ratio: float | None  # None where plan asks for a benchmark


def program(chance: random.Random, kind: str, stall_s: float) -> str:
    """Steps come in rounds of 1,000, after each of which a stall may happen."""
    flop, traffic = 10 ** chance.uniform(1, 2.5), chance.choice([16, 32, 64])
    return f"""<algorithm name="truth">
  <param name="n" default="1e7"/><param name="rounds" default="10" type="whole"/>
  <process><repeat times="rounds">
    <repeat times="1000">
      <compute type="double" count="{flop:.4g} * n / procs" bytes="{traffic}B * n / procs"/>
      {EXCHANGES[kind]}
    </repeat>
    {STALL.format(stall_s) if stall_s else ""}
  </repeat></process>
</algorithm>"""


def try_truth(seed: int, folder: Path) -> Outcome:
    chance = random.Random(seed)
    kind, nodes = chance.choice(list(EXCHANGES)), chance.choice([1, 2])
    truth = [f"-D{name}={value * factor ** chance.uniform(-1, 1):.6g}{unit}"
             for name, (value, unit, factor) in SPEEDS.items()]
    noise, size = chance.uniform(0.01, 0.04), 10 ** chance.uniform(7, 8)
    stalls = chance.random() < 0.25
    model, fitted = folder / "truth.xml", folder / "fit.xml"
    model.write_text(program(chance, kind, size * 1e-7 if stalls else 0))

    def measure(cores: int, *values: str) -> float:
        run = archsim("run", "generic", model, *MACHINE, *truth, *values, "-n", cores,
                      "--seed", chance.randrange(1000, 1 << 30))
        return float(run["makespan_s"]) * math.exp(chance.gauss(0, noise))

    rows = [{"n": n, "cores": cores, "seconds": measure(cores, f"-Dn={n}")}
            for n in (round(size / 4), round(size / 2), round(size))
            for cores in (nodes * NODE_CORES // 2, nodes * NODE_CORES)]
    archsim("fit", "generic", model, write_rows(folder / "runs.csv", rows), *MACHINE, "-o", fitted)
    job = [f"-Dn={round(size)}", f"-Drounds={LONG_RUN_STEPS // 1000}"]
    real_s = measure(NODES * NODE_CORES, *job)
    asked = ["generic", model, *MACHINE, *job, "-n", NODES * NODE_CORES, "--calibration", fitted]
    run = archsim("run", *asked)
    low_s, high_s = run["interval_s"]
    choice = archsim("plan", *asked, "--store", folder / "none.db").get("choice")
    return Outcome(kind, nodes, stalls, abs(run["makespan_s"] / real_s - 1),
                   (high_s - low_s) / 2 / run["makespan_s"], low_s <= real_s <= high_s,
                   choice["bound_s"] / real_s if choice else None)


def report(name: str, outcomes: list[Outcome]) -> None:
    if not outcomes:
        return
    ratios = [one.walltime_ratio for one in outcomes if one.walltime_ratio]
    print(f"| {name} | {len(outcomes)} | {statistics.median(one.error for one in outcomes):.1%} "
          f"| {statistics.mean(one.inside for one in outcomes):.1%} "
          f"| {statistics.median(one.half_width for one in outcomes):.0%} | {len(ratios)} "
          f"| {sum(ratio < 1 for ratio in ratios)} | {statistics.median(ratios or [0]):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcomes = [try_truth(arguments.first_seed + i, Path(folder))
                    for i in range(arguments.count)]
    print("| Truths | Count | Median error | Inside the interval | Half-width | Planned | Killed "
          "| Median walltime / run |\n|---|---|---|---|---|---|---|---|")
    report("**All**", outcomes)
    for nodes, name in ((1, "Measured on one node"), (2, "Measured on two")):
        report(name, [one for one in outcomes if one.nodes_measured == nodes])
    for kind in EXCHANGES:
        report(f"With a {kind}", [one for one in outcomes if one.kind == kind])
    report("With stalls", [one for one in outcomes if one.stalls])


if __name__ == "__main__":
    main()
