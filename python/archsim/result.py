"""A command's JSON, with its tables as data frames and its chart for notebooks."""

import json
import os
import tempfile
import warnings
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Literal, Optional, Union

from .program import ArchsimWarning, Error, Word, execute, items

if TYPE_CHECKING:
    import pandas  # type: ignore[import]

MOST_PROCESSES_SHOWN = 1024


class Result(dict[str, Any]):
    """What the command prints with --json."""

    _chart: Union[str, Callable[[], Optional[str]], None] = None

    @property
    def tables(self) -> list[str]:
        """The names that table() takes."""
        return [name for name, rows in self.items()
                if isinstance(rows, list) and all(isinstance(row, dict) for row in rows)]

    def table(self, name: str) -> "pandas.DataFrame":
        """One table as a data frame. As in CSV, an interval becomes two columns."""
        import pandas

        if name not in self.tables:
            raise KeyError(f"no table {name!r}; there are: {', '.join(self.tables)}")
        frame = pandas.DataFrame(self[name])
        if "interval_s" in frame:
            at = frame.columns.get_loc("interval_s")
            ends = [pair or (float("nan"),) * 2 for pair in frame.pop("interval_s")]
            frame.insert(at, "interval_low_s", [float(low) for low, _ in ends])
            frame.insert(at + 1, "interval_high_s", [float(high) for _, high in ends])
        return frame

    @property
    def svg(self) -> Optional[str]:
        """The chart, or None if the command has none."""
        if callable(self._chart):
            self._chart = self._chart()
        return self._chart

    def _repr_svg_(self) -> Optional[str]:
        # The log of a large run can take far longer than the run, so it waits to be asked for.
        large = self.get("report") == "run" and len(self["processes"]) > MOST_PROCESSES_SHOWN
        return None if large else self.svg

    def __repr__(self) -> str:
        return self.get("answer") or super().__repr__()


def read(command: str, operands: list[str], options: list[str], drawn: bool,
         folder: Optional[str] = None) -> Result:
    with tempfile.TemporaryDirectory(prefix="archsim-") as scratch:
        printed, chart = Path(scratch, "printed"), Path(scratch, "chart.svg")
        with printed.open("wb") as stdout:
            execute(command, operands, [*options, "--json", *[f"--output={chart}"] * drawn],
                    stdout, folder)
        text = printed.read_text("utf-8")
        result = Result(json.loads(text) if text.startswith("{") else {"answer": text})
        result._chart = chart.read_text("utf-8") if drawn else None
    return result


def draw_again(command: str, operands: list[str], options: list[str], folder: str,
               answer: str) -> Optional[str]:
    unsaved = [word for word in options if not word.startswith("--output=")]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ArchsimWarning)  # the first run gave them
        again = read(command, operands, unsaved, True, folder)
    if repr(again) != answer:
        raise Error(f"the input has changed since this result; call {command}() again to draw it")
    return again.svg


def result_of(command: str, operands: Iterable[Word], options: list[str],
              chart: Literal["now", "later", "none"]) -> Result:
    words = items(operands)
    if [command, *words[:1]] == ["runs", "make-input"]:  # it prints nothing, so takes no --json
        execute(command, words, options)
        return Result()
    # A report quotes its command line, which should not name a temporary file.
    now = chart == "now" and not any(word.lower().endswith(".html") for word in options)
    result = read(command, words, options, now)
    if not now and chart != "none" and words:  # alone, show only lists names
        result._chart = partial(draw_again, command, words, options, os.getcwd(), repr(result))
    return result
