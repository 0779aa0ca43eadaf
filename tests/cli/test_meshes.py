"""`partition`, meshes as algorithms, and the built-in `stencil`."""

import shlex
import shutil
import xml.etree.ElementTree as ElementTree
from collections import Counter
from pathlib import Path
from typing import Any

from harness import BUILD, SOURCE, CommandTest

PLATE = shlex.quote(str(SOURCE / "examples/mesh/plate.msh"))
TWO_SPEEDS = shlex.quote(str(SOURCE / "examples/mesh/two-speeds.xml"))
BENCH = shlex.quote(str(SOURCE / "tests/bench/meshes.py"))
DEBIAN_GRAPHS = Path("/usr/share/doc/libmetis-dev/examples/graphs")
LINE = "4 3\n2\n1 3\n2 4\n3\n"


def by_method(result: Any) -> Any:
    return {row["method"]: row for row in result["methods"]}


class Partition(CommandTest):
    def ranks(self, name: str) -> list[int]:
        return [int(line) for line in self.read(name).splitlines()]

    def test_two_cells_into_two_parts_and_any_mesh_into_one(self) -> None:
        self.write("two.graph", "2 1\n2\n1\n")
        self.assertEqual(self.result("partition salomon two.graph -n 2 -o parts")["imbalance"], 0)
        self.assertEqual(sorted(self.ranks("parts")), [0, 1])
        self.printed(f"partition salomon {PLATE} -n 1 -o parts.txt")
        self.assertEqual(self.ranks("parts.txt"), [0] * 3072)

    def test_few_cells_leave_no_core_empty_and_metis_quiet(self) -> None:
        self.shell(f"{SOURCE}/examples/mesh/plate.py 3 > small.msh")
        for cores in 30, 36, 71, 107, 108:
            self.result(f"partition salomon small.msh -n {cores} -o a.part")
            sizes = Counter(self.ranks("a.part"))
            self.assertEqual((len(sizes), max(sizes.values())), (cores, -(-108 // cores)))

    def test_a_step_by_hand(self) -> None:
        self.write("line.graph", LINE)
        options = "-n 2 -D cell_flops=1e6 -D efficiency=0.5 -D halo_size=2kB"
        result = self.result(f"partition slow-wire.xml line.graph {options}")
        # 2.1 cells of 2 ms, 0.001 ms to post, a halo of 1 + 2 ms, and a sum of 1 + 0.008 ms.
        self.assert_close(result["step_s"], 8.209e-3)
        self.assertEqual([result[key] for key in ("cut", "node_cut", "messages")], [1, 1, 2])
        self.assert_makespan(f"slow-wire.xml line.graph {options} -D steps=1e9", 8.209e6)
        self.assert_makespan(f"slow-wire.xml line.graph {options} -D cell_time=1s -D residual=no",
                             2.103001)

    def test_weights_and_sizes_count(self) -> None:
        options = "-n 2 -D cell_time=1s -D halo_size=1MB -D residual=no"
        self.write("a.graph", "4 3 11\n3 2 5\n1 1 5 3 9\n1 2 9 4 9\n1 3 9\n")
        self.assert_makespan(f"slow-wire.xml a.graph {options}", 3.1 + 5.001001)
        self.write("a.graph", "2 1 100\n7 2\n2 1\n")
        self.assert_makespan(f"slow-wire.xml a.graph {options}", 1.7 + 7.001001)

    def test_own_parts_are_run_and_compared(self) -> None:
        self.write("line.graph", LINE)
        self.write("mine", "0\n1\n1\n1\n")
        options = "--partition mine -D cell_time=1s -D halo_size=0B -D residual=no"
        self.assert_makespan(f"slow-wire.xml line.graph {options}", 3.101001)
        points = self.result(f"sweep slow-wire.xml line.graph {options} -D steps=1,2")["points"]
        self.assert_close(points[1]["makespan_s"], 6.201002)
        methods = by_method(self.result(f"partition slow-wire.xml line.graph {options}"))
        self.assert_close(methods["file"]["imbalance"], 0.5)
        self.assert_close(methods["tuned"]["step_s"], 2.101001)

    def test_run_and_sweep_split_as_partition_does(self) -> None:
        step_s = self.result(f"partition salomon {PLATE} -n 48 -o a.part")["step_s"]
        self.assert_makespan(f"salomon {PLATE} -n 48", step_s)
        self.assert_makespan(f"salomon {PLATE} --partition a.part", step_s)
        sweep = f"sweep salomon {PLATE} -n 12,24,48,4000 -D method=tuned,metis"
        result = self.result(f"{sweep} --jobs 4")
        self.assertEqual(result, self.result(f"{sweep} --jobs 1"))
        self.assert_close(result["points"][2]["makespan_s"], step_s)
        self.assertIsNone(result["points"][3]["makespan_s"])

    def test_samples_keep_the_parts(self) -> None:
        run = f"salomon {PLATE} -n 48"
        self.assert_makespan(f"{run} --samples 4", self.result(f"run {run}")["makespan_s"])

    def test_a_sweep_splits_as_single_runs_do(self) -> None:
        for name, values in (("halo_size", ("40B", "4kB")), ("net_latency", ("1us", "90us"))):
            run = f"generic {PLATE} -n 24 --per-node 8 -D {name}="
            points = self.result(f"sweep {run}{','.join(values)} --jobs 1")["points"]
            for point, value in zip(points, values, strict=True):
                self.assert_makespan(run + value, point["makespan_s"])

    def test_the_chart_marks_the_steps(self) -> None:
        self.write("two.graph", "2 1\n2\n1\n")
        self.printed("run generic two.graph -n 2 -D steps=50 -o chart.svg")
        for mark in ">step 1<", ">step 50<":
            self.assertIn(mark, self.read("chart.svg"))

    def test_folding_changes_nothing(self) -> None:
        for residual in "yes", "no":
            run = f"salomon {PLATE} -n 30 -D steps=300 -D residual={residual}"
            self.assert_makespan(run, self.result(f"run {run} --no-fold")["makespan_s"])

    def test_steps_are_sampled_where_halos_contend(self) -> None:
        run = f"run salomon {PLATE} -n 300 -D method=metis -D halo_size=4kB -D steps="
        times = [self.result(f"{run}{steps}")["makespan_s"] for steps in ("100 --no-fold", 1e10)]
        self.assert_close(times[1], 1e8 * times[0], 0.01)

    def test_never_slower_than_any_other_method(self) -> None:
        for options in ("salomon -n 72", "barbora -n 50 --mapping cyclic", "loggops -n 5",
                        "karolina -n 256 --threads 16", "anselm -n 32 --threads 16",
                        "generic -n 40 --per-node 4 -D cell_flops=0"):
            result = self.result(f"partition {options} {PLATE}")
            self.assertEqual(result["step_s"], min(row["step_s"] for row in result["methods"]))

    def test_parts_follow_speed_and_memory(self) -> None:
        command = f"partition {TWO_SPEEDS} {PLATE} -n 48 -D cell_flops=1e5 -o a.part"
        result = self.result(command)
        self.assertLess(result["step_s"], 0.75 * by_method(result)["metis"]["step_s"])
        self.assert_close(sum(rank >= 24 for rank in self.ranks("a.part")), 2048, 0.03)

        result = self.result(f"{command} -D memory=600kB")
        self.assertIsNone(by_method(result)["metis"]["step_s"])
        nodes = Counter(rank // 12 for rank in self.ranks("a.part"))
        self.assertTrue(570 < nodes[2] <= 600 and 570 < nodes[3] <= 600, nodes)

    def test_bisection_and_slabs_of_a_grid(self) -> None:
        nodes = [f"{i + 1} {i % 9} {i // 9} 0\n" for i in range(81)]
        quads = [f"{i} 3 0 {i} {i + 1} {i + 10} {i + 9}\n" for i in range(1, 72) if i % 9]
        self.write("grid.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n81\n" + "".join(nodes)
                   + "$EndNodes\n$Elements\n64\n" + "".join(quads) + "$EndElements\n")
        methods = by_method(self.result("partition salomon grid.msh -n 4 -o a.svg -o a.html"))
        self.assertEqual((methods["bisection"]["cut"], methods["slabs"]["cut"]), (16, 24))
        picture = ElementTree.parse(self.folder / "a.svg")
        tips = [tip.text for tip in picture.iterfind(".//{*}title")]
        self.assertIn("Rank 3 on node[0]/socket[0]/core[3]: 16 cells", tips)

    def test_halves_come_near_the_best_known(self) -> None:
        for name, best in ("3elt", 87), ("uk", 18), ("fe_4elt2", 130):
            graph = self.shared(f"data/meshes/walshaw/{name}.graph")
            cut = self.result(f"partition slow-wire.xml {graph} -n 2")["cut"]
            self.assertTrue(best <= cut <= 1.35 * best, (name, cut))

    def test_fewer_edges_between_nodes_than_gpmetis(self) -> None:
        if not (shutil.which("gpmetis") and (DEBIAN_GRAPHS / "copter2.graph").exists()):
            self.skipTest("Debian's metis and libmetis-doc are absent")
        shutil.copy(DEBIAN_GRAPHS / "copter2.graph", self.folder)
        self.shell("gpmetis copter2.graph 288")
        result = self.result("partition salomon copter2.graph --partition copter2.graph.part.288")
        methods = by_method(result)
        self.assertEqual(methods["file"] | {"method": "metis"}, methods["metis"])
        self.assertLess(result["node_cut"], 0.7 * methods["file"]["node_cut"])
        self.assertLessEqual(result["imbalance"], 0.03)

    def test_refusals(self) -> None:
        self.write("line.graph", LINE)
        self.write("mine", "0\n1\n1\n1\n")
        line = "partition slow-wire.xml line.graph"
        self.assert_refused(f"{line} -n 5 -o a", 1, "the mesh has 4", "at most -n 4")
        self.assert_refused(f"{line} -n 1 -D cell_memory=400MB -o a", 1, "not fit node[0]/ram",
                            "smallest core count that works is 2")
        self.assert_refused(f"{line} -n 3 --partition mine", 1, "has 2 parts", "use -n 2")
        self.assert_refused(f"{line} --partition mine -o mine", 2, "would replace the input")
        self.assert_refused(f"{line} -o a.png", 2, "cannot write this kind", ".parts")
        self.assert_refused("partition salomon stencil", 1, "not a mesh")
        self.assert_refused("run salomon stencil --partition mine", 2, "needs a mesh")

    def test_the_measuring_script_runs(self) -> None:
        parts = ["two-speeds"]
        if shutil.which("gpmetis") and DEBIAN_GRAPHS.exists():
            parts.append("gpmetis")
        if (BUILD / "bin/jacobi").exists():
            parts.append("jacobi")  # it also fails if the ranks change the solution
        for part in parts:
            self.assert_measures(part)

    def test_the_measuring_script_reads_the_published_stencil_runs(self) -> None:
        self.shared("data/stencil")
        self.assert_measures("stencil")

    def assert_measures(self, part: str) -> None:
        done = self.shell(f"/usr/bin/python3 -B {BENCH} {part} --quick --build '{BUILD}'")
        self.assertIn("%", done.stdout)


class Stencil(CommandTest):
    IDEAL = ("slow-wire.xml stencil -D steps=10 -D efficiency=1 -D message_time=0s -D row_time=0s "
             "-D passes=0")

    def test_a_step_by_hand(self) -> None:
        # 10 flop for each of 500,000 points hide a halo of 1 ms + 1,000 floats.
        self.assert_makespan(f"{self.IDEAL} -n 2 -D n=1000 -D efficiency=0.5", 10 * 10e-3)
        # The middle of three slabs sends two faces of 30 x 30 x 2 doubles over one link.
        self.assert_makespan(f"{self.IDEAL} -n 3 -D n=30 -D dims=3 -D halo=2 -D precision=double",
                             10 * (1e-3 + 2 * 14.4e-3))
        # A column is 100 rows to pack, and then 1 ms + 400 B.
        self.assert_makespan(f"{self.IDEAL} -n 2 -D n=100 -D px=2 -D row_time=1ms", 10 * 101.4e-3)

    def test_layouts_cut_their_axes(self) -> None:
        for options, tiles in [("-D layout=slab", [1, 64, 1]), ("-D layout=block", [8, 8, 1]),
                               ("-D px=2", [2, 32, 1]), ("-D dims=3 -D layout=slab", [1, 1, 64]),
                               ("-D dims=3 -D layout=pencil", [1, 8, 8]),
                               ("-D dims=3 -D layout=block", [4, 4, 4])]:
            result = self.result(f"run barbora stencil -n 64 -D n=64 -D steps=1 {options}")
            values = {row["name"]: row["value"] for row in result["values"]}
            self.assertEqual([values["px"], values["py"], values["pz"]], tiles)
        self.assert_refused("run barbora stencil -n 64 -D px=4 -D py=4", 1, "number of processes")

    def test_a_tile_is_as_thick_as_its_halo(self) -> None:
        options = f"{self.IDEAL} -D n=16 -D halo=2 -D message_time=1s"
        self.assert_refused(f"run {options} -n 16 -D layout=slab", 1, "as thick as its halo")
        self.assertIn("slab does not fit", self.printed(f"run {options} -n 16"))
        points = self.result(f"sweep {options} -n 8,16 -D layout=slab")["points"]
        self.assertEqual([point["makespan_s"] is None for point in points], [False, True])

    def test_the_fastest_layout_is_taken(self) -> None:
        # Blocks send the fewest bytes, and slabs the fewest messages.
        for costs, best in ("", "block"), ("-D message_time=1s", "slab"):
            options = f"{self.IDEAL} -n 16 -D n=1600 {costs}"
            seconds = self.result(f"run {options} -D layout={best}")["makespan_s"]
            self.assert_makespan(options, seconds)
            self.assert_close(self.result(f"sweep {options} -n 4,16")["points"][1]["makespan_s"],
                              seconds)
            self.assertIn(f"The fastest layout is {best} (block ", self.printed(f"run {options}"))
