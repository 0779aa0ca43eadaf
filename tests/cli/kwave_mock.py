"""Stands in for k-Wave's solvers, and for the commands of a cluster, under their names.

Each call is appended to $MOCK_CALLS. A solver writes a console log as its output file, which
`runs add` tells from its content, and needs $MOCK_LEGS calls when it is given a checkpoint.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path


def console_log(grid: list[int], steps: int, cores: int, seconds: float,
                solver: str = "OMP v1.3") -> str:
    lines = [f"kspaceFirstOrder-{solver}", f"Number of CPU threads: {cores}",
             f"Domain dimensions: {' x '.join(map(str, grid))}", f"Simulation time steps: {steps}",
             *(f"Elapsed time: {phase_s:.2f}s" for phase_s in [0.25, 1, seconds, 0.5])]
    return "+---+\n" + "".join(f"| {line:>40} |\n" for line in lines)


def solve(name: str, words: list[str]) -> None:
    parser = argparse.ArgumentParser()
    for option in ["-i", "-o", "--checkpoint_file"]:
        parser.add_argument(option, type=Path)
    for option in ["-t", "--benchmark", "--checkpoint_interval"]:
        parser.add_argument(option, type=int)
    options, _ = parser.parse_known_args(words)
    if saved := options.checkpoint_file:
        legs = int(saved.read_text()) + 1 if saved.exists() else 1
        saved.write_text(str(legs))
        if legs < int(os.environ["MOCK_LEGS"]):
            return
        saved.unlink()
    job = json.loads(subprocess.check_output(["archsim", "plan", "salomon", options.i, "--json",
                                              "--store", "/nonexistent"]))
    (nx, ny, nz), steps = job["grid"], options.benchmark or job["steps"]
    cores = options.t or int(os.environ["MOCK_RANKS"])
    solver = next((kind for kind in ["MPI", "CUDA"] if kind in name), "OMP")
    options.o.write_text(console_log(job["grid"], steps, cores,
                                     nx * ny * nz * steps * 1e-7 / cores, f"{solver} v1.3"))


def main(name: str, words: list[str]) -> None:
    with open(os.environ["MOCK_CALLS"], "a", encoding="utf-8") as calls:
        print(json.dumps([name, *words]), file=calls)
    if name in ["mpirun", "srun"]:
        start = 2 if name == "mpirun" else 5
        os.environ["MOCK_RANKS"] = words[1].removeprefix("--ntasks=")
        os.execvp(words[start], words[start:])
    if name in ["qsub", "sbatch"] and (text := sys.stdin.read()):
        count = len(list(Path().glob("submitted-*")))
        Path(f"submitted-{count + 1}").write_text(text, encoding="utf-8")
    if "-i" in words:
        solve(name, words)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
