"""`record` on real MPI programs."""

import os
import shutil
import signal
import time
import unittest
from typing import Any

from harness import BUILD, SOURCE, CommandTest

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
MPIRUN = "mpirun --oversubscribe --mca mpi_yield_when_idle 1 -np"
FORTRAN = """module totals
  {use}
  implicit none
  {include}
contains
  subroutine add_up()
    integer :: values(3) = 1, fault
    call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, fault)
  end subroutine
end module
program sums
  use totals
  integer :: fault
  call MPI_Init(fault)
  call add_up()
  call MPI_Finalize(fault)
end program
"""


@unittest.skipUnless((BUILD / "bin/libarchsim-trace.so").exists(), "MPI was not found")
class Record(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.shell(f"mpicc -o calls '{SOURCE}/tests/cli/mpi_calls.c'")

    def record(self, ranks: int, program: str) -> str:
        """Records and replays. Returns the warnings of both."""
        return self.shell(f"archsim record -o trace --machine salomon -- {MPIRUN} {ranks} "
                          f"{program} && archsim run salomon trace").stderr

    def actions(self, rank: int) -> list[str]:
        """Without its computation, and with the groups numbered as they come."""
        lines = [line.split() for line in self.read("trace").splitlines()]
        groups = {"0": 0}
        for words in lines:
            if words[1] == "within" and words[0] == str(rank):
                words[2] = str(groups.setdefault(words[2], len(groups)))
        return [" ".join(words[1:]) for words in lines if words[0] == str(rank) and words[1] not in
                "compute init finalize version timed phase memory group sleep".split()]

    def split(self, options: str = "") -> Any:
        return self.result(f"run salomon trace {options}")["processes"][0]

    def test_messages(self) -> None:
        self.assertNotIn("not modelled", self.record(2, "./calls messages"))
        self.assertEqual(self.actions(0), [
            "send 1 7 24", "isend 1 8 4", "isend 1 9 8", "await 0", "await 1",
            "isend 1 10 160000", "forget 2", "isend 1 11 5", "await 3", "isend 1 11 5", "await 4",
            "isend 1 1 3", "recv 1 1 3", "await 5"])
        self.assertEqual(self.actions(1), [
            "irecv -666 99 4", "recv 0 7 24", "irecv 0 8 4", "await 1", "recv 0 9 8",
            "recv 0 10 160000", "irecv 0 11 5", "await 2", "irecv 0 11 5", "await 3",
            "isend 0 1 3", "recv 0 1 3", "await 4"])

    def test_collectives_and_communicators(self) -> None:
        self.assertNotIn("not modelled", self.record(3, "./calls collectives"))
        self.assertEqual(self.actions(0), [
            "bcast 16 1", "reduce 12 0 2", "scan 4 0", "gather 5 5 0", "scatter 6 6 1",
            "allgather 7 7", "alltoall 8 8", "gatherv 4 4 8 12 0", "scatterv 4 8 12 0 0",
            "allgatherv 4 4 8 12", "reducescatter 4 8 12 0", "overlap",
            "alltoallv 0 4 8 12 0 4 4 4", "await 0", "barrier", "within 1", "bcast 9 0",
            "within 2", "barrier"])
        self.assertRegex(self.read("trace"), r"\n2 group \d+ 2 0\n")

    def test_neighbourhood_collectives(self) -> None:
        self.assertNotIn("not modelled", self.record(2, "./calls neighbours"))
        tag = 2**31 - 1
        self.assertEqual(self.actions(0), [
            "barrier", "within 1", f"irecv 1 {tag} 0", f"isend 1 {tag} 4", "await 0", "await 1",
            "within 0", "barrier", "within 2", f"isend 1 {tag} 3", "await 2"])

    def test_what_is_not_modelled_still_works_and_is_reported_twice(self) -> None:
        warnings = self.record(2, "./calls unmodelled")
        for name in "Comm_idup", "Barrier":
            self.assertEqual(warnings.count(f"not modelled: MPI_{name}, 2 times"), 2, name)
        self.assertEqual(self.read("written"), "abcd")
        self.assertRegex(self.read("trace"), r"\n1 write 2 \d+\n")

    def test_computation_keeps_its_time_and_its_name_and_waiting_is_none(self) -> None:
        self.record(2, "./calls long_wait")
        self.assertEqual(self.actions(0)[0], "irecv 1 41 4")
        worker, waiter = self.result("run salomon trace")["processes"]
        self.assert_close(worker["compute_s"], 0.1, 0.5)
        self.assertLess(waiter["compute_s"], worker["compute_s"] / 2)
        self.assertIn("'work' is", self.printed("run salomon trace"))
        self.assertIn("long_wait/send", self.printed("run salomon trace --full"))

    def test_sleep_is_no_computation(self) -> None:
        self.record(1, "./calls sleeps")
        self.assert_close(self.split()["compute_s"], 0.05, 0.5)
        self.assert_close(self.split()["wait_s"], 0.2, 0.2)

    def test_the_work_of_other_threads_counts(self) -> None:
        self.assertIn("with 2 threads", self.record(1, "./calls threads"))
        alone, shared = (self.split(f"--threads {n}")["compute_s"] for n in (1, 2))
        self.assert_close(alone, 0.15, 0.4)
        self.assert_close(shared / alone, 0.1 / 0.15, 0.1)

    def test_a_phase_knows_the_memory_that_it_touches(self) -> None:
        self.record(1, "./calls streams")
        rates = [(words[-1], int(words[4])) for words in
                 map(str.split, self.read("trace").splitlines()) if words[1] == "phase"]
        if any(rate for name, rate in rates if name == "work"):
            self.assertLess(max(rate for name, rate in rates if name == "work"), 5e8)
        if any(rate for name, rate in rates if name != "work"):
            self.assertGreater(max(rate for name, rate in rates), 1e9)
        self.assertTrue(any(rate for name, rate in rates))
        self.assertRegex(self.read("trace"), r"\n0 memory 4\d{7}\n")

    def test_pcontrol_marks_the_part_that_counts(self) -> None:
        self.record(2, "./calls controlled")
        self.assertEqual(self.actions(0), ["within 1", "isend 1 0 2", "recv 1 0 2", "await 0",
                                           "isend 1 0 4", "recv 1 0 4", "await 1"])
        self.assertLess(self.split()["compute_s"], 0.02)

    def test_receives_that_nothing_matches_are_dropped(self) -> None:
        self.record(2, "./calls cancelled")
        self.assertEqual(self.actions(0), ["irecv -666 5 4", "irecv -666 6 4", "barrier"])

    @unittest.skipUnless(shutil.which("gfortran"), "there is no Fortran compiler")
    def test_fortran(self) -> None:
        for use, include in ("use mpi", ""), ("use mpi_f08", ""), ("", "include 'mpif.h'"):
            self.write("sums.f90", FORTRAN.format(use=use, include=include))
            self.shell("mpif90 -o sums sums.f90")
            self.record(2, "./sums")
            self.assertEqual(self.actions(1), ["allreduce 12 0"])
            self.assertIn(" add_up/allreduce", self.printed("run salomon trace --full"))

    def test_a_moved_installation_finds_its_library(self) -> None:
        self.shell(f"cmake --install '{BUILD}' --prefix first && mv first 'a place'")
        self.shell(f"'a place/bin/archsim' record -o trace -- {MPIRUN} 2 ./calls none")
        self.assertIn("1 finalize", self.read("trace"))
        self.shell("rm 'a place'/lib*/archsim/*.so")
        if not os.path.exists("/usr/local/lib/archsim"):
            self.assertIn("is not installed",
                          self.shell("'a place/bin/archsim' record -o trace -- true", 1).stderr)

    def test_only_open_mpi_is_told_to_export_the_variables(self) -> None:
        self.write("mpirun.openmpi", '#!/bin/sh\nfor word; do echo "${word%%=*}"; done\n')
        self.shell("chmod +x mpirun.openmpi && cc -shared -o other.so -x c /dev/null")
        exports = "-x LD_PRELOAD -x ARCHSIM_RECORD"
        for option, words in ("", f"{exports} a : {exports} b"), ("--library other.so", "a : b"):
            done = self.shell(f"OMP_WAIT_POLICY=active archsim record -o t --machine salomon "
                              f"{option} -- nice ./mpirun.openmpi a : b", 1)
            self.assertEqual(done.stdout.split(), words.split())

    def test_failures_leave_nothing(self) -> None:
        self.write("idle.xml", "<machine name='idle'><memory name='ram'/></machine>")
        for arguments, status, message in [
                ("-- true", 2, "name one trace"),
                ("-o calls -- ./calls", 2, "would replace"),
                ("-o t -D procs=4 -- true", 2, "cannot be a label"),
                ("-o t -D n=big -- true", 2, "needs a plain number"),
                ("-o t -- true", 1, "no MPI call"),
                ("-o t -- false", 1, "exited with status 1"),
                ("-o t -- sh -c 'kill $$'", 1, "was stopped"),
                ("-o t -- ./absent", 1, "./absent: cannot run"),
                ("-o absent/t -- true", 1, "absent/t"),
                ("-o t --library absent.so -- true", 1, "absent.so"),
                ("-o t --machine idle.xml -- true", 1, "no core"),
                ("-o t -- sh -c './calls; true'", 1, "must reach MPI_Finalize"),
                (f"-o t -- {MPIRUN} 1 ./calls none : -np 1 env -u ARCHSIM_RECORD ./calls none", 1,
                 "rank 1 was not traced"),
                (f"-o t -- {MPIRUN} 2 ./calls collectives : -np 1 env -u LD_PRELOAD "
                 "./calls collectives", 1, "rank 2 was not traced"),
                ("-o t -- sh -c './calls none; ./calls none'", 1, "more than one MPI job")]:
            with self.subTest(arguments):
                self.assert_refused(f"record {arguments}", status, message)
                self.assertEqual(list(self.folder.glob(".*")), [])

    def test_an_interruption_ends_the_program_and_leaves_nothing(self) -> None:
        process = self.start("record -o t -- sh -c 'touch started; exec sleep 200'")
        while not (self.folder / "started").exists() and process.poll() is None:
            time.sleep(0.02)
        time.sleep(0.2)
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertEqual([*self.folder.glob(".*"), *self.folder.glob("t*")], [])

    def test_the_accuracy_script_runs(self) -> None:
        done = self.shell(f"/usr/bin/python3 '{SOURCE}/tests/bench/measuring.py' replay --quick")
        self.assertIn("| 64 x 64 | 2 |", done.stdout)
