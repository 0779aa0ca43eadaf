"""A host program's locale changes nothing that the library reads or writes."""

import re

from harness import SOURCE, CommandTest

EXAMPLES = SOURCE / "examples"
KWAVE = "salomon kwave-mpi -D nx=64 -D ny=64 -D nz=64 -D nt=2"
WRITTEN = {
    f"run {KWAVE} -n 4": "run.json run.csv run.svg run.html",
    f"sweep {KWAVE} -n 2,4": "sweep.json sweep.csv sweep.svg",
    f"plan {KWAVE} --account A-1": "job.pbs job.slurm plan.json",
    "show salomon": "machine.xml machine.svg machine.json",
    f"run generic {EXAMPLES}/graphs/survey.dot -n 2": "graph.json graph.map",
    f"run generic {EXAMPLES}/imports/relay.txt": "trace.json",
    f"partition salomon {EXAMPLES}/mesh/plate.msh -n 4": "mesh.parts mesh.svg",
    f"fit {EXAMPLES}/cg/desk.xml {EXAMPLES}/cg/cg.xml {EXAMPLES}/cg/runs.csv": "fit.xml fit.json",
    f"estimate {EXAMPLES}/estimate/timings.csv": "estimate.json",
    f"jobs generic {EXAMPLES}/jobs/day.sacct": "jobs.json jobs.html",
    f"power {EXAMPLES}/power/load.csv {EXAMPLES}/power/power.csv --timezone +01:00 -n 12":
        "power.xml power.svg",
}


class Locale(CommandTest):
    def test_a_czech_host_writes_the_same_files(self) -> None:
        self.shell("localedef -i cs_CZ -f ISO-8859-2 ./cs_CZ")
        host = f"LOCPATH={self.folder} LC_ALL=cs_CZ archsim-in-locale"
        for arguments, names in WRITTEN.items():
            with self.subTest(arguments):
                texts = []
                for program in ("archsim", host):
                    outputs = re.sub(r"(\S+)", r"-o \1", names)
                    self.shell(f"{program} {arguments} {outputs} > printed")
                    texts.append([self.read(name) for name in ["printed", *names.split()]])
                    self.shell(f"rm {names}")
                self.assertEqual(texts[0], texts[1])
