#!/usr/bin/env python3
"""Print the errors and times that docs/accuracy.md states for GPUs and for training."""

import argparse
import csv
import itertools
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Iterable

from accuracy import ROOT, Check, archsim, report, validate

Row = dict[str, str]
RUNS = ROOT / "examples/training"


def rows_of(table: Path) -> list[Row]:
    with table.open() as file:
        return list(csv.DictReader(file))


def defines(**values: object) -> list[str]:
    return [f"-D{name}={value}" for name, value in values.items() if value != ""]


def report_errors(name: str, errors: list[float]) -> None:
    print(f"| {name} | {len(errors)} | {statistics.median(errors):.1%} "
          f"| {statistics.mean(errors):.1%} | {max(errors):.0%} | | |", flush=True)


def products(data: Path, folder: Path) -> None:
    for gpu in "a100", "h100":
        table = folder / "products.csv"
        table.write_text("m,n,k,cores,seconds\n" + "".join(
            f"{row['m']},{row['n']},{row['k']},1,{row['time_ms']}ms\n"
            for row in rows_of(data / f"training/gemm-{gpu}.csv")))
        report(f"Matrix products, {gpu.upper()}",
               validate(f"dgx-{gpu}", "matmul", table, "--cross"))


def fit_and_predict(folder: Path, model: list[str], seen: list[Row],
                    unseen: list[Row]) -> list[Check]:
    for name, rows in ("seen", seen), ("unseen", unseen):
        with (folder / f"{name}.csv").open("w") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    archsim("fit", *model, folder / "seen.csv", "-o", folder / "fit.xml")
    return validate(*model, folder / "unseen.csv", "--calibration", folder / "fit.xml")


def by_model_size(name: str, machine: list[str], rows: list[Row], folder: Path) -> None:
    """--cross would leave out only one layout of a model at a time, which is easier."""
    def size(row: Row) -> tuple[str, str]:
        return row["layers"], row["hidden"]
    report(name, [check for out in sorted({size(row) for row in rows})
                  for check in fit_and_predict(folder, [machine[0], "transformer", *machine[1:]],
                                               [row for row in rows if size(row) != out],
                                               [row for row in rows if size(row) == out])])


def vtrain(_: Path, folder: Path) -> None:
    by_model_size("vTrain, many nodes", ["dgx-a100"], rows_of(RUNS / "vtrain-many-nodes.csv"),
                  folder)


def one_node(data: Path, folder: Path) -> None:
    by_model_size("vTrain, one node", ["dgx-a100", "-Dgpu_memory=40GiB"],
                  rows_of(data / "training/vtrain-one-node.csv"), folder)


def mosaic(_: Path, folder: Path) -> None:
    rows = rows_of(RUNS / "mosaic-a100-40gb.csv")
    rows += [row | {"gpu_memory": "80GiB"} for row in rows_of(RUNS / "mosaic-a100-80gb.csv")]
    by_model_size("MosaicML, A100", ["dgx-a100"], rows, folder)
    by_model_size("MosaicML, H100", ["dgx-h100"], rows_of(RUNS / "mosaic-h100.csv"), folder)


def selene(_: Path, folder: Path) -> None:
    runs = RUNS / "selene.csv"
    report("Selene, shipped", validate("dgx-a100", "transformer", runs))
    others = [*RUNS.glob("mosaic-a100*.csv"), RUNS / "vtrain-many-nodes.csv"]
    archsim("fit", "dgx-a100", "transformer", *sorted(others), "-o", folder / "fit.xml")
    report("Selene, fitted without it",
           validate("dgx-a100", "transformer", runs, "--calibration", folder / "fit.xml"))


def memory(data: Path, _: Path) -> None:
    """The table leaves kv_heads empty for runs that failed; most of the others have one a head."""
    verdicts = []
    for row in rows_of(data / "training/fits-h100.csv"):
        fits, cores = row.pop("fits") == "1", row.pop("cores")
        done = subprocess.run([str(ROOT / "build/bin/archsim"), "run", "dgx-h100", "transformer",
                               "-n", cores, "--calibration=none", *defines(**row)],
                              capture_output=True, text=True, check=False)
        if done.returncode and "does not fit" not in done.stderr:
            raise RuntimeError(done.stderr)
        verdicts.append((fits, done.returncode == 0))
    print(f"Memory: {statistics.mean(a == b for a, b in verdicts):.1%} of {len(verdicts)} right; "
          f"wrongly 'fits' {verdicts.count((False, True))}, "
          f"wrongly 'does not fit' {verdicts.count((True, False))}")


def as_printed(rows: list[Row]) -> str:
    """One run of all_reduce_perf, as it prints it."""
    gpus, nodes = int(rows[0]["gpus"]), int(rows[0]["nodes"])
    return "\n".join([
        *(f"# Rank {rank} Pid 1 on n{rank * nodes // gpus} device 0 [0x1] {rows[0]['gpu']}"
          for rank in range(gpus)),
        "# size count type redop time algbw busbw",
        *(f"{row['bytes']} {int(row['bytes']) // 4} float sum {row['time_us']} 0 {row['busbw_gbs']}"
          for row in rows)])


def nccl(data: Path, folder: Path) -> None:
    (folder / "sum.xml").write_text('<algorithm><param name="size" default="1B"/><process '
                                    'needs="gpu"><allreduce size="size"/></process></algorithm>')
    table = [row for row in rows_of(data / "nccl/abci.csv") if row["op"] == "allreduce"]
    together = []
    for gpu in sorted({row["gpu"] for row in table}):
        own, files = [row for row in table if row["gpu"] == gpu], []
        for gpus in sorted({row["gpus"] for row in own if int(row["nodes"]) <= 2}):
            files.append(folder / f"{gpus}.txt")
            files[-1].write_text(as_printed([row for row in own if row["gpus"] == gpus]))
        archsim("probe", *files, "-o", folder / "abci.xml")
        errors = [abs(archsim("run", folder / "abci.xml", folder / "sum.xml", "-n", row["gpus"],
                              f"-Dsize={row['bytes']}B")["makespan_s"] * 1e6
                      / float(row["time_us"]) - 1) for row in own if int(row["nodes"]) > 2]
        report_errors(f"All-reduce, {gpu}", errors)
        together += errors
    report_errors("All-reduce, both", together)


def from_two_nodes(folder: Path, machine: list[str], runs: Iterable[Row]) -> list[Check]:
    parts: dict[bool, list[Row]] = {True: [], False: []}
    for run in runs:
        parts[int(run.pop("nodes")) <= 2].append(run)
    return fit_and_predict(folder, ["gpu-cluster", "cnn", *machine], parts[True], parts[False])


def resnet(data: Path, folder: Path) -> None:
    v100 = defines(tensor_flops="125Tflop/s", float_flops="15.7Tflop/s", gpu_bandwidth="900GB/s",
                   nvlink="150GB/s")
    dlperf: list[Check] = []
    series = itertools.groupby(sorted(rows_of(data / "training/resnet50-dlperf.csv"),
                                      key=lambda row: (row["framework"], row["precision"])),
                               lambda row: (row["framework"], row["precision"]))
    for (_, precision), rows in series:
        dlperf += from_two_nodes(folder, [*v100, *defines(network="100Gb/s", nics=1)], (
            {"nodes": row["nodes"], "cores": row["gpus"], "batch": row["batch_per_gpu"],
             "precision": "half" if precision == "AMP" else "float", "steps": "1",
             "seconds": str(int(row["gpus"]) * int(row["batch_per_gpu"])
                            / float(row["images_per_s"]))} for row in rows))
    abci: list[Check] = []
    for gpu, machine in (("A100", defines(gpu_memory="40GiB", network="800Gb/s", nics=4)),
                         ("V100", [*v100, *defines(gpus=4, network="200Gb/s", nics=2)])):
        abci += from_two_nodes(folder, machine, (
            {"nodes": row["nodes"], "cores": row["gpus"], "batch": row["batch_per_gpu"],
             "seconds": row["train_s"]}
            for row in rows_of(data / "training/resnet50-abci.csv") if row["gpu"] == gpu))
    report("ResNet-50, DLPerf", dlperf)
    report("ResNet-50, ABCI", abci)
    report("ResNet-50, both", dlperf + abci)


def cpu_seconds(*arguments: object) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = used()
    archsim(*arguments)
    return used() - before


def speed(data: Path, _: Path) -> None:
    for row in rows_of(RUNS / "selene.csv")[-1], rows_of(RUNS / "vtrain-many-nodes.csv")[-1]:
        del row["seconds"], row["cores"]
        least = min(cpu_seconds("run", "dgx-a100", "transformer", "-n", 512, *defines(**row))
                    for _ in range(5))
        print(f"One step on 512 GPUs, tp={row['tp']} pp={row['pp']}: {1e3 * least:.0f} ms")
    seconds = cpu_seconds("run", "dgx-h100", "-n", 16384, "-Dseq=8192", "-Dglobal_batch=2048",
                          data / "training/configs/meta-llama--Meta-Llama-3.1-405B.json")
    print(f"The best layout for 405 B weights on 16,384 GPUs: {seconds:.1f} s")


PARTS = {part.__name__: part for part in (products, vtrain, one_node, mosaic, selene, memory, nccl,
                                          resnet, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"by default all of: {' '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts or PARTS:
            PARTS[part](options.data, Path(folder))


if __name__ == "__main__":
    main()
