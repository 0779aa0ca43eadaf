#!/usr/bin/env python3
"""Print the errors of collectives on real clusters that docs/accuracy.md states."""

import argparse
import csv
import json
import math
import os
import statistics
import tempfile
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from measuring import ROOT, printed

KINDS = ["allgather", "allreduce", "alltoall", "barrier", "bcast"]
ALGORITHM = f"""<algorithm name="collective">
  <param name="block" default="1B"/>
  <param name="kind" default="barrier" choices="{' '.join(KINDS)}"/>
  <process>
    <if test="kind == allgather"><allgather size="block"/></if>
    <else test="kind == allreduce"><allreduce size="block"/></else>
    <else test="kind == alltoall"><alltoall size="block"/></else>
    <else test="kind == bcast"><broadcast size="block"/></else>
    <else><barrier/></else>
  </process>
</algorithm>"""
# What probe assumes was chosen with these clusters in view. So each is judged by the row of this
# list that is best for all the others. A row changes only what the benchmarks did not measure.
ASSUMPTIONS = ["", "collectives=mpich", "net_efficiency=1", "net_bandwidth=6GB/s",
               "net_bandwidth=12GB/s", "rank_overhead=0.125us", "rank_overhead=0.5us"]


class Timing(NamedTuple):
    folder: str
    kind: str
    nodes: int
    ranks: int
    size: int
    seconds: float

    @property
    def cluster(self) -> str:
        name = self.folder.split("_")[0]
        return name if name.startswith("aws") else name.split("-")[0]


Errors = dict[Timing, float]


def read_timings(data: Path) -> dict[str, list[Timing]]:
    with open(data / "collectives.csv", newline="") as file:
        rows = sorted(Timing(f"{row['cluster']}_{row['mpi']}", row["collective"],
                             int(row["nodes"]), int(row["ranks"]), int(row["bytes"]),
                             float(row["seconds"])) for row in csv.DictReader(file))
    rows = [row for row in rows
            if (row.size > 0 or row.kind == "barrier") and (data / row.folder).is_dir()]
    return {folder: list(own) for folder, own in groupby(rows, lambda row: row.folder)}


def as_benchmarks(timings: list[Timing]) -> list[str]:
    """The files that IMB would have printed."""
    names = []
    for (kind, nodes, ranks), rows in groupby(timings, lambda row: row[1:4]):
        names.append(f"{kind}_{nodes}nodes.out")
        sized = kind != "barrier"
        Path(names[-1]).write_text(
            f"# Benchmarking {kind.title()}\n# #processes = {ranks}\n"
            f"{'#bytes' * sized} #repetitions t_min[usec] t_max[usec] t_avg[usec]\n" + "".join(
                f"{row.size if sized else ''} 1" + f" {1e6 * row.seconds:.3f}" * 3 + "\n"
                for row in rows))
    return names


def probe(data: Path, like: Timing, more: list[str]) -> set[str]:
    """Writes m.xml, and returns the parameters that it assumes."""
    found = json.loads(printed("archsim", "probe", "-o", "m.xml", "--json", "--per-node",
                               like.ranks // like.nodes, *sorted((data / like.folder).glob("*")),
                               *more))
    assumed = {name for name, row in found["parameters"].items() if not row["measured"]}
    return assumed | {"net_efficiency"} | (set() if found["library"] else {"collectives"})


def errors_of(timings: list[Timing], setting: str = "") -> Errors:
    Path("runs.csv").write_text("cores,kind,block,seconds\n" + "".join(
        f"{row.ranks},{row.kind},{row.size}B,{row.seconds}\n" for row in timings))
    runs = json.loads(printed("archsim", "validate", "m.xml", "collective.xml", "runs.csv",
                              "--json", "-j1", *[f"-D{setting}"] * bool(setting)))["runs"]
    assert [run["measured_s"] for run in runs] == [row.seconds for row in timings]
    return {row: abs(math.log(run["predicted_s"] / row.seconds)) for row, run in zip(timings, runs)}


def factor(errors: Errors) -> float:
    return math.exp(statistics.median(errors.values()))


def of_cluster(errors: Errors, cluster: str, inside: bool = True) -> Errors:
    return {row: error for row, error in errors.items() if (row.cluster == cluster) == inside}


def leave_out(tried: list[Errors]) -> Errors:
    judged: Errors = {}
    for cluster in {row.cluster for row in tried[0]}:
        scores = [factor(of_cluster(errors, cluster, False)) for errors in tried]
        judged |= of_cluster(tried[scores.index(min(scores))], cluster)
    return judged


def print_table(columns: dict[str, Errors]) -> None:
    print("| Cluster | Times |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 2) + "|")
    first = next(iter(columns.values()))
    for cluster in [*sorted({row.cluster for row in first}), "All"]:
        own = [errors if cluster == "All" else of_cluster(errors, cluster)
               for errors in columns.values()]
        print(f"| {cluster} | {len(own[0])} |",
              " | ".join(f"{factor(errors):.2f}" if errors else "" for errors in own), "|")


def measure(data: Path, options: argparse.Namespace) -> None:
    tried: list[Errors] = [{} for _ in ASSUMPTIONS[:1 if options.shipped else None]]
    taught: dict[int, Errors] = {1: {}, 2: {}}
    for timings in read_timings(data).values():
        judged = [row for row in timings if row.nodes > 1 and row.ranks <= options.most_ranks and
                  (row.size.bit_length() + row.nodes.bit_length()) % options.stride == 0 or
                  row.kind == "barrier"]
        if not judged:
            continue
        assumed = probe(data, timings[0], [])
        shipped = errors_of(judged)
        for errors, setting in zip(tried, ASSUMPTIONS):
            errors |= errors_of(judged, setting) if setting.split("=")[0] in assumed else shipped
        for fewest, errors in taught.items():
            known = sorted({row.nodes for row in timings if row.nodes >= fewest})[:2]
            if larger := [row for row in judged if row.nodes > known[-1]]:
                probe(data, timings[0], as_benchmarks([r for r in timings if r.nodes in known]))
                errors |= errors_of(larger)
    print_table({"Point-to-point alone": tried[0], "The same, left out": leave_out(tried),
                 "With the two smallest node counts": taught[1],
                 "With the two smallest above one": taught[2]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data",
                        help="the folder that holds collectives/")
    parser.add_argument("--most-ranks", type=int, default=1 << 20, help="leave out larger runs")
    parser.add_argument("--stride", type=int, default=1, help="judge every so many sizes")
    parser.add_argument("--shipped", action="store_true", help="try no other assumptions")
    options = parser.parse_args()
    data = options.data.resolve() / "collectives"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("collective.xml").write_text(ALGORITHM)
        measure(data, options)


if __name__ == "__main__":
    main()
