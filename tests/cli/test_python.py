"""The Python package, as pip installs it outside the checkout. It reuses the build's programs."""

import contextlib
import importlib
import inspect
import json
import os
import pickle
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from harness import BUILD, SOURCE, TIMEOUT_S, CommandTest

SANITIZED = "ARCHSIM_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()
PACKAGED = "pyproject.toml setup.py python LICENSE docs/python.md include/archsim/version.h"
OFFLINE = "--quiet --no-index --no-build-isolation --no-cache-dir"
MODELS = ("duo.xml", "amdahl.xml")  # steps * (1 s + 8 s / cores)
TYPED = """import archsim
name: str = archsim.run("salomon", "stencil", cores=4, define={"n": [1, 2]}).tables[0]
archsim.run("salomon", "stencil", cores=[4])
archsim.choose("stencil", "salomon", by="colour")
archsim.show(cors=4)
"""


@unittest.skipIf(SANITIZED, "the package adds no C code")
class Package(CommandTest):
    home: Path
    archsim: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="archsim-test-")))
        subprocess.run(["bash", "-ec", f"""
            mkdir source && (cd '{SOURCE}' && cp -r --parents {PACKAGED} '{cls.home}/source')
            {sys.executable} -m venv --system-site-packages --without-pip venv
            ARCHSIM_BUILD='{BUILD}' venv/bin/python -m pip wheel {OFFLINE} ./source
            venv/bin/python -m pip install {OFFLINE} archsim-*-py3-none-linux_*.whl"""],
                       cwd=cls.home, check=True, timeout=TIMEOUT_S)
        os.environ["PYTHONPATH"] = str(next(cls.home.glob("venv/lib/*/site-packages")))
        sys.path.insert(0, os.environ["PYTHONPATH"])
        cls.archsim = importlib.import_module("archsim")

    def setUp(self) -> None:
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))

    def test_the_wheel_works_on_its_own(self) -> None:
        bare = f"env -i PATH=/usr/bin:/bin {self.home}/venv/bin"
        self.assertEqual(self.shell(f"{bare}/archsim run salomon kwave-omp").stdout,
                         self.printed("run salomon kwave-omp"))
        drawn = self.shell(f"{bare}/python -c \"import archsim; print(archsim.show('m5').svg)\"")
        self.assertIn("</svg>", drawn.stdout)

    def test_it_installs_from_a_git_url(self) -> None:
        self.shell(f"git init -q repository && (cd '{SOURCE}' && "
                   f"cp -r --parents {PACKAGED} '{self.folder}/repository') && cd repository && "
                   "git add . && git -c user.name=a -c user.email=a@example.org commit -qm All")
        self.shell(f"ARCHSIM_BUILD='{BUILD}' {sys.executable} -m pip install {OFFLINE} "
                   "--target site git+file://$PWD/repository && rm -rf repository")
        call = f"import archsim; print(archsim.__file__, archsim.run(*{MODELS})['makespan_s'])"
        self.assertEqual(self.shell(f'PYTHONPATH=site {sys.executable} -c "{call}"').stdout,
                         f"{self.folder}/site/archsim/__init__.py 3\n")

    def test_each_command_is_a_function_with_all_its_options(self) -> None:
        for command in self.commands():
            listed = self.printed(f"{command} --help").split("Options:")[1]
            options = set(re.findall(r"^ {2,6}(?:-., )?--(\S+)", listed, re.M))
            keywords = {name.rstrip("_").replace("_", "-") for name, parameter in
                        inspect.signature(getattr(self.archsim, command)).parameters.items()
                        if parameter.kind == parameter.KEYWORD_ONLY}
            self.assertEqual(keywords, options - {"json", "full", "format", "help"}, command)

    def test_a_result_is_the_commands_json_and_chart(self) -> None:
        calls: list[tuple[str, Any]] = [
            ("run duo.xml amdahl.xml -n 2 -D steps=3 --no-fold",
             self.archsim.run(*MODELS, cores=2, define={"steps": 3}, no_fold=True)),
            ("sweep duo.xml amdahl.xml -n 1,2 -D setup=1s,2s -D steps=2",
             self.archsim.sweep(*MODELS, cores=range(1, 3),
                                define={"setup": ["1s", "2s"], "steps": 2})),
            ("validate duo.xml amdahl.xml runs.csv", self.archsim.validate(*MODELS, "runs.csv")),
            ("show duo.xml", self.archsim.show(Path("duo.xml")))]
        for line, result in calls:
            self.assertEqual(result, self.result(line))
            self.assertEqual(pickle.loads(pickle.dumps(result)).svg,
                             self.printed(f"{line} --format svg"))

    def test_some_calls_have_no_chart_or_no_json(self) -> None:
        self.assertIsNone(self.archsim.show().svg)
        self.assertIsNone(self.archsim.runs("list").svg)
        self.archsim.runs("make-input", "in.h5", define={"nx": 8, "ny": 8, "nz": 8})
        self.assertTrue(Path("in.h5").exists())
        self.assertIn("#SBATCH", str(self.archsim.probe(script="slurm", nodes=2, per_node=4)))

    def test_only_a_small_run_draws_itself_unasked(self) -> None:
        self.assertIn("</svg>", self.archsim.run(*MODELS)._repr_svg_())
        self.assertIsNone(self.archsim.run("salomon", "amdahl.xml", cores=1025)._repr_svg_())

    def test_a_late_chart_is_of_the_same_input_and_writes_no_file(self) -> None:
        first, second = (self.archsim.run(*MODELS, output="log.csv") for _ in range(2))
        os.remove("log.csv")
        with contextlib.chdir("/"):
            self.assertIn("3.00 s", first.svg)
        self.assertFalse(Path("log.csv").exists())
        self.write("amdahl.xml", self.read("amdahl.xml").replace('"8e9"', '"4e9"'))
        with self.assertRaisesRegex(self.archsim.Error, "input has changed"):
            second.svg

    def test_files_are_the_commands_whatever_their_names(self) -> None:
        shutil.copy("amdahl.xml", "-a b,ž.xml")
        self.archsim.sweep("duo.xml", "-a b,ž.xml", cores=[1, 2], output=["a.html", Path("a.csv")])
        written = self.files()
        self.printed("sweep -n 1,2 -o a.html -o a.csv --json -- duo.xml '-a b,ž.xml'")
        self.assertEqual(self.files(), written)

    def test_tables_are_data_frames(self) -> None:
        sweep = self.archsim.sweep(*MODELS, cores=[1, 2, 8])
        points = sweep.table("points")
        self.assertEqual(list(points.makespan_s.round(6)), [9, 5, 2])
        self.assertTrue(points.interval_low_s.isna().all())
        self.assertEqual(self.archsim.sweep(*MODELS, cores=points.cores), sweep)
        with self.assertRaisesRegex(KeyError, "there are: .*points"):
            sweep.table("answer")
        with self.assertRaisesRegex(TypeError, "to_csv"):
            self.archsim.estimate(points)
        calibrated = self.archsim.sweep("salomon", "kwave-omp", cores=24)
        ends = calibrated.table("points").loc[0, ["interval_low_s", "interval_high_s"]]
        self.assertEqual(list(ends), calibrated["points"][0]["interval_s"])

    def test_errors_are_exceptions(self) -> None:
        self.write("bad.xml", "<machine name='bad'>\n<nonsense/></machine>")
        with self.assertRaisesRegex(self.archsim.Error, "^bad.xml:2: ") as caught:
            self.archsim.show("bad.xml")
        self.assertNotIsInstance(caught.exception, self.archsim.UsageError)
        with self.assertRaisesRegex(self.archsim.UsageError, "--cores takes a whole number"):
            self.archsim.run(*MODELS, cores=0)

    def test_warnings_point_at_the_caller(self) -> None:
        with self.assertWarnsRegex(self.archsim.ArchsimWarning, "not saved") as caught:
            self.archsim.probe(topology=SOURCE / "examples/cluster/node.xml")
        self.assertEqual(caught.filename, __file__)

    def test_an_interrupt_stops_the_program_and_leaves_no_file(self) -> None:
        files = self.files()
        os.mkfifo("pipe.csv")  # nothing empties it, so the program waits with a.svg staged
        pipe = self.enterContext(open(os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK), "rb"))
        call = (f"import archsim; archsim.run(*{MODELS}, define={{'steps': 9999}}, "
                "output=['a.svg', 'pipe.csv'])")
        python = self.enterContext(subprocess.Popen(
            ["env", "--default-signal", sys.executable, "-c", call], stderr=subprocess.PIPE))
        self.addCleanup(python.kill)
        select.select([pipe], [], [], TIMEOUT_S)
        self.assertEqual(len(self.files()), len(files) + 1)
        program = Path(f"/proc/{python.pid}/task/{python.pid}/children").read_text().strip()
        python.send_signal(signal.SIGINT)  # to Python alone, so the package must pass it on
        self.assertIn(b"KeyboardInterrupt", python.communicate(timeout=TIMEOUT_S)[1])
        self.assertFalse(Path("/proc", program).exists())
        self.assertEqual(self.files(), files)

    def test_mypy_finds_wrong_calls_and_no_fault_in_the_written_functions(self) -> None:
        self.write("use.py", TYPED)
        shutil.copytree(Path(self.archsim.__file__).parent, "archsim",
                        ignore=shutil.ignore_patterns("bin"))
        found = self.shell(f"{sys.executable} -m mypy --strict --no-warn-unused-ignores use.py", 1)
        self.assertEqual(re.findall(r"^(\S+): error", found.stdout, re.M),
                         ["use.py:3", "use.py:4", "use.py:5"])
        self.assertTrue(Path("archsim/py.typed").exists())

    def test_the_manuals_example_runs(self) -> None:
        page = (SOURCE / "docs/python.md").read_text()
        self.write("example.py", re.findall(r"```python\n(.*?)```", page, re.S)[0])
        self.assertIn("interval_high_s", self.shell(f"{sys.executable} example.py").stdout)

    def test_the_notebook_shows_charts_and_tables(self) -> None:
        shutil.copy(SOURCE / "examples/python/scaling.ipynb", ".")
        ran = self.shell(f"HOME=$PWD {sys.executable} -c 'import nbclient, nbformat; print(nbformat"
                         ".writes(nbclient.execute(nbformat.read(\"scaling.ipynb\", 4))))'").stdout
        cells = json.loads(ran)["cells"]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        self.assertEqual([kind for output in outputs for kind in output.get("data", {})
                          if kind != "text/plain"], ["image/svg+xml", "text/html"] * 2)
        self.assertIn("did you mean 'nx'?", "".join(outputs[-1]["text"]))
