"""Predicts how an algorithm runs on a parallel machine. Each archsim command is a function:

    sweep = archsim.sweep("salomon", "kwave-mpi", cores=[24, 48, 96], define={"nx": 512})
    sweep.table("points")
"""

from .commands import *  # type: ignore[import]  # noqa: F401, F403 (the build writes it)
from .program import ArchsimWarning as ArchsimWarning  # noqa: F401
from .program import Error as Error  # noqa: F401
from .program import UsageError as UsageError  # noqa: F401
from .result import Result as Result  # noqa: F401
