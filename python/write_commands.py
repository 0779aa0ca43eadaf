"""Usage: write_commands.py PROGRAM OUTPUT

Writes archsim/commands.py, a typed function for each command, from the program's own help.
"""

import keyword
import re
import subprocess
import sys
from pathlib import Path

HEAD = '''"""The commands. python/write_commands.py wrote this file from the program's help."""

from typing import Literal, Optional, Union

from .program import File, Named, Word, Words, execute, flag, option, repeated
from .result import Result, result_of

'''
OPTION = re.compile(r"^  (?:-\w,|   ) --([\w-]+) (\S*)(.*(?:\n {8,}.*)*)", re.M)
PRINTING = {"json", "full", "format", "help"}  # the package chooses what is printed
TYPES = {"N": "int", "FILE": "File", "LIST": "Words", "VALUES": "Union[str, Named]"}
# A run's chart needs its whole log, and a model's needs Graphviz; other charts cost little.
DRAWN_ON_DEMAND = {"run", "show"}
NOT_DRAWN = {"runs", "probe", "learn"}


def printed(program: str, *words: str) -> str:
    return subprocess.check_output([program, *words], encoding="utf-8")


def identifier(name: str) -> str:
    name = name.lower().replace("-", "_")
    return name + "_" * keyword.iskeyword(name)


def operands_of(usage: str) -> list[str]:
    """'MACHINE [RUNS...]' gives machine and *runs."""
    names: list[str] = []
    for word in usage.split():
        name = identifier(re.findall(r"\w+", word)[0])
        if not word.isalpha():
            return [*names, f"*{name}"]
        names.append(name)
    return names


def parameter_and_words(name: str, value: str, about: str) -> tuple[str, str]:
    """An option as a function's parameter, and the expression that turns it into words."""
    variable = identifier(name)
    if not value:
        return f"{variable}: bool = False", f"flag({name!r}, {variable})"
    kind = f"Literal{value.split('|')}" if "|" in value else TYPES.get(value, "Word")
    convert = "option"
    if "=" in value:
        kind, convert = "Named", "repeated"
    elif re.search(r"may\s+repeat", about):
        kind, convert = "Words", "repeated"
    return f"{variable}: Optional[{kind}] = None", f"{convert}({name!r}, {variable})"


def function(command: str, help_text: str) -> str:
    operands = operands_of(re.findall(rf"archsim {command} (.*)\[OPTION", help_text)[0])
    found = OPTION.findall(help_text)
    options = [parameter_and_words(*row) for row in found if row[0] not in PRINTING]
    parameters = [f"{name}: Word" for name in operands]
    if not any(name.startswith("*") for name in operands):
        parameters.append("*")
    parameters += [parameter for parameter, _ in options]
    arguments = f"{command!r}, [{', '.join(operands)}], {' + '.join(w for _, w in options)}"
    if any(name == "json" for name, _, _ in found):
        chart = "later" if command in DRAWN_ON_DEMAND else "none" if command in NOT_DRAWN else "now"
        returns, body = "Result", f"return result_of({arguments}, chart={chart!r})"
    else:
        returns, body = "None", f"execute({arguments})"
    return (f"\n\ndef {identifier(command)}({', '.join(parameters)}) -> {returns}:\n"
            f"    {help_text!r}\n    {body}\n")


def main(program: str, output: str) -> None:
    listing = printed(program, "--help").split("Commands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in listing.splitlines()]
    functions = "".join(function(name, printed(program, name, "--help")) for name in commands)
    names = [identifier(name) for name in commands]
    Path(output).write_text(f"{HEAD}__all__ = {names}\n{functions}", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
