#!/usr/bin/env python3
"""Print the errors of learnt models on real clusters, each fitted to its two smallest runs.

The tables are LLNL's (MIT licence), with the columns series, cluster, nodes, ranks, steps, seconds
and the size. A model must hold what its table times: for miniFE, the main loop alone.
"""

import argparse
import csv
import itertools
import re
import tempfile
from pathlib import Path

from learning import result
from measuring import printed

FITTED = 2
# Stand-ins with each cluster's cores and memory bandwidth, and a first guess at its latency.
CLOUD = {"memory_bandwidth": "205GB/s", "net_latency": "15us"}
MACHINES: dict[str, tuple[str, dict[str, str]]] = {
    "opal": ("barbora", {}),
    "quartz": ("barbora", {}),
    "aws-hpc6a-eks": ("generic", {"cores_per_socket": "48", **CLOUD}),
    "google-c2d": ("generic", {"cores_per_socket": "28", **CLOUD}),
}


def stand_in(cluster: str, path: Path) -> Path:
    """A copy with other defaults, since `fit` leaves alone what -D sets."""
    name, defaults = MACHINES[cluster]
    printed("archsim", "show", name, "-o", path)
    for param, value in defaults.items():
        path.write_text(re.sub(f'(name="{param}" default=")[^"]*', rf"\g<1>{value}",
                               path.read_text()))
    return path


def labels(row: dict[str, str]) -> dict[str, str]:
    found = {"size": row.get("size"), "n": row.get("nx"), "steps": row["steps"]}
    return {name: value for name, value in found.items() if value}


def per_node(row: dict[str, str]) -> str:
    return str(-(-int(row["ranks"]) // int(row["nodes"])))


def write(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def compare(model: str, rows: list[dict[str, str]], folder: Path) -> None:
    machine = stand_in(rows[0]["cluster"], folder / "machine.xml")
    runs, curve, tuned = folder / "runs.csv", folder / "curve.csv", folder / "tuned.xml"
    write(runs, [{"cores": row["ranks"], "per_node": per_node(row), **labels(row),
                  "seconds": row["seconds"]} for row in rows[:FITTED]])
    write(curve, [{"cores": row["ranks"], "seconds": row["seconds"]} for row in rows[:FITTED]])
    result("fit", machine, model, runs, "-o", tuned)
    for row in rows[FITTED:]:
        seconds = float(row["seconds"])
        ours = result("run", machine, model, "--calibration", tuned, "-n", row["ranks"],
                      "--per-node", per_node(row),
                      *(f"-D{name}={value}" for name, value in labels(row).items()))
        theirs = result("estimate", curve, "-n", row["ranks"])["points"][0]
        print("", row["cluster"], row["series"], row["ranks"],
              *(f"{one['makespan_s'] / seconds - 1:+.0%}" for one in (ours, theirs)),
              "Yes" if ours["interval_s"][0] <= seconds <= ours["interval_s"][1] else "No", "",
              sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("table", type=Path)
    parser.add_argument("cluster", choices=MACHINES)
    options = parser.parse_args()
    # Quartz's runs of 8 ranks alone have more than a core for each rank.
    rows = [row for row in csv.DictReader(options.table.read_text().splitlines())
            if row["cluster"] == options.cluster and int(row["threads"]) <= 2]
    print("| Cluster | Series | Ranks | Model | estimate | Inside |")
    with tempfile.TemporaryDirectory() as folder:
        for _, series in itertools.groupby(rows, lambda row: row["series"]):
            compare(options.model, list(series), Path(folder))


if __name__ == "__main__":
    main()
