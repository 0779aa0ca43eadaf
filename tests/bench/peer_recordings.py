"""Turn what `archsim record` wrote of a real program into a trace that SimGrid can replay too."""

import sys
from collections import defaultdict
from pathlib import Path

HOST_FLOPS = 1e9  # of the platforms, on which a computation shall take as long as it did
# Lines that describe the program or its files, which SimGrid's format has no words for.
UNTOLD = {"version", "timed", "label", "threads", "memory", "phase", "read", "write", "sleep",
          "within", "unmodelled"}


def read_actions(path: Path) -> list[list[str]]:
    """Each rank's actions. Its groups must hold all ranks in order, as SimGrid has only those."""
    actions: dict[int, list[str]] = defaultdict(list)
    started: dict[int, list[str]] = defaultdict(list)
    groups = set()
    flops_scale = 1.0
    with path.open() as lines:
        for words in (line.split() for line in lines if not line.startswith("#")):
            rank, verb, operands = int(words[0]), words[1], words[2:]
            if verb == "group":
                groups.add(tuple(map(int, operands[1:])))
                continue
            if verb == "isend":
                started[rank].append(f"{rank} {operands[0]} {operands[1]}")
            elif verb == "irecv":
                started[rank].append(f"{operands[0]} {rank} {operands[1]}")
            elif verb == "await":
                verb, operands = "wait", [started[rank][int(operands[0])]]
            elif verb == "timed":
                flops_scale = HOST_FLOPS / float(operands[0])
            elif verb == "compute":
                operands = [str(round(flops_scale * float(operands[0])))]
            if verb not in UNTOLD:
                actions[rank].append(" ".join([verb, *operands]))
    if groups - {tuple(range(len(actions)))}:
        sys.exit(f"{path}: SimGrid cannot replay a program that splits its ranks into groups")
    return [actions[rank] for rank in range(len(actions))]
