"""Runs the program: Python's values become words, and its messages warnings and exceptions."""

import os
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import IO, Optional, Union

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "archsim")
USAGE_STATUS = 2

File = Union[str, os.PathLike[str]]
Word = Union[File, float]
Words = Union[Word, Iterable[Word]]
Named = Mapping[str, Words]


class Error(Exception):
    """The command failed. The message is its own, with the file, the line and the cause."""


class UsageError(Error, ValueError):
    """An option or its value is wrong."""


class ArchsimWarning(UserWarning):
    """A warning that the command printed."""


def items(value: Union[Words, Named]) -> list[str]:
    if isinstance(value, (str, bytes, os.PathLike)):
        return [os.fsdecode(value)]
    if hasattr(value, "columns"):  # iterating would give its headers
        raise TypeError("archsim reads files; save the data frame with to_csv() and give its path")
    if isinstance(value, Mapping):
        return [f"{name}={','.join(items(item))}" for name, item in value.items()]
    if isinstance(value, Iterable):
        return [word for item in value for word in items(item)]
    return [str(int(value) if isinstance(value, bool) else value)]


def flag(name: str, value: bool) -> list[str]:
    return [f"--{name}"] if value else []


def option(name: str, value: Union[Words, Named, None]) -> list[str]:
    return [] if value is None else [f"--{name}={','.join(items(value))}"]


def repeated(name: str, value: Union[Words, Named, None]) -> list[str]:
    return [] if value is None else [f"--{name}={item}" for item in items(value)]


def execute(command: str, operands: Iterable[Word], options: list[str],
            stdout: Optional[IO[bytes]] = None, folder: Optional[str] = None) -> None:
    messages = []
    with subprocess.Popen([PROGRAM, command, *options, "--", *items(operands)], cwd=folder,
                          stdout=stdout, stderr=subprocess.PIPE, errors="replace") as process:
        try:
            for line in process.stderr or ():
                if line.startswith("warning: "):
                    warnings.warn(line.removeprefix("warning: ").rstrip(), ArchsimWarning,
                                  stacklevel=5)  # the caller of the command's function
                else:
                    messages.append(line)
            status = process.wait()
        except BaseException:
            process.terminate()  # not kill, so that it removes the files that it has begun
            process.communicate()
            raise
    if status < 0:
        messages.append(f"archsim was stopped: {signal.strsignal(-status)}")
    if status != 0:
        raise (UsageError if status == USAGE_STATUS else Error)("".join(messages).rstrip())
    sys.stderr.writelines(messages)


def main() -> None:
    """The command that pip puts on PATH."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which exec would keep
    os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])
