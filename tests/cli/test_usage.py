"""Help, and command lines that make no sense."""

import re

from harness import SOURCE, CommandTest

RUN = "run duo.xml amdahl.xml"
SWEEP = "sweep duo.xml amdahl.xml"


class Help(CommandTest):
    def test_version_is_the_newest_in_the_changelog(self) -> None:
        newest = re.findall(r"^## ([0-9.]+)", (SOURCE / "CHANGELOG.md").read_text(), re.M)[0]
        self.assertEqual(self.printed("--version"), f"archsim {newest}\n")

    def test_every_command_has_help_with_an_example(self) -> None:
        self.assertLessEqual({"run", "sweep", "fit", "validate", "show"}, set(self.commands()))
        for command in self.commands():
            with self.subTest(command):
                text = self.printed(f"{command} --help")
                self.assertRegex(text, rf"^Usage: archsim {command} ")
                self.assertRegex(text, rf"Example:\n  .*archsim {command} ")
                self.assertEqual(self.printed(f"help {command}"), text)
                self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_the_manual_has_every_command_and_option(self) -> None:
        manual = "".join(page.read_text() for page in (SOURCE / "docs").glob("*.md"))
        for command in self.commands():
            self.assertTrue(f"archsim {command} " in manual, command)
            options = re.findall(r"^  (?:-., | {4})(--[\w-]+)", self.printed(f"{command} -h"), re.M)
            self.assertEqual([option for option in options if option not in manual], [], command)

    def test_completion_offers_commands_options_and_built_ins(self) -> None:
        for words, offered in [("swe", "sweep"), ("run --per", "--per-node"),
                               ("run salo", "salomon"), ("run salomon kwave-mp", "kwave-mpi"),
                               ("runs li", "list"), ("s", "show sweep")]:
            done = self.shell(f"source '{SOURCE}/cli/completion.bash'; "
                              f"COMP_WORDS=(archsim {words}); COMP_CWORD={len(words.split())}; "
                              "_archsim; echo ${COMPREPLY[@]}")
            self.assertEqual(done.stdout, f"{offered}\n")


class WrongUsage(CommandTest):
    def assert_all_refused(self, cases: dict[str, str]) -> None:
        for arguments, message in cases.items():
            with self.subTest(arguments):
                self.assert_refused(arguments, 2, message, "--help")

    def test_commands_and_operands(self) -> None:
        self.assert_all_refused({
            "": "COMMAND is missing",
            "swep": "no command 'swep'; did you mean 'sweep'?",
            "--json run": "the command comes first",
            "run duo.xml": "ALGORITHM is missing",
            "fit duo.xml amdahl.xml": "RUNS is missing",
            f"{RUN} 4": "'4' is one word too many",
            f"{RUN} work=4": "a parameter is set by -D NAME=VALUE",
        })

    def test_options(self) -> None:
        self.assert_all_refused({
            f"{RUN} --treads=2": "no option '--treads'; did you mean '--threads'?",
            f"{RUN} --cross": "no option '--cross'",
            f"{RUN} --mapping cyclc": "did you mean 'cyclic'?",
            f"run generic {SOURCE}/examples/graphs/survey.dot --mapping block": "search, heft or",
            f"{RUN} -json": "write -json with two dashes: --json",
            f"{RUN} -x": "no option '-x'",
            f"{RUN} -n": "-n needs a value",
            f"{RUN} --json=1": "--json takes no value",
            f"{RUN} -n 0": "a whole number, at least 1, not '0'",
            f"{RUN} -n 2.5": "a whole number",
            f"{RUN} -n 99999999999999999999": "a whole number",
            f"{RUN} -n 1,024": "for a list, use 'archsim sweep'",
            f"{RUN} --jobs 5000": "from 1 to 1024",
            f"{RUN} -D work": "-D takes NAME=VALUE",
            f"{RUN} -D work=": "-D takes NAME=VALUE",
            f"{RUN} -o log": "has no extension; add one, or name it with --format",
            "probe -o here": "has no extension",
            "runs list -o runs.svg": "runs cannot write this kind of file",
            "show -n 2": "the list takes only --json",
            "validate duo.xml amdahl.xml runs.csv --max-error=-1": "a percentage",
            f"{RUN} --json --full": "give only one of",
            f"{RUN} -o a.csv -o a.csv": "-o names a.csv twice",
            "choose amdahl.xml duo.xml --by speed": "one of time|cost|energy",
            "choose amdahl.xml duo.xml --deadline 4:00": "a time, such as",
            "choose amdahl.xml duo.xml --budget -1": "a number above zero",
            "validate duo.xml amdahl.xml runs.csv --cross --calibration x": "its own fits",
        })

    def test_lists(self) -> None:
        self.assert_all_refused({
            f"{SWEEP} -n 1,,2": "has an empty value",
            f"{SWEEP} -n 512,1,024": "seems to part thousands by a comma",
            f"{SWEEP} -n 8..2": "runs downwards",
            f"{SWEEP} -n 1...8": "has three dots",
            f"{SWEEP} -n 1..8+0": "never reaches its end",
            f"{SWEEP} -n '1..8*1'": "never reaches its end",
            f"{SWEEP} -n 1..x": "not numbers of one kind",
            f"{SWEEP} -D setup=1s..2GB+1s": "not numbers of one kind",
            f"{SWEEP} -D setup=1s..3s": "a unit but no step",
            f"{SWEEP} -n 1-8": "a list is 24,48,96 or",
            f"{SWEEP} -n 1..1e15": "more values than the limit of 100000",
            f"{SWEEP} -n 0,1": "-n takes whole numbers, at least 1, not '0'",
            f"{SWEEP} -n '2..8*1.5'": "not '4.5'",
        })

    def test_a_format_is_checked_before_any_input_is_read(self) -> None:
        self.assert_refused("run absent.xml absent.xml -o a.csv -o b.pdf", 2, "b.pdf", ".svg")


class FaultyInput(CommandTest):
    def test_faults_exit_with_1_and_leave_no_output(self) -> None:
        self.write("typo.xml", self.read("amdahl.xml").replace("work / procs", "wrok / procs"))
        self.write("empty.xml", "")
        self.write("bad.csv", "cores,seconds\n1,10\n2,fast\n")
        for arguments, message in {
            "run duo.xml typo.xml": ("typo.xml:9: ", "'work'"),
            "run duo.xml empty.xml": ("empty.xml",),
            "run duo.xml absent.xml": ("absent.xml",),
            "run salomno amdahl.xml": ("'salomon'",),
            "run amdahl.xml duo.xml": ("amdahl.xml", "machine"),
            f"{RUN} -D wrok=1": ("'work'",),
            f"{RUN} -D wire=2": ("wire",),
            f"{RUN} --mapping absent.rankfile": ("absent.rankfile",),
            f"{RUN} -n 9": ("the machine has 8",),
            f"{RUN} --calibration absent.xml": ("absent.xml",),
            "validate duo.xml amdahl.xml bad.csv": ("bad.csv:3: ", "fast"),
        }.items():
            with self.subTest(arguments):
                self.assert_refused(f"{arguments} -o out.csv -o out.svg", 1, *message)
