"""The programs that learning.py measures: how each is started, and its small and large runs."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Run = tuple[int, ...]  # the ranks, and then a value for each label


@dataclass
class Program:
    arguments: str
    labels: str
    small: list[Run]
    large: list[Run]
    size_is_local: bool = False  # the first label is an edge of a rank's part
    deck: tuple[str, str] | None = None  # the name and the text of an input file

    def values(self, run: Run) -> dict[str, int]:
        return dict(zip(self.labels.split(), run[1:]))

    def command(self, path: str, run: Run) -> list[str]:
        sides, rest = {}, run[0]
        for name, left in ("pz", 3), ("py", 2), ("px", 1):
            sides[name] = max(d for d in range(1, rest + 1) if rest % d == 0 and d**left <= rest)
            rest //= sides[name]
        values: dict[str, object] = {**sides, **self.values(run)}
        values.update(root=ROOT, folder=Path(path).parent)
        if self.deck:
            Path(self.deck[0]).write_text(self.deck[1].format(**values))
        return [path] + [word.format(**values) for word in self.arguments.split()]


CLOVER_DECK = """*clover
state 1 density=0.2 energy=1.0
state 2 density=1.0 energy=2.5 geometry=rectangle xmin=0.0 xmax=5.0 ymin=0.0 ymax=2.0
x_cells={n}
y_cells={n}
xmin=0.0
ymin=0.0
xmax=10.0
ymax=10.0
initial_timestep=0.04
max_timestep=0.04
end_step={steps}
*endclover
"""
PENNANT_DECK = """cstop {steps}
tstop 1.0
meshtype rect
meshparams {n} {n} 1.0 1.0
uinitradial -1.0
bcx 0.0
bcy 0.0
dtinit 1.e-4
chunksize 512
"""


PROGRAMS = {
    "lammps": Program(
        "-in {root}/examples/lammps/in.lj -var n {n} -var steps {steps} -log none", "n steps",
        [(8, 20, 80), (18, 20, 40), (27, 18, 80), (27, 27, 60)],
        [(64, 48, 100), (125, 55, 60), (216, 63, 40)]),
    "lulesh": Program(
        "-s {size} -i {steps}", "size steps",
        [(8, 12, 40), (8, 20, 20), (27, 10, 20), (27, 16, 40)],
        [(64, 24, 30), (125, 22, 30), (216, 18, 30)], True),
    "comd": Program(
        "-i {px} -j {py} -k {pz} -x {n} -y {n} -z {n} -N {steps} -n 5", "n steps",
        [(8, 20, 20), (18, 21, 10), (27, 18, 20), (27, 27, 10)],
        [(64, 48, 10), (125, 55, 10), (216, 63, 10)]),
    "hpcg": Program(
        "--nx={n} --ny={n} --nz={n} --rt=0", "n",
        [(8, 16), (8, 24), (27, 16), (27, 24)], [(64, 32)], True),
    "minife": Program(
        "-nx {n} -ny {n} -nz {n}", "n",
        [(8, 48), (16, 48), (27, 60), (32, 80)], [(64, 120), (125, 140), (216, 150)]),
    "fftw": Program(
        "{n} {steps}", "n steps",
        [(4, 64, 8), (8, 96, 4), (16, 128, 4), (32, 128, 8)], [(64, 256, 4), (96, 288, 4)]),
    "minimd": Program(
        "-i {folder}/in.lj.miniMD -s {n} -n {steps}", "n steps",
        [(8, 20, 80), (18, 20, 40), (27, 18, 80), (27, 27, 60)],
        [(64, 48, 60), (125, 55, 40), (216, 63, 40)]),
    "hpccg": Program(
        "{n} {n} {n}", "n", [(4, 24), (8, 40), (16, 20), (27, 32)], [(64, 48), (125, 40)], True),
    "cloverleaf": Program(
        "", "n steps", [(9, 480, 20), (16, 480, 40), (25, 400, 30), (25, 800, 20)],
        [(64, 1600, 30), (144, 2160, 20)], deck=("clover.in", CLOVER_DECK)),
    "pennant": Program(
        "noh.pnt", "n steps", [(9, 180, 40), (16, 160, 80), (25, 250, 60), (25, 400, 30)],
        [(64, 800, 40), (144, 1080, 30)], deck=("noh.pnt", PENNANT_DECK)),
    "amg": Program(
        "-n {n} {n} {n} -P {px} {py} {pz} -problem 1", "n",
        [(8, 16), (8, 28), (27, 16), (27, 24)], [(64, 30), (125, 24)], True),
}
