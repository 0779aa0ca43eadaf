#!/usr/bin/env python3
"""Compare the default with --no-fold on seeded contended programs, for docs/accuracy.md."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CORES = {"generic": 32, "salomon": 24, "anselm": 16, "barbora": 36}  # of a node


def size(draws: random.Random) -> str:
    return f"{round(2 ** draws.uniform(8, 18))}B"


def shift(draws: random.Random, ranks: int) -> str:
    distances = [draws.choice([1, 2, 7, ranks // 4, ranks // 2 + 1, ranks - 1])
                 for _ in range(draws.randint(1, 3))]
    return "<parallel>" + "".join(
        f'<send to="(rank + {by}) % procs" size="{size(draws)}"/>'
        f'<receive from="(rank - {by}) % procs"/>' for by in distances) + "</parallel>"


def compute(draws: random.Random) -> str:
    time = f"{draws.randint(20, 400)}us"
    return draws.choice([f'<compute time="{time}"/>',
                         f'<compute time="{time} * (1 + rank % 5 / 20)"/>',
                         f'<compute time="{time} * uniform(0.8, 1.2)"/>',
                         f'<compute count="1e5" bytes="{draws.randint(1, 30)}e5B"/>',
                         f'<compute count="1e5" bytes="{draws.randint(1, 30)}e5B"/>'])


def collective(draws: random.Random) -> str:
    return draws.choice(['<allreduce size="8B"/>', f'<allreduce size="{size(draws)}"/>',
                         f'<broadcast size="{size(draws)}"/>', "<barrier/>", "", ""])


def unusual(draws: random.Random, steps: int) -> str:
    """Iterations that an index or a draw picks, and one kind that changes all along."""
    period = draws.choice([2, 7, 10, 100, 333])
    stall = f'<compute time="{draws.randint(1, 5) * period}00us"/>'
    return draws.choice([
        f'<if test="i % {period} == 1">{stall}</if>',
        f'<if test="i % {period} == 1"><gather size="{size(draws)}"/>'
        f'<if test="rank == 0">{stall}</if></if>',
        f'<if test="rank == 3 and uniform(0, {period}) lt 1">{stall}</if>',
        f'<compute time="uniform(0, {period} * procs) lt 1 ? {period}00us : 0s"/>',
        f'<compute time="({steps} - i) * 1ms / {steps}"/>', "", "", "", "", ""])


def program(seed: int, messages: float) -> tuple[str, list[str]]:
    draws = random.Random(seed)
    machine = draws.choice(list(CORES))
    ranks = CORES[machine] * draws.randint(2, 8)
    steps = round(messages / ranks / 6)
    parts = [shift(draws, ranks), compute(draws), collective(draws), unusual(draws, steps),
             draws.choice([compute(draws), shift(draws, ranks), ""])]
    draws.shuffle(parts)
    text = (f'<algorithm><process><repeat times="{steps}" index="i">{"".join(parts)}'
            "</repeat></process></algorithm>")
    return text, [machine, "-n", str(ranks), "--mapping", draws.choice(["block", "cyclic"])]


def run(archsim: Path, file: Path, arguments: list[str]) -> Any:
    command = [str(archsim), "run", arguments[0], str(file), *arguments[1:], "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--messages", type=float, default=1e6, help="about so many in each")
    parser.add_argument("--cache", type=Path, help="keep the exact results here, and reuse them")
    parser.add_argument("--archsim", type=Path, default=ROOT / "build/bin/archsim")
    options = parser.parse_args()
    errors, work_errors, covered = [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.first, options.first + options.count):
            text, arguments = program(seed, options.messages)
            file = (options.cache or Path(scratch)) / f"{seed}.xml"
            file.write_text(text)
            kept = file.with_suffix(".json")
            if not kept.exists():
                kept.write_text(json.dumps(run(options.archsim, file, [*arguments, "--no-fold"])))
            exact, quick = json.loads(kept.read_text()), run(options.archsim, file, arguments)
            error = quick["makespan_s"] / exact["makespan_s"] - 1
            errors.append(abs(error))
            work_errors.append(abs(quick["transfer_bytes"] / exact["transfer_bytes"] - 1))
            stated = quick["sampling_error_s"] / exact["makespan_s"]
            if stated > 1e-6:
                covered.append(abs(error) <= 1.645 * stated)
            print(f"{seed:4} {' '.join(arguments):36} {error:+8.3%} of {stated:.3%}; bytes"
                  f" {work_errors[-1]:.3%}; added {quick['folded_s'] / quick['makespan_s']:4.0%}")
    print(f"Within 1%: {statistics.mean(error <= 0.01 for error in errors):.1%}; "
          f"worst {max(errors):.2%}; bytes at worst {max(work_errors):.2%}. Of {len(covered)} with "
          f"a sampling error, {sum(covered)} are inside its 90% interval.")


if __name__ == "__main__":
    main()
