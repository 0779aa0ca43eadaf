"""The workloads of peers.py, written as SimGrid traces and platforms or as GOAL schedules."""

import math
import random
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

MILLISECOND = 1_000_000  # in nanoseconds, and in flops at the hosts' 1 Gflop/s
KIB = 1024


class Message(NamedTuple):
    peer: int
    tag: int
    size: int


class Phase(NamedTuple):
    """One of: work, messages that all start together, an all-reduce. A rank does one at a time."""

    work: int = 0
    receives: tuple[Message, ...] = ()
    sends: tuple[Message, ...] = ()
    allreduce: int = 0


Programs = list[list[Phase]]


def halo(ranks: int, messages: int) -> Programs:
    """A periodic 3-D grid swaps 32 KiB faces, computes for 1 ms, and sums one number."""
    side = round(ranks ** (1 / 3))
    steps = max(1, round(messages / ranks / (6 + math.log2(ranks))))

    def step(rank: int) -> list[Phase]:
        x, y, z = rank % side, rank // side % side, rank // side**2
        around = [(x + 1, y, z), (x - 1, y, z), (x, y + 1, z), (x, y - 1, z),
                  (x, y, z + 1), (x, y, z - 1)]
        peers = [i % side + j % side * side + k % side * side**2 for i, j, k in around]
        faces = Phase(
            receives=tuple(Message(peer, face ^ 1, 32 * KIB) for face, peer in enumerate(peers)),
            sends=tuple(Message(peer, face, 32 * KIB) for face, peer in enumerate(peers)))
        return [faces, Phase(work=MILLISECOND), Phase(allreduce=8)]

    return [step(rank) * steps for rank in range(ranks)]


def fft(ranks: int, messages: int) -> Programs:
    """1 ms of work, then 16 KiB to each other rank in turn; to a sample, if that is too many."""
    rounds = max(1, messages // ranks)
    distances = sorted(random.Random(1).sample(range(1, ranks), min(rounds, ranks - 1)))

    def step(rank: int) -> list[Phase]:
        return [Phase(work=MILLISECOND)] + [
            Phase(receives=(Message((rank - distance) % ranks, 0, 16 * KIB),),
                  sends=(Message((rank + distance) % ranks, 0, 16 * KIB),))
            for distance in distances]

    return [step(rank) * round(rounds / len(distances)) for rank in range(ranks)]


def farm(ranks: int, messages: int) -> Programs:
    """Rank 0 serves the others in turn: an 8 KiB task, 0.5 to 1.5 ms, a 1 KiB result."""
    draw = random.Random(1)
    programs: Programs = [[] for _ in range(ranks)]
    workers = list(range(1, ranks))
    turns = workers * max(1, round(messages / 2 / len(workers)))
    for turn, worker in enumerate(turns + workers):
        if turn >= len(workers):
            programs[0].append(Phase(receives=(Message(worker, 1, KIB),)))
        if turn < len(turns):
            programs[0].append(Phase(sends=(Message(worker, 0, 8 * KIB),)))
            programs[worker] += [Phase(receives=(Message(0, 0, 8 * KIB),)),
                                 Phase(work=round(draw.uniform(0.5, 1.5) * MILLISECOND)),
                                 Phase(sends=(Message(0, 1, KIB),))]
    return programs


def irregular(ranks: int, messages: int) -> Programs:
    """0.1 to 1 ms of work, then 256 B to 256 KiB to each of four random ranks, or of fewer."""
    draw = random.Random(1)
    programs: Programs = [[] for _ in range(ranks)]
    partners = min(4, max(1, messages // ranks))
    for step in range(max(1, round(messages / partners / ranks))):
        sent = [tuple(Message((rank + distance) % ranks, step, round(256 * 1024**draw.random()))
                      for distance in draw.sample(range(1, ranks), partners))
                for rank in range(ranks)]
        due: list[list[Message]] = [[] for _ in range(ranks)]
        for rank, sends in enumerate(sent):
            for message in sends:
                due[message.peer].append(message._replace(peer=rank))
        for program, receives, sends in zip(programs, due, sent):
            program += [Phase(work=round(draw.uniform(0.1, 1) * MILLISECOND)),
                        Phase(receives=tuple(receives), sends=sends)]
    return programs


WORKLOADS: dict[str, Callable[[int, int], Programs]] = {
    "halo": halo, "fft": fft, "farm": farm, "random": irregular}


def spelled_out(programs: Programs, rank: int) -> Iterator[Phase]:
    """A rank's phases, with recursive doubling in place of each all-reduce."""
    for phase in programs[rank]:
        if not phase.allreduce:
            yield phase
            continue
        for level in range(len(programs).bit_length() - 1):
            swap = (Message(rank ^ 1 << level, 99, phase.allreduce),)
            yield Phase(receives=swap, sends=swap)


def count_messages(programs: Programs) -> int:
    return sum(len(phase.sends) for rank in range(len(programs))
               for phase in spelled_out(programs, rank))


def actions(phase: Phase) -> list[str]:
    if phase.work or phase.allreduce:
        return [f"compute {phase.work}" if phase.work else f"allreduce {phase.allreduce} 0"]
    lines = [f"{verb} {message.peer} {message.tag} {message.size}"
             for verb, messages in (("recv", phase.receives), ("send", phase.sends))
             for message in messages]
    return lines if len(lines) == 1 else ["i" + line for line in lines] + ["waitall"]


def networks(ranks: int) -> dict[str, str]:
    """The attributes that make a SimGrid cluster each network, for a power of 8 hosts."""
    side = round(ranks ** (1 / 3))
    leaf = 1 << (ranks.bit_length() - 1) // 2
    return {
        "backbone": f'bb_bw="{1.25 * ranks / 4}GBps" bb_lat="1us"',
        "fattree": 'topology="FAT_TREE" '
                   f'topo_parameters="2;{leaf},{ranks // leaf};1,{leaf // 2};1,1"',
        "torus": f'topology="TORUS" topo_parameters="{side},{side},{side}"'}


def write_for_simgrid(programs: Programs, folder: Path) -> None:
    write_traces([["init", *(line for phase in program for line in actions(phase)), "finalize"]
                  for program in programs], folder)


def write_traces(traces: list[list[str]], folder: Path) -> None:
    """A file of actions for each rank, and the platforms to replay them on."""
    ranks = range(len(traces))
    (folder / "ranks").mkdir(exist_ok=True)
    for rank, lines in enumerate(traces):
        (folder / f"ranks/{rank}.txt").write_text("".join(f"{rank} {line}\n" for line in lines))
    (folder / "traces.txt").write_text("".join(f"ranks/{rank}.txt\n" for rank in ranks))
    (folder / "hosts.txt").write_text("".join(f"h{rank}\n" for rank in ranks))
    for name, attributes in networks(len(ranks)).items():
        (folder / f"{name}.xml").write_text(f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="h" suffix="" radical="0-{ranks[-1]}" speed="1Gf" bw="1.25GBps"
           lat="1us" sharing_policy="SPLITDUPLEX" {attributes}/>
</platform>
""")


def goal_lines(phases: Iterator[Phase]) -> Iterator[str]:
    earlier: list[int] = []
    label = 0
    for phase in phases:
        operations = [f"calc {phase.work}"] if phase.work else [
            *(f"recv {m.size}b from {m.peer} tag {m.tag}" for m in phase.receives),
            *(f"send {m.size}b to {m.peer} tag {m.tag}" for m in phase.sends)]
        for label, operation in enumerate(operations, label + 1):
            yield f"l{label}: {operation}\n"
            yield from (f"l{label} requires l{other}\n" for other in earlier)
        earlier = list(range(label - len(operations) + 1, label + 1))


def write_for_loggopsim(programs: Programs, folder: Path) -> None:
    with open(folder / "schedule.goal", "w") as file:
        file.write(f"num_ranks {len(programs)}\n")
        for rank in range(len(programs)):
            file.write(f"\nrank {rank} {{\n")
            file.writelines(goal_lines(spelled_out(programs, rank)))
            file.write("}\n")
