"""Check that folders use each other in one direction only, by includes and by symbols.

Usage, from the root of a checkout: check_layers.py BUILD FILE...
The FILEs are the C sources and headers, and BUILD is a build that holds their objects.
"""

import json
import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator, NamedTuple

PUBLIC = "archsim"
LIBRARY = {PUBLIC, "core", "arch", "algo", "viz", "plan"}
PROJECT = LIBRARY | {"cli", "tests", "examples"}
MAY_USE = {
    "include": {PUBLIC},
    "core": {PUBLIC, "core"},
    "arch": {PUBLIC, "core", "arch"},
    "algo": {PUBLIC, "core", "algo"},
    "viz": {PUBLIC, "core", "viz"},
    "plan": LIBRARY,
    "cli": LIBRARY | {"cli"},
    "examples": {PUBLIC},
}
# Each of these uses only those before it. Other folders need only be free of cycles.
CORE = [f"core/{name}" for name in """
    base text expr curve machine placement collective algorithm calibration
    partition flow engine rules/sharing rules/loggops rules runtime runtime/pool
    source/program source/graph source/mesh
    mapping mapping/ranks mapping/schedule mapping/mesh simulate
    study study/uncertainty study/fit study/sweep study/estimate study/partition
""".split()]
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
ENGINE_STATE = re.compile(r'\bengine->|"core/engine/state\.h"')


class Use(NamedTuple):
    user: Path
    used: Path
    how: str


def lines(files: list[Path]) -> Iterator[tuple[Path, int, str]]:
    for path in files:
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            yield path, number, line


def includes(files: list[Path]) -> Iterator[Use]:
    for path, number, line in lines(files):
        if match := INCLUDE.match(line):
            header = Path(match[2])
            system = match[1] == "<" and header.parts[0] not in PROJECT
            beside = path.parts[0] == "examples" and (path.parent / header.parts[0]).is_file()
            if not system and not beside:
                yield Use(path, header, f"{path}:{number} includes {header}")


def references(build: Path, files: list[Path]) -> Iterator[Use]:
    sources = {path.resolve(): path for path in files if path.suffix == ".c"}
    objects = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        if source := sources.get(Path(entry["file"]).resolve()):
            output = entry["command"].rpartition(" -o ")[2].split()[0]
            objects[str(Path(entry["directory"], output))] = source
    if not objects:
        sys.exit(f"{build} is not a build of this checkout")
    listing = subprocess.run(["nm", "--portability", "--print-file-name", "--extern-only",
                              *objects], stdout=subprocess.PIPE, text=True, check=False)
    if listing.returncode != 0:
        sys.exit(f"build everything in {build} first")
    symbols = [(objects[file], name, kind) for file, name, kind
               in re.findall(r"^(.*): (\S+) (\S)", listing.stdout, re.MULTILINE)]
    # The tracing library defines MPI's functions, but it is MPI that their callers use.
    homes = {name: source for source, name, kind in symbols
             if kind != "U" and not name.startswith("MPI_")}
    for source, name, kind in symbols:
        if kind == "U" and name in homes:
            yield Use(source, homes[name], f"{source} uses {name} of {homes[name]}")


def bounds_faults(uses: list[Use]) -> Iterator[str]:
    for user, used, how in uses:
        allowed = MAY_USE.get(user.parts[0], PROJECT)
        if used.parts[0] not in allowed or ".." in used.parts:
            yield (f"{how}, but {user.parts[0]}/ may use, by a path from the root, only "
                   f"{', '.join(sorted(allowed))}")


def order_faults(files: list[Path], uses: list[Use]) -> Iterator[str]:
    for folder in sorted({str(path.parent) for path in files if path.parts[0] == "core"}):
        if folder not in CORE:
            yield f"{folder} has no place in the order of core's layers, in {Path(__file__).name}"
    for user, used, how in uses:
        lower, upper = str(user.parent), str(used.parent)
        if lower in CORE and upper in CORE[CORE.index(lower) + 1:]:
            yield f"{how}, but {upper} is a layer above {lower}"


def cycle_faults(uses: list[Use]) -> Iterator[str]:
    graph: dict[Path, dict[Path, str]] = {}
    for user, used, how in uses:
        if user.parent != used.parent and user.parts[0] != "core":
            graph.setdefault(user.parent, {}).setdefault(used.parent, how)
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle = error.args[1]
            steps = [graph[user].pop(used) for used, user in zip(cycle, cycle[1:])]
            yield "folders use each other: " + "; ".join(steps)


def engine_faults(files: list[Path]) -> Iterator[str]:
    for path, number, line in lines(files):
        if path.parent != Path("core/engine") and ENGINE_STATE.search(line):
            yield f"{path}:{number} reaches into the engine's struct from outside core/engine"


def main() -> int:
    build, *files = map(Path, sys.argv[1:])
    product = [path for path in files if path.parts[0] in LIBRARY | {"cli"}]
    uses = [*includes(files), *references(build, product)]
    inner = [use for use in uses if use.user in product]
    faults = [*bounds_faults(uses), *order_faults(product, inner), *cycle_faults(inner),
              *engine_faults(product)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
