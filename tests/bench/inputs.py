"""Seeded inputs of any size, for the scripts that time archsim."""

import csv
import itertools
import random
import time
from pathlib import Path
from typing import Any, Iterable

LOG_CORES = 4096
MONITORED_NODES = 41
MONITORING_START = 1511913600
TIMED_PROGRAM = """<algorithm name="job">
  <param name="size" default="100"/>
  <param name="serial" default="10ms" fit="3"/>
  <param name="parallel" default="2s" fit="3"/>
  <process><compute time="size * (serial + parallel / procs)"/><allreduce size="8B"/></process>
</algorithm>"""


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    listed = list(rows)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(listed[0]))
        writer.writeheader()
        writer.writerows(listed)
    return path


def made_up_runs(count: int, solvers: list[str]) -> Iterable[dict[str, Any]]:
    """Nearly all differ, which is the slowest case."""
    draw = random.Random(1)
    for solver in itertools.islice(itertools.cycle(solvers), count):
        nx, ny, nz = (draw.randrange(64, 640) for _ in range(3))
        cores = draw.randrange(1, 25) * (24 if solver == "mpi" else 1)
        yield {"algorithm": f"kwave-{solver}", "nx": nx, "ny": ny, "nz": nz, "nt": 100,
               "nonlinear": 1, "absorbing": 1, "heterogeneous": 1, "cores": cores,
               "seconds": nx * ny * nz * 5e-6 / cores**0.5 * draw.lognormvariate(0, 0.1)}


def write_random_graph(path: Path, tasks: int, edge_bytes: float) -> None:
    """Each task waits for three of the 2,000 before it."""
    draw = random.Random(1)
    lines = [f't{i} [size="{draw.uniform(1e8, 1e9):.0f}"];' for i in range(tasks)]
    for i in range(1, tasks):
        for other in {draw.randrange(max(0, i - 2000), i) for _ in range(3)}:
            lines.append(f't{other} -> t{i} [size="{draw.uniform(0, edge_bytes):.0f}"];')
    path.write_text("digraph {\n" + "\n".join(lines) + "\n}\n", encoding="utf-8")


def write_log(path: Path, count: int, demand: float) -> None:
    """Jobs of 1 to 512 cores and 10 s to 1 day, which ask for that share of LOG_CORES."""
    draw = random.Random(1)
    jobs = [(int(512 ** draw.random()), int(10 * 8640 ** draw.random())) for _ in range(count)]
    gap_s = sum(cores * run for cores, run in jobs) / count / LOG_CORES / demand
    submit = 0.0
    with path.open("w") as file:
        for number, (cores, run) in enumerate(jobs):
            submit += draw.expovariate(1 / gap_s)
            limit = int(run * draw.uniform(1, 4))
            file.write(f"{number} {int(submit)} -1 {run} {cores} -1 -1 {cores} {limit} "
                       "-1 1 1 1 1 1 1 -1 -1\n")


def write_exports(folder: Path, rows: int, loads_a_minute: int) -> int:
    """Each node has one reading of power a minute. Returns the node-minutes."""
    draw = random.Random(1)
    minutes = -(-rows // (MONITORED_NODES * (loads_a_minute + 1)))
    with (folder / "load.csv").open("w") as load, (folder / "power.csv").open("w") as power:
        load.write("loadClock,loadValue,loadComp\n")
        power.write("powerHostname,powerTimestamp,powerReading\n")
        for minute in range(minutes):
            moment = time.gmtime(MONITORING_START + 60 * minute)
            day, clock = time.strftime("%Y-%m-%d %H:%M", moment).split()
            loads = [draw.uniform(0, 12) for _ in range(MONITORED_NODES)]
            tails = ["", *(f"{x:.2f},comp{node:02}\n" for node, x in enumerate(loads))]
            for i in range(loads_a_minute):
                load.write(f"{day} {clock}:{60 * i // loads_a_minute:02}.000 UTC,".join(tails))
            power.writelines(f"comp{node:02},{day}T{clock}:05,{100 + 40 * x**0.5:.2f} W\n"
                             for node, x in enumerate(loads))
    return minutes * MONITORED_NODES


def write_timings(path: Path, count: int) -> None:
    """Runs of TIMED_PROGRAM at three sizes, with 5% of noise."""
    draw = random.Random(1)
    runs = ((100 << i % 3, round(128 ** draw.random())) for i in range(count))
    write_rows(path, ({"size": size, "cores": cores,
                       "seconds": size * (0.02 + 1 / cores) * draw.lognormvariate(0, 0.05)}
                      for size, cores in runs))


def write_extrap(path: Path, count: int) -> None:
    """Such runs as Extra-P's JSON Lines."""
    draw = random.Random(1)
    runs = ((100 << i % 3, round(128 ** draw.random())) for i in range(count))
    path.write_text("".join(f'{{"params": {{"p": {cores}, "size": {size}}}, "value": '
                            f'{size * (0.02 + 1 / cores) * draw.lognormvariate(0, 0.05)}}}\n'
                            for size, cores in runs))


def moment(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(MONITORING_START + seconds))


def write_sacct(path: Path, count: int) -> None:
    """In columns of fixed width, on 100 hosts, where every tenth job suspends the one before."""
    def row(*cells: object) -> str:
        return " ".join(f"{cell:>19}" for cell in cells) + "\n"

    with path.open("w") as file:
        file.write(row("JobID", "Start", "Elapsed", "Suspended", "NCPUS", "NodeList"))
        file.write(row(*["-" * 19] * 6))
        for job in range(count):
            host = f"n{(job - (job % 10 == 9)) % 100}"
            file.write(row(job, moment(60 * job), "00:20:00", f"00:{20 * (job % 10 == 8):02}:00", 8,
                           host))


def write_jobcomp(path: Path, count: int) -> None:
    """Slurm's completion log of a job a minute, on 100 hosts."""
    path.write_text("".join(
        f"JobId={job} UserId=a(1) GroupId=a(1) Name=a JobState=COMPLETED Partition=p TimeLimit=30 "
        f"StartTime={moment(60 * job)} EndTime={moment(60 * job + 1200)} NodeList=n{job % 100} "
        f"NodeCnt=1 ProcCnt=8 WorkDir=/a ReservationName= Gres= Account=a QOS=q WcKey= Cluster=c "
        f"SubmitTime={moment(60 * job)} ExitCode=0:0\n" for job in range(count)))


def write_otf2(folder: Path, size: int, steps: int, gathers: bool = False) -> None:
    """A ring of so many ranks, which may end each step with an uneven gather."""
    import otf2  # type: ignore[import]

    with otf2.writer.open(str(folder), timer_resolution=10**6, chunk_size_events=1 << 18,
                          chunk_size_definitions=1 << 18) as trace:
        new, mpi = trace.definitions, otf2.Paradigm.MPI
        node = new.system_tree_node("node")
        ranks = [new.location("t", group=new.location_group(f"p{i}", system_tree_parent=node))
                 for i in range(size)]
        new.group("all", otf2.GroupType.COMM_LOCATIONS, mpi, members=ranks)
        world = new.comm("world", new.group("world", otf2.GroupType.COMM_GROUP, mpi, members=ranks))
        call, gather = (new.region(name, paradigm=mpi) for name in ("MPI_Sendrecv", "MPI_Gatherv"))
        for rank, location in enumerate(ranks):
            out = trace.event_writer_from_location(location)
            for now in range(0, 100 * steps, 100):
                out.enter(now, call)
                out.mpi_send(now, (rank + 1) % size, world, 0, 4096)
                out.mpi_recv(now + 9, (rank - 1) % size, world, 0, 4096)
                out.leave(now + 9, call)
                if gathers:
                    out.enter(now + 9, gather)
                    out.mpi_collective_end(now + 9, otf2.CollectiveOp.GATHERV, world, 0, 8, 0)
                    out.leave(now + 9, gather)


def write_waits(path: Path, count: int) -> None:
    """A log in which wider jobs wait longer."""
    draw = random.Random(1)
    with path.open("w") as file:
        for job in range(count):
            cores = 24 << draw.randrange(6)
            file.write(f"{job + 1} {60 * job} {draw.randrange(10 * cores)} 600 {cores} -1 -1 "
                       f"{cores} 3600 -1 1 1 1 1 1 1 -1 -1\n")


def write_hosts(path: Path, count: int) -> None:
    path.write_text("".join(f"cn{i}.cluster slots=3\n" for i in range(count)))


def write_checkpoints(path: Path, processes: int) -> None:
    """Each process reads a file of its own, and all write one together."""
    path.write_text(f'<algorithm name="io"><process><read size="{10**10 // processes}B"/>'
                    '<repeat times="100"><compute time="1s + 1ms * (rank % 7)"/>'
                    '<write size="1MB" stripes="8"/><barrier/></repeat></process></algorithm>')


def write_nccl(path: Path, rows: int) -> None:
    """All-reduces of 30 sizes each, on two nodes of 8 GPUs."""
    draw = random.Random(1)
    with path.open("w") as file:
        for _ in range(rows // 30):
            file.writelines(f"# Rank {i} Pid 1 on n{i // 8} device {i % 8} [0x0] A100\n"
                            for i in range(16))
            file.write("# size count type redop time algbw busbw\n")
            for size in (8 << i for i in range(30)):
                us = (30 + size / 5e4) * draw.uniform(1, 1.1)
                rate = size / us / 1e3
                file.write(f"{size} {size // 4} float sum {us:.1f} {rate:.2f} {1.875 * rate:.2f}\n")


def write_unlike_nodes(path: Path, count: int) -> None:
    """A machine that lists its nodes one by one, each with speeds of its own, 20 to a switch."""
    draw = random.Random(1)
    lines = [f'<machine name="{path.stem}"><switch name="top"/>']
    for i in range(count):
        if i % 20 == 0:
            lines.append(f'<switch name="s{i // 20}"/>'
                         f'<link from="s{i // 20}" to="top" bandwidth="25GB/s" latency="1us"/>')
        lines.append(f'<memory name="ram{i}" capacity="64GiB"/><arithmetic name="cpu{i}" count="8">'
                     f'<op name="flop" type="float" rate="{draw.uniform(20, 60):.2f}G/s"/>'
                     f'</arithmetic><link from="cpu{i}[*]" to="ram{i}" bandwidth="10GB/s"/>'
                     f'<link from="ram{i}" to="s{i // 20}" bandwidth="{draw.randint(3, 12)}GB/s"/>')
    path.write_text("\n".join([*lines, "</machine>\n"]))


def write_long_program(path: Path, count: int) -> None:
    """An algorithm of so many phases, each written out: some work, then a collective."""
    draw = random.Random(1)
    phases = (f'<compute name="work{i}" time="{draw.uniform(1, 9):.2f}ms"/>'
              f'<{draw.choice(["allreduce", "broadcast"])} size="{draw.randint(8, 9999)}B"/>\n'
              for i in range(count))
    path.write_text(f'<algorithm name="phases"><process>{"".join(phases)}</process></algorithm>')


def write_topology(path: Path, sockets: int) -> None:
    """What lstopo writes of a computer with sockets of 12 cores."""
    def item(kind: str, index: int, cores: int, inside: str = "", more: str = "") -> str:
        def mask(first: int, count: int) -> str:
            bits = (1 << count) - 1 << first
            return ",".join(f"0x{bits >> shift & 0xffffffff:08x}"
                            for shift in reversed(range(0, bits.bit_length(), 32)))
        cpus, nodes = mask(index * cores, cores), mask(index * cores // 12, max(1, cores // 12))
        return (f'<object type="{kind}" os_index="{index}" cpuset="{cpus}" complete_cpuset="{cpus}"'
                f' nodeset="{nodes}" complete_nodeset="{nodes}" {more}>{inside}</object>\n')

    def socket(index: int) -> str:
        cores = (item("Core", i, 1, item("PU", i, 1)) for i in range(12 * index, 12 * index + 12))
        memory = item("NUMANode", index, 12, more=f'local_memory="{64 << 30}"')
        return item("Package", index, 12, memory + "".join(cores))

    machine = item("Machine", 0, 12 * sockets, "".join(map(socket, range(sockets))))
    path.write_text(f'<topology version="2.0">\n{machine}</topology>\n')
