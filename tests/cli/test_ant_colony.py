"""The solver in examples/aco, and its script."""

import csv
import json
from typing import Any

from harness import SOURCE, CommandTest

SQUARE = """NAME: square
TYPE: TSP
DIMENSION: 4
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 4
3 3 0
4 0 4
EOF
"""
MATRIX = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}"


class Solver(CommandTest):
    def aco(self, arguments: str) -> Any:
        return json.loads(self.shell(f"aco {arguments}").stdout)

    def test_the_facts_of_real_instances(self) -> None:
        folder = self.shared("data/tsplib")
        for row in csv.DictReader(self.shell(f"cat {folder}/facts.csv").stdout.splitlines()):
            with self.subTest(**row):
                path, fact = f"{folder}/{row['file']}", row["fact"]
                if fact == "optimum":
                    self.assertGreaterEqual(self.aco(f"{path} --tours 8 --colonies 1 --agents 1")
                                            ["length"], int(row["value"]))
                    continue
                tour = f"={path[:-4]}.opt.tour" if fact == "length_of_stored_tour" else ""
                key = {"dimension": "cities", "edge_weight_type": fact}.get(fact, "length")
                self.assertEqual(str(self.aco(f"{path} --check{tour}")[key]), row["value"])

    def test_it_finds_a_known_optimum(self) -> None:
        # One agent, so that the seed alone decides the search. Some searches end a little longer.
        search = f"{self.shared('data/tsplib/burma14.tsp')} --tours 10000 --ants 20 --colonies 1"
        lengths = [self.aco(f"{search} --agents 1 --seed {seed}")["length"] for seed in range(1, 9)]
        self.assertEqual(min(lengths), 3323)

    def test_metrics_and_layouts(self) -> None:
        for text, length in [
                ("\ufeff" + SQUARE.replace("\n", "\r\n"), 5 + 4 + 5 + 4),
                (SQUARE.replace("EUC", "MAN"), 7 + 4 + 7 + 4), (SQUARE.replace("EUC", "MAX"), 16),
                (SQUARE.replace("EUC_2D", "ATT"), 4 * 2),
                (SQUARE.replace("EUC", "CEIL").replace("2 3 4", "2 3 4.1"), 6 + 5 + 5 + 4),
                ("DIMENSION: 3\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n"
                 "1 0 0\n2 0 0.30\n3 0 2\n", 56 + 167 + 223),  # a degree is 111.3 km
                (MATRIX.format("UPPER_ROW", "1 2 4 8 16 32"), 1 + 8 + 32 + 4),
                (MATRIX.format("UPPER_COL", "1 2 4 8 16 32"), 1 + 4 + 32 + 8),
                (MATRIX.format("LOWER_DIAG_COL", "0 1 2 64 0 8 16 0 32 0"), 1 + 8 + 32 + 64)]:
            self.write("p.tsp", text)
            self.assertEqual(self.aco("p.tsp --check")["length"], length, text)

    def test_it_builds_just_so_many_tours_and_prints_a_true_one(self) -> None:
        found = self.aco("--tours 1003 --colonies 3 --agents 2 --ants 10 --period 1e-6 --seed 5")
        self.assertEqual((found["cities"], found["tours"]), (194, 1003))
        self.assertGreater(found["exchanges"], 0)
        self.write("best.tour", "TOUR_SECTION\n" + "\n".join(map(str, found["tour"])) + "\n-1\n")
        self.assertEqual(self.aco("--seed 5 --check=best.tour")["length"], found["length"])

    def test_faults(self) -> None:
        for text, message in [
                ("", "p.tsp:1: there is no NODE_COORD_SECTION"),
                (SQUARE.replace("TSP", "ATSP"), "p.tsp:2: the TYPE is ATSP"),
                (SQUARE.replace(": 4", ": 2"), "p.tsp:3: '2' must be a whole number from 3"),
                (SQUARE.replace(": 4", ": 5"), "p.tsp:10: the data ends early"),
                (SQUARE.replace(": 4", ": 3"), "p.tsp:9: the data goes on"),
                (SQUARE.replace("DIMENSION", "SIZE"), "p.tsp:5: DIMENSION must come"),
                (SQUARE.replace("EUC_2D", "XRAY1"), "not 'XRAY1'"),
                (SQUARE.replace("2 3 4", "2 3,5 4"), "p.tsp:7: '3,5' must be a number"),
                (SQUARE.replace("2 3 4", "1 3 4"), "p.tsp:7: city 1 comes twice"),
                (SQUARE.replace("2 3 4", "2 2e9 2e9"), "more than 32 bits apart"),
                (MATRIX.format("FULL_MATRIX", "0 1 2 3\n9"), "p.tsp:6: cities 1 and 2 have two"),
                (MATRIX.format("BANDED", "1"), "not 'BANDED'")]:
            self.write("p.tsp", text)
            self.assertIn(message, self.shell("aco p.tsp", 1).stderr)
        self.write("p.tsp", SQUARE)
        self.write("long.tour", "TOUR_SECTION 1 2 3 4 5")
        for arguments, status, message in [
                ("absent.tsp", 1, "absent.tsp: "), ("p.tsp --check=p.tsp", 1, "no TOUR_SECTION"),
                ("p.tsp --check=long.tour", 1, "goes on past"), ("--agents 0", 2, "from 1 to"),
                ("--seconds soon", 2, "above zero"), ("--topology star", 2, "all-to-all or ring"),
                ("--time-blocks=gpu", 2, "cpu or nothing"), ("a b", 2, "Usage")]:
            self.assertIn(message, self.shell(f"aco {arguments}", status).stderr)

    def test_the_answer_has_the_tours(self) -> None:
        self.assertIn("It does 'tour' 1,234 times", self.printed("run generic aco -D tours=1234"))

    def test_the_script_runs(self) -> None:
        for options in "", "--fixed-tours --cpu-time --topology ring":
            done = self.shell(f"/usr/bin/python3 '{SOURCE}/examples/aco/predict.py' --rounds 1 "
                              f"--seconds 0.02 {options}")
            self.assertRegex(done.stdout, r"\| 4 \| 4 \| [\d.e+-]+ \|.*\n\nError: median")
