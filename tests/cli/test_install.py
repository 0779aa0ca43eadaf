"""Installed and packaged copies work wherever they are put, as commands and as a library."""

import re
import unittest

from harness import BUILD, SOURCE, CommandTest

SANITIZED = "ARCHSIM_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()
BARE = "env PATH=/usr/bin:/bin"  # without the build's own programs
PKG_CONFIG = "PKG_CONFIG_PATH=$(echo $PWD/moved/lib*/pkgconfig) pkg-config --cflags --libs archsim"
CXX_PROJECT = """cmake_minimum_required(VERSION 3.20)
project(host LANGUAGES CXX)
find_package(archsim REQUIRED {})
add_executable(host host.cpp)
target_link_libraries(host PRIVATE archsim::{})
"""


@unittest.skipIf(SANITIZED, "a plain program cannot link a sanitized library")
class Installed(CommandTest):
    def assert_command_works(self, prefix: str) -> None:
        self.assertEqual(self.shell(f"{BARE} {prefix}/bin/archsim run salomon kwave-omp").stdout,
                         self.printed("run salomon kwave-omp"))
        self.shell(f"{BARE} {prefix}/bin/archsim show anselm -o anselm.svg")
        self.assertIn("</svg>", self.read("anselm.svg"))
        self.shell(f"xmllint --noout --schema {prefix}/share/archsim/schemas/machine.xsd duo.xml")
        self.shell(f"zgrep -F 'Usage: archsim sweep' {prefix}/share/man/man1/archsim.1*")

    def assert_example_works(self, program: str) -> None:
        self.assertEqual(self.shell(f"{program} duo.xml amdahl.xml 1 8").stdout,
                         "1 cores: 9 s, efficiency 100%\n8 cores: 2 s, efficiency 56%\n")

    def install_and_move(self) -> None:
        self.shell(f"cmake --install '{BUILD}' --prefix first && mv first moved")

    def test_a_moved_copy_runs_and_finds_its_own_graph_program(self) -> None:
        self.install_and_move()
        self.assert_command_works("moved")
        self.shell(f"mkdir links && ln -s ../moved/bin/archsim links && "
                   f"{BARE} links/archsim show duo.xml -o duo.svg")
        self.shell(f"! grep -r '{BUILD}' moved/lib*/cmake moved/lib*/pkgconfig")

    def test_a_program_builds_with_cmake(self) -> None:
        self.install_and_move()
        self.shell(f"cmake -G Ninja -S '{SOURCE}/examples/library' -B example "
                   "-DCMAKE_PREFIX_PATH=$PWD/moved && cmake --build example")
        self.assert_example_works("example/scaling")

    def test_the_mesh_example_builds_from_the_installed_files(self) -> None:
        if not (BUILD / "bin/jacobi").exists():
            self.skipTest("MPI is absent")
        self.install_and_move()
        self.shell("cmake -G Ninja -S $(dirname $(find moved -name jacobi.c)) -B example "
                   "-DCMAKE_PREFIX_PATH=$PWD/moved && cmake --build example && "
                   "example/jacobi 2>&1 | grep usage")

    def test_a_program_builds_with_pkg_config(self) -> None:
        self.install_and_move()
        self.shell(f"cc -o scaling '{SOURCE}/examples/library/scaling.c' $({PKG_CONFIG})")
        self.assert_example_works("./scaling")

    def test_each_header_stands_alone_in_c_and_in_cxx(self) -> None:
        self.install_and_move()
        for compiler in ("cc -std=c11", "c++ -std=c++11 -Wpedantic -x c++"):
            self.shell(f"{compiler} -Wall -Wextra -Werror -fsyntax-only -I moved/include "
                       "moved/include/archsim/*.h")

    def test_the_shared_library_exports_just_what_the_headers_declare(self) -> None:
        self.install_and_move()
        includes = self.shell("cd moved/include && printf '#include <%s>\\n' archsim/*.h").stdout
        self.write("all.c", includes)
        self.shell("gcc -I moved/include -fsyntax-only -aux-info declared all.c")
        declared = set(re.findall(r"archsim/\w+\.h:.* extern .*?(\w+) \(", self.read("declared")))
        self.assertIn("archsim_machine_load", declared)
        exported = self.shell("nm -D --defined-only -j moved/lib*/libarchsim.so").stdout
        self.assertEqual(set(exported.split()), declared)
        self.assertRegex(self.shell("objdump -p moved/lib*/libarchsim.so").stdout,
                         r"SONAME +libarchsim\.so\.\d")
        self.assertNotIn("libarchsim", self.shell("objdump -p moved/bin/archsim").stdout)
        # C++ links each of them, and the library brings all that it needs itself.
        self.write("all.cpp", includes + "".join(f"auto *{name}_ = {name};\n" for name in declared)
                   + "int main() {}\n")
        self.shell("c++ -I moved/include all.cpp moved/lib*/libarchsim.so")

    def test_a_cxx_project_links_either_library(self) -> None:
        self.install_and_move()
        for components, target in (("", "archsim"), ("COMPONENTS shared", "shared")):
            self.write("CMakeLists.txt", CXX_PROJECT.format(components, target))
            self.shell(f"cmake -G Ninja -B {target} -DCMAKE_PREFIX_PATH=$PWD/moved && "
                       f"cmake --build {target}")
        self.assertIn("</svg>", self.shell("PATH=$PWD/moved/bin archsim/host duo.xml").stdout)
        self.assertIn("</svg>", self.shell(f"{BARE} shared/host duo.xml").stdout)

    def test_the_shared_library_finds_the_tracer(self) -> None:
        if not (BUILD / "bin/libarchsim-trace.so").exists():
            self.skipTest("MPI is absent")
        self.install_and_move()
        self.shell(f"c++ -o host host.cpp $({PKG_CONFIG})")
        done = self.shell(f"{BARE} ./host duo.xml printenv LD_PRELOAD", 1)  # which starts no ranks
        self.assertRegex(done.stdout, r"/moved/lib.*/archsim/libarchsim-trace\.so")

    def test_packages(self) -> None:
        self.shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -B packages")
        self.shell("mkdir tar && tar -xf packages/archsim-*.tar.gz -C tar --strip-components 1")
        self.assert_command_works("tar")
        self.shell("dpkg-deb --extract packages/archsim_*.deb deb")
        self.assert_command_works("deb/usr")
        depends = self.shell("dpkg-deb --field packages/archsim_*.deb Depends").stdout
        self.assertIn("libgvc6", depends)
        self.assertNotIn("mpi", depends)
