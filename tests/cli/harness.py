"""Runs the command as a user would, in a scratch folder that holds a copy of inputs/."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ARCHSIM_BUILD", SOURCE / "build"))
os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"
TIMEOUT_S = 300


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = self.enterContext(tempfile.TemporaryDirectory(prefix="archsim-test-"))
        self.folder = Path(scratch)
        os.environ["XDG_DATA_HOME"] = str(self.folder / "data")  # never the user's own run store
        shutil.copytree(SOURCE / "tests/cli/inputs", self.folder, dirs_exist_ok=True)

    def shell(self, line: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(["bash", "-c", line], cwd=self.folder, text=True, timeout=TIMEOUT_S,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, f"{line}\n{done.stdout}{done.stderr}")
        self.assertNotIn("Sanitizer", done.stderr)  # which also exits with 1
        self.assertNotIn("runtime error", done.stderr)
        return done

    def printed(self, arguments: str) -> str:
        return self.shell(f"archsim {arguments}").stdout

    def result(self, arguments: str) -> Any:
        return json.loads(self.printed(f"{arguments} --json"))

    def assert_close(self, actual: float, expected: float, tolerance: float = 1e-9) -> None:
        self.assertAlmostEqual(actual, expected, delta=tolerance * abs(expected))

    def assert_makespan(self, arguments: str, expected_s: float) -> None:
        self.assert_close(self.result(f"run {arguments}")["makespan_s"], expected_s)

    def assert_refused(self, arguments: str, status: int, *message: str, before: str = "") -> None:
        """The command fails with that message, prints no result, and changes no file."""
        files = self.files()
        done = self.shell(f"{before} archsim {arguments}", status)
        for part in message:
            self.assertIn(part, done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.files(), files)

    def start(self, arguments: str, stderr: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(["env", "--default-signal", "TERM=xterm", "archsim",
                                    *shlex.split(arguments)],
                                   cwd=self.folder, stdout=subprocess.PIPE, stderr=stderr)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def shared(self, name: str) -> str:
        """A quoted path in the reference material beside the checkout. Only CI insists on it."""
        path = SOURCE.parent / "shared" / name
        if not path.exists():
            if os.environ.get("CI") == "true":
                self.fail(f"{path} is absent, and CI may not skip it")
            self.skipTest(f"{path} is absent")
        return shlex.quote(str(path))

    def commands(self) -> list[str]:
        listing = self.printed("--help").split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listing.splitlines()]
