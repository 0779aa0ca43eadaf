"""`probe`, on this computer and on benchmarks' output whose links are worked out by hand."""

import os

from harness import SOURCE, CommandTest

SEND = """<algorithm name="send"><param name="size" default="1B"/><process>
  <if test="rank eq 0"><send to="procs - 1" size="size"/></if>
  <if test="rank eq procs - 1"><receive/></if>
</process></algorithm>"""
ALL = """<algorithm name="all"><param name="size" default="1B"/>
  <process><alltoall size="size"/></process></algorithm>"""
PING_PONG = """# Benchmarking PingPong
# #processes = 2
       #bytes #repetitions      t[usec]   Mbytes/sec
            0         1000         2.00         0.00
         1000         1000         3.00       333.33
      1000000           40       502.00      1992.03
"""
ALL_TO_ALL = """# Benchmarking Alltoall
# #processes = {ranks}
       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]
            0         1000         0.06         0.11         0.08
      1000000           40         1.00  99999999.00  {t_avg}
      2000000 out-of-mem.; needed X=   2.255 GB; use flag "-mem X"
"""
OSU_LATENCY = "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size  Avg Latency(us)\n" \
    "1  1.50\n1000000  101.50\n"
OSU = "# OSU MPI {title} Test v5.6.3\n{more}# Size  Bandwidth (MB/s)\n1000000  {figure}\n"
QUICK = "--seconds 0.2"


def hwloc_object(kind: str, index: int, mask: int, inside: str = "") -> str:
    sets = " ".join(f"{name}set='{mask:#x}'" for name in ("cpu", "complete_cpu", "node",
                                                          "complete_node"))
    return f"<object type='{kind}' os_index='{index}' {sets}>{inside}</object>"


TWO_SOCKETS = "<topology version='2.0'>" + hwloc_object("Machine", 0, 3, "".join(
    hwloc_object("Package", i, 1 << i, hwloc_object("NUMANode", i, 1 << i) +
                 hwloc_object("PU", i, 1 << i)) for i in range(2))) + "</topology>"


class Probe(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("send.xml", SEND)
        self.write("all.xml", ALL)
        self.write("ping.out", PING_PONG)

    def assert_time(self, arguments: str, expected_us: float) -> None:
        self.assert_close(self.result(f"run m.xml {arguments}")["makespan_s"], 1e-6 * expected_us,
                          0.01)

    def test_this_computer(self) -> None:
        found = self.result("probe -o m.xml --seconds 0.5")
        self.assertTrue(1 <= found["cores"] <= (os.cpu_count() or 1))
        self.assertEqual(self.result("show m.xml")["cores"], found["cores"])
        self.shell(f"xmllint --noout --schema '{SOURCE}/arch/machine.xsd' m.xml")
        rate = {name: row["value"] for name, row in found["parameters"].items() if row["measured"]}
        self.assertTrue(1e8 < rate["core_flops"] < 1e12)
        self.assertTrue(1e8 < rate["core_bandwidth"] <= rate["memory_bandwidth"])
        self.write("work.xml", '<algorithm><process><compute count="1e12"/></process></algorithm>')
        self.assert_time("work.xml -n 1", 1e18 / rate["core_flops"])

    def test_ping_pong_between_two_nodes(self) -> None:
        done = self.shell(f"archsim probe -o m.xml --imb ping.out {QUICK}")
        self.assertIn("taken to have run 1 to a node", done.stderr)
        self.shell(f"xmllint --noout --schema '{SOURCE}/arch/machine.xsd' m.xml")
        self.assert_time("send.xml -n 2 --per-node 1 -D size=1000B -D nodes=2", 3)
        self.assert_time("send.xml -n 2 --per-node 1 -D size=1MB -D nodes=2", 502)

    def test_within_a_node_and_under_load(self) -> None:
        self.write("a_1node.out", ALL_TO_ALL.format(ranks=1000, t_avg=999000 * 100))
        self.write("b.out", ALL_TO_ALL.format(ranks=2000, t_avg=1000 * 1000 * 250))
        done = self.shell("archsim probe -o m.xml --imb a_1node.out --nodes 1 --imb ping.out "
                          "--nodes 2 --imb b.out")
        self.assertIn("b.out:6: no time for 2000000 bytes: out-of-mem", done.stderr)
        self.assertIn("it was not measured", done.stderr)
        self.assert_time("send.xml -n 2 -D size=1MB", 502)
        self.assert_time("all.xml -n 1000 -D size=1MB", 999000 * 100)
        self.assert_time("all.xml -n 4000 -D size=1MB", 1000 * 3000 * 250)

    def test_osu(self) -> None:
        self.write("latency.txt", "\ufeffjob 12 starts\r\n" + OSU_LATENCY.replace("\n", "\r\n"))
        for title, more, figure in [
                ("Bandwidth", "", "12500"), ("Bi-Directional Bandwidth", "", "25000"),
                ("Multiple Bandwidth / Message Rate", "# [ pairs: 1000 ] [ window size: 64 ]\n",
                 "12500.00 12500.00")]:
            self.write("bw.txt", OSU.format(title=title, more=more, figure=figure))
            self.printed("probe -o m.xml --osu latency.txt --nodes 2 --osu bw.txt --per-node 1000")
            self.assert_time("send.xml -n 1001 -D size=1MB", 101.5)
            self.assert_time("all.xml -n 2000 -D size=1MB", 1000 * 1000 * 80)

    def test_the_jobs_of_one_log_each_have_their_own_ranks(self) -> None:
        loads = [OSU.format(title="All-to-All Personalized Exchange Latency", more="", figure=8e7),
                 ALL_TO_ALL.format(ranks=2000, t_avg=8e7)]
        for load in loads:
            self.write("job.out", OSU_LATENCY + "# Datatype: MPI_INT.\n4 9.00\n" + load)
            self.printed("probe -o m.xml --nodes 2 --osu job.out --per-node 1000")
            self.assert_time("send.xml -n 1001 -D size=1MB", 101.5)
            self.assert_time("all.xml -n 2000 -D size=1MB", 8e7)

    def test_colours_and_a_launchers_labels_hide_no_table(self) -> None:
        load = OSU.format(title="All-to-All Personalized Exchange Latency", more="", figure=8e7)
        for form in ["\033[1;32m{}\033[0m\033[K\n", "  0: {}\n", "[1,0]<stdout>:{}\n"]:
            self.write("job.out", "".join(map(form.format, OSU_LATENCY.splitlines())) + load)
            self.printed("probe -o m.xml --nodes 2 --osu job.out --per-node 1000")
            self.assert_time("send.xml -n 1001 -D size=1MB", 101.5)

    def test_each_size_of_machine_keeps_its_own_all_to_all(self) -> None:
        self.write("a_2nodes.out", ALL_TO_ALL.format(ranks=2000, t_avg=1000 * 1000 * 100))
        self.write("a_4nodes.out", ALL_TO_ALL.format(ranks=4000, t_avg=1000 * 3000 * 900))
        self.printed("probe -o m.xml a_4nodes.out a_2nodes.out")
        self.assert_time("send.xml -n 1001 -D size=1MB", 100 + 1.2)  # the assumed latency
        self.assert_time("all.xml -n 4000 -D size=1MB", 1000 * 3000 * 900)

    def test_tables_of_few_sizes(self) -> None:
        title = "# OSU MPI Latency Test v7.5\n"
        self.write("short.out", title + "1  1.50\n")
        self.write("long.out", title + "1000000  101.20\n")
        self.write("bw.out", OSU.format(title="Bandwidth", more="", figure=20000))
        for files, size, expected_us, remark in [
                ("short.out bw.out", "1MB", 1.5 + 50, ""),
                ("short.out", "1.2MB", 1.5 + 100, "the speed of long ones is assumed"),
                ("long.out", "1B", 1.2, "")]:
            done = self.shell(f"archsim probe -o m.xml --per-node 1000 {files}")
            self.assertIn(remark, done.stderr)
            self.assert_time(f"send.xml -n 1001 -D size={size}", expected_us)

    def test_the_latency_includes_the_way_out_of_a_node(self) -> None:
        self.write("node.xml", TWO_SOCKETS)
        self.printed("probe -o m.xml --topology node.xml --imb ping.out")
        self.assert_time("send.xml -n 2 --per-node 1 -D size=1000B", 3)

    def test_what_is_guessed_or_left_out_is_said(self) -> None:
        self.write("node.xml", TWO_SOCKETS)
        self.write("all.out", OSU.format(title="All-to-All Personalized Exchange Latency", more="",
                                         figure=1) + OSU.format(title="Put", more="", figure=1))
        for arguments, remark in [
                ("--nodes 3 --osu all.out", "all.out:1: the ranks are taken to have run 2 to a "),
                ("--nodes 3 --osu all.out", "all.out:4: not used: MPI Put Test"),
                ("--nodes 1 --imb ping.out", "no benchmark measured the network")]:
            done = self.shell(f"archsim probe --topology node.xml {arguments}")
            self.assertIn(remark, done.stderr)

    def test_other_shapes_of_node(self) -> None:
        for name in self.shell(f"ls {self.shared('data/hwloc')}/*/*.xml").stdout.splitlines():
            with self.subTest(name):
                cores = self.result(f"probe -o m.xml --topology '{name}' --imb ping.out")["cores"]
                self.assertEqual(cores, self.result(f"show '{name}'")["cores"])
                self.assertGreater(self.result(f"run m.xml all.xml -n {2 * cores}")["makespan_s"],
                                   1.8e-6)  # the latency

    def test_faults(self) -> None:
        for text, message in [
                ("cores,seconds\n1,2\n", "bad.out: there are no results"),
                (PING_PONG.replace("3.00", "3,00"), "bad.out:5: '3,00' must be a number"),
                (PING_PONG + "\0", "bad.out: this file has zero bytes"),
                (PING_PONG[:-14], "bad.out:6: this row is cut short"),
                (PING_PONG.replace("t[usec]", "t[ms]"), "bad.out:3: this table has no column"),
                (PING_PONG.replace("#bytes", "bytes"), "bad.out:4: the header"),
                (PING_PONG.replace("= 2", "= 0"), "bad.out:2: the number of processes"),
                (PING_PONG + "8 1 1 1\n", "bad.out:7: the sizes of a table must rise"),
                (OSU_LATENCY + "".join(f"{2000000 + i} 1\n" for i in range(70)), "at most 64"),
                (OSU.format(title="All-to-All Personalized Exchange Latency", more="", figure=1),
                 "bad.out:1: this table does not say how many processes")]:
            with self.subTest(message):
                self.write("bad.out", text)
                self.assert_refused("probe -o m.xml --imb bad.out", 1, message)
        self.write("bad.out", ALL_TO_ALL.format(ranks=5000, t_avg=1))
        self.assert_refused("probe -o m.xml --nodes 1 --imb bad.out", 1, "at most 4096 cores")
        self.write("node.xml", TWO_SOCKETS)
        self.assert_refused("probe --topology node.xml --per-node 3 ping.out", 1,
                            "node.xml: this node has 2 cores, and the benchmarks ran 3 ranks")
        self.assert_refused("probe --topology send.xml", 1, "send.xml:1: an hwloc topology starts")
        self.assert_refused("probe absent.out", 1, "absent.out: cannot")
        self.assert_refused("probe -o m.svg", 2, ".xml")
        self.assert_refused("probe --seconds 1h", 2, "at most 600 s")

    def test_one_pairs_stream_does_not_slow_a_ping_pong(self) -> None:
        cases = self.shared("cases")
        self.printed(f"probe -o m.xml {QUICK} --nodes 2 {cases}/osu-latency.out {cases}/osu-bw.out")
        for size, one_way_us in ("8B", 1.5), ("1KiB", 2.3), ("1MiB", 178):
            self.assert_time(f"{cases}/pingpong.xml -D s={size} --per-node 1", 2 * one_way_us)

    def test_a_ranks_own_time_is_learnt_from_collectives(self) -> None:
        """One rank a node doubles in log2(nodes) rounds, each of 2 us and two overheads of 1 us."""
        self.write("sum.xml", '<algorithm><process><allreduce size="8B"/></process></algorithm>')
        self.write("node.xml", TWO_SOCKETS)
        imb = "# Benchmarking {}\n# #processes = 4\n{}#repetitions t_min[usec] t_avg[usec]\n"
        sizes = [4, 8, 16, 32, 64]
        for log in [imb.format("Barrier", "") + "1000 1.00 8.00\n" +
                    imb.format("Allreduce", "#bytes ") + "".join(f"{s} 9 1 8\n" for s in sizes),
                    "# OSU MPI Barrier Latency Test v7.4\n# Avg Latency(us)\n  8.00\n"
                    "# OSU MPI Allreduce Latency Test v7.4\n" + "".join(f"{s} 8\n" for s in sizes)]:
            self.write("a_4nodes.out", log)
            found = self.result("probe -o m.xml --topology node.xml --per-node 1 ping.out "
                                "a_4nodes.out")
            self.assert_close(found["parameters"]["rank_overhead"]["value"], 1e-6, 0.15)
            self.assertLess(found["short_misfit"], 1.1)
            self.assert_close(self.result("run m.xml sum.xml -n 16 --per-node 1")["noiseless_s"],
                              16e-6, 0.1)
            self.assert_time("send.xml -n 2 --per-node 1 -D size=1000B", 3)
        self.shell(f"xmllint --noout --schema '{SOURCE}/arch/machine.xsd' m.xml")

    def test_the_misfit_of_collectives_widens_the_interval(self) -> None:
        """No machine is twice as slow for every other one of these tiny sizes."""
        self.write("sum.xml", '<algorithm><process><allreduce size="8B"/></process></algorithm>')
        self.write("node.xml", TWO_SOCKETS)
        widths = []
        for odd_us, nodes in (4, 4), (8, 4), (8, 256):
            self.write("a_4nodes.out", "# OSU MPI Allreduce Latency Test v7.4\n" + "".join(
                f"{size} {odd_us if size % 2 else 4}\n" for size in range(8, 20)))
            self.printed("probe -o m.xml --topology node.xml --per-node 1 ping.out a_4nodes.out")
            run = self.result(f"run m.xml sum.xml -n {nodes} --per-node 1")
            widths.append(run["interval_s"][1] / run["interval_s"][0])
        self.assertTrue(1.5 * widths[0] < widths[1] < widths[2], widths)

    def test_the_library_is_stated_or_told_from_a_path(self) -> None:
        self.write("node.xml", TWO_SOCKETS)
        self.write("openmpi-5.0.out", PING_PONG)
        for arguments, library in [("ping.out", None), ("openmpi-5.0.out", "openmpi"),
                                   ("openmpi-5.0.out --library mpich", "mpich")]:
            self.assertEqual(self.result(f"probe --topology node.xml {arguments}")["library"],
                             library)
        self.assert_refused("probe --topology node.xml --library mpi", 2, "there are mixed mpich")

    def test_the_job_script_runs_the_benchmarks_and_probes(self) -> None:
        self.write("IMB-MPI1", f"#!/bin/sh\ncat <<END\n{PING_PONG}END\n")
        self.write("srun", '#!/bin/sh\necho "$1 $2" >>launched\nshift 3\nexec "$@"\n')
        self.write("mpiexec", '#!/bin/sh\necho "--nodes=$(uniq "$4" | wc -l) --ntasks=$2" '
                              '>>launched\nshift 4\nexec "$@"\n')
        self.write("nodes", "a\na\nb\nb\nc\nc\n")
        for scheduler in "slurm", "pbs":
            self.write("job.sh", self.printed(f"probe --script {scheduler} --nodes 3 "
                                              "--per-node 1000"))
            done = self.shell("chmod +x IMB-MPI1 srun mpiexec; rm -f launched cluster.xml; "
                              "PATH=$PWD:$PATH PBS_O_WORKDIR=. PBS_NODEFILE=nodes bash job.sh "
                              ">/dev/null && test -s cluster.xml && cat launched")
            self.assertEqual(done.stdout.splitlines(), [
                f"--nodes={nodes} --ntasks={ranks}"
                for nodes, ranks in [(1, 2), (2, 2), (1, 1000), (2, 2000), (3, 3000)]])
        self.assert_refused("probe --script slurm", 2, "needs --per-node")

    def test_the_accuracy_script_of_collectives_runs(self) -> None:
        done = self.shell(f"/usr/bin/python3 -B '{SOURCE}/tests/bench/collectives.py' --shipped "
                          f"--most-ranks 48 --stride 8 --data {self.shared('data')}")
        self.assertRegex(done.stdout, r"\| tesseract \| \d+ \| 1\.\d\d \|")

    def test_the_accuracy_script_runs(self) -> None:
        done = self.shell(f"/usr/bin/python3 '{SOURCE}/tests/bench/measuring.py' imb --quick "
                          f"--data {self.shared('data')}")
        self.assertIn("| 8 and 16 | 2 |", done.stdout)
