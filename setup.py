"""Builds the Python package: the program, python/archsim, and a function for each command."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import setup  # type: ignore[import]
from setuptools.command.build_py import build_py  # type: ignore[import]

FOLDER = "build-python"
HDF5_NOTICE = Path("/usr/share/doc/libhdf5-dev/copyright")  # HDF5 is linked statically


class BuildWithProgram(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        finished = os.environ.get("ARCHSIM_BUILD")
        if not finished:
            subprocess.run(["scripts/build.sh", FOLDER, "archsim-command"], check=True)
        built = Path(finished or FOLDER, "bin")
        package = Path(self.build_lib, "archsim")
        (package / "bin").mkdir(exist_ok=True)
        for file in (built / "archsim", built / "archsim-graph", *built.glob("*-trace.so")):
            shutil.copy(file, package / "bin")
        if HDF5_NOTICE.exists():
            shutil.copy(HDF5_NOTICE, package / "bin/LICENSE.hdf5")
        subprocess.run([sys.executable, "python/write_commands.py", built / "archsim",
                        package / "commands.py"], check=True)


setup(
    version=Path("include/archsim/version.h").read_text().split('ARCHSIM_VERSION "')[1]
    .split('"')[0],
    packages=["archsim"],
    package_dir={"": "python"},
    package_data={"archsim": ["py.typed"]},
    cmdclass={"build_py": BuildWithProgram},
    # The wheel suits any Python 3, but only this platform.
    options={"build": {"build_base": f"{FOLDER}/wheel"},
             "bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
