"""Collectives by a library's rules, a node's cards, and the links between switches."""

from harness import SOURCE, CommandTest

NODE = """<part name="node"><memory name="ram"/>
  <arithmetic name="core" count="{cores}"><op name="flop" rate="1Gflop/s"/></arithmetic>
  <link from="core[*]" to="ram"/></part>"""
SHIFT = """<algorithm><param name="by" default="1"/><param name="step" default="1"/><process>
  <if test="rank lt by and rank % step == 0"><send to="rank + by" size="1GB"/></if>
  <if test="rank ge by and rank lt 2 * by and rank % step == 0"><receive/></if>
</process></algorithm>"""


class Networks(CommandTest):
    def machine(self, topology: str, cores: int = 1, more: str = "") -> None:
        self.write("m.xml", f'<machine>{NODE.format(cores=cores)}{topology}{more}</machine>')

    def star(self, more: str) -> None:
        self.machine('<topology kind="star"><use part="node" count="4"/>'
                     '<link latency="0.5us"/></topology>', 4, more)

    def program(self, statements: str) -> None:
        self.write("a.xml", f"<algorithm><process>{statements}</process></algorithm>"
                   .replace("><", ">\n<"))

    def seconds(self, arguments: str) -> float:
        return float(self.result(f"run {arguments}")["noiseless_s"])

    def methods(self, arguments: str) -> list[str]:
        return [row["algorithm"] for row in self.result(f"run {arguments}")["collectives"]]

    def test_short_all_to_alls_are_relayed(self) -> None:
        case = self.shared("cases/collective.xml")
        self.assertLess(self.seconds(f"karolina {case} -n 1024 -D which=alltoall"), 0.3e-3)

    def test_nodes_work_first_under_any_mapping(self) -> None:
        """By node, the links alone take 9.9 us; the ranks' own time for 26 messages is 6.5 us."""
        case = self.shared("cases/collective.xml")
        for options in "", "--mapping cyclic", "-D which=barrier":
            self.assert_close(self.seconds(f"karolina {case} -n 8192 {options}"), 16.4e-6, 0.05)
        self.assert_close(self.seconds(f"karolina {case} -n 8192 -D rank_overhead=0s"), 9.9e-6,
                          0.01)

    def test_any_group_and_root_take_two_hops_between_four_nodes(self) -> None:
        self.star("")
        for call in ['barrier', 'allreduce size="8B"', 'allgather size="8B"',
                     'broadcast size="8B" root="3"', 'reduce size="8B" root="5"',
                     'gather size="8B" root="2"']:
            self.program(f'<group name="g" color="rank % 3 == 0"/><{call} group="g"/>')
            for mapping in "block", "cyclic":
                with self.subTest(call=call, mapping=mapping):
                    self.assert_close(self.seconds(f"m.xml a.xml -n 16 --mapping {mapping}"),
                                      2e-6, 1e-9)

    def test_each_library_has_its_thresholds(self) -> None:
        self.star("")
        self.program('<alltoall size="256B"/><alltoall size="257B"/><alltoall size="512B"/>'
                     '<allgather size="8B"/>')
        for library, methods in [("mpich", "bruck together together recursive_doubling"),
                                 ("openmpi4", "bruck bruck together recursive_doubling"),
                                 ("openmpi", "bruck bruck together two_level"),
                                 ("textbook", "together together together bruck")]:
            self.assertEqual(self.methods(f"m.xml a.xml -n 16 -D collectives={library}"),
                             methods.split())
        self.assertEqual(self.methods("loggops a.xml -n 16")[0], "together")

    def test_a_machine_may_have_rules_of_its_own(self) -> None:
        self.write("site.xml", '<collectives library="mpich">'
                               '<barrier algorithm="linear"/></collectives>')
        self.star('<param name="limit" default="1kB"/><collectives library="site.xml">'
                  '<allreduce algorithm="ring" test="size ge limit"/></collectives>')
        self.program('<allreduce size="1kB"/><allreduce size="999B"/><barrier/>')
        self.assertEqual(self.methods("m.xml a.xml -n 16"), ["ring", "two_level", "linear"])
        self.assertEqual(self.methods("m.xml a.xml -n 16 -D collectives=mpich"), ["two_level"] * 3)
        self.shell(f"xmllint --noout --schema '{SOURCE}/arch/machine.xsd' m.xml")

    def test_a_copy_elsewhere_finds_the_rules(self) -> None:
        self.write("site.xml", '<collectives><barrier algorithm="linear"/></collectives>')
        self.program("<barrier/>")
        for rules in ('<collectives library="site.xml"/>',
                      '<collectives library="mpich"><use library="site.xml"/></collectives>'):
            self.star(rules)
            self.shell("mkdir -p elsewhere")
            self.printed("show m.xml -o elsewhere/copy.xml")
            self.assertEqual(self.methods("elsewhere/copy.xml a.xml -n 16"), ["linear"])

    def test_faults_in_rules(self) -> None:
        self.write("loop.xml", '<collectives library="loop.xml"/>')
        for rules, message in [
                ('<collectives library="mpi"/>', "there is no library 'mpi'"),
                ('<collectives library="loop.xml"/>', "does 'loop.xml' use itself?"),
                ('<collectives library="m.xml"/>', "start with <collectives>"),
                ('<collectives copy="0B/s"/>', "must be above 0"),
                ('<collectives><scan algorithm="ring"/></collectives>', "no algorithm 'ring'")]:
            self.star(rules)
            self.assert_refused("show m.xml", 1, message)

    def test_a_ranks_own_costs(self) -> None:
        self.star('<collectives overhead="1us" copy="1GB/s" reduction="2GB/s"/>')
        # Two rounds, each of a hop, two messages, and 1 kB to combine.
        self.program('<allreduce size="1kB"/>')
        self.assert_close(self.seconds("m.xml a.xml -n 4 --per-node 1"), 2 * 3.5e-6, 1e-9)
        self.assertIn("Transfer-bound", self.printed("run m.xml a.xml -n 4 --per-node 1"))
        # Each of two rounds packs and unpacks two blocks, and rotates four.
        self.program('<alltoall size="1kB" algorithm="bruck"/>')
        self.assert_close(self.seconds("m.xml a.xml -n 4 --per-node 1"), 2 * 11e-6, 1e-9)

    def test_a_collectives_buffer_outgrows_the_cache(self) -> None:
        self.machine('<topology kind="star"><use part="node" count="4"/><link cached="true">'
                     '<speed size="1MB" bandwidth="4GB/s"/><speed size="4MB" bandwidth="1GB/s"/>'
                     '</link></topology>')
        for method in "ring", "pairwise":
            self.program(f'<allgather size="1MB" algorithm="{method}"/>')
            self.assert_close(self.seconds("m.xml a.xml -n 4"), 3e-3, 1e-9)

    def test_gpus_take_their_nearest_cards(self) -> None:
        """Two GPUs share each of four links of 24 GB/s."""
        self.assert_close(self.seconds(f"karolina {self.shared('cases/gpu-pairs.xml')} -n 16"),
                          2 / 24, 1e-3)

    def test_cores_take_their_nearest_cards(self) -> None:
        self.write("shift.xml", SHIFT)
        self.program('<alltoall size="1GB"/>')
        for wiring in ['<topology kind="star">{use}<link count="2" {speed}/></topology>',
                       '<topology kind="fat-tree" shape="2" up="2">{use}<link {speed}/></topology>',
                       '{use}<switch name="s"/><link from="node[*]" to="s" count="2" {speed}/>']:
            with self.subTest(wiring):
                self.machine(wiring.format(use='<use part="node" count="2"/>',
                                           speed='bandwidth="1GB/s"'), 4)
                self.assert_close(self.seconds("m.xml shift.xml -n 8 -D by=4"), 2, 1e-9)
                self.assert_close(self.seconds("m.xml shift.xml -n 8 -D by=4 -D step=2"), 1, 1e-9)
                self.assert_close(self.seconds("m.xml a.xml -n 8"), 8, 1e-9)

    def test_parallel_links_between_switches_carry_even_shares(self) -> None:
        self.write("shift.xml", SHIFT)
        self.machine('<topology kind="torus" shape="2" per_switch="1"><use part="node" count="2"/>'
                     '<link level="node"/><link count="3" bandwidth="1GB/s"/></topology>', 4)
        self.assert_close(self.seconds("m.xml shift.xml -n 8 -D by=4"), 4 / 3, 1e-9)
        self.assert_close(self.seconds("m.xml shift.xml -n 8 -D by=4 -D step=4"), 1, 1e-9)

    def test_adaptive_routing_spreads_what_static_routes_pile_up(self) -> None:
        self.write("shift.xml", SHIFT)
        for topology, nodes, static_s, adaptive_s in [
                # Nodes 4 and 6 are both reached through spine 0.
                ('kind="fat-tree" shape="4, 2" up="1, 2"', 8, 2, 1),
                # Two messages for one group, which has two links to the others.
                ('kind="dragonfly" shape="3, 1, 1" per_switch="4"', 12, 2, 1)]:
            for routing, seconds in ("static", static_s), ("adaptive", adaptive_s):
                self.machine(f'<topology {topology} routing="{routing}"><use part="node" '
                             f'count="{nodes}"/><link level="node"/><link bandwidth="1GB/s"/>'
                             '</topology>')
                self.assert_close(self.seconds("m.xml shift.xml -n 8 -D by=4 -D step=2"), seconds,
                                  1e-9)
        self.machine('<topology kind="star" routing="adaptive"><use part="node"/></topology>')
        self.assert_refused("show m.xml", 1, "only a fat-tree or a dragonfly")
