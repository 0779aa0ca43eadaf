"""`plan --job-log` estimates each choice's wait from logs whose answers are known."""

from typing import Any, Iterable

from harness import CommandTest

JOB = "plan salomon kwave-mpi -D nx=256 -D ny=256 -D nz=256 -D nt=2000 --max-nodes 4"


class Waits(CommandTest):
    def write_log(self, jobs: Iterable[tuple[int, int, int]]) -> None:
        """Each job is its submission, its wait and its cores."""
        self.write("log.swf", "".join(
            f"{i} {submit} {wait} 100 {cores} -1 -1 -1 3600{' -1' * 9}\n"
            for i, (submit, wait, cores) in enumerate(jobs)))

    def by_nodes(self, options: str = "") -> Any:
        plan = self.result(f"{JOB} --job-log log.swf {options}")
        return plan["choice"], {option["nodes"]: option for option in plan["options"]}

    def test_the_wait_is_that_of_jobs_like_it(self) -> None:
        # The 30 latest jobs of 24 cores, which are the neighbours, waited 1 to 30 s.
        self.write_log((100 * i + cores, wait, cores) for i in range(60)
                       for cores, wait in [(24, i - 29 if i > 29 else 50), (96, 7)])
        _, options = self.by_nodes()
        # The bound is the ceil(0.9 * 31)th.
        self.assertEqual((options[1]["wait_s"], options[1]["wait_bound_s"]), (15.5, 28))
        self.assertEqual(options[4]["wait_bound_s"], 7)
        self.assertIsNone(self.result(JOB)["choice"]["wait_s"])

    def test_a_job_that_was_held_waits_from_its_release(self) -> None:
        self.write("log.txt", "JobID|Submit|Eligible|Start|End|NCPUS|Timelimit|State\n" + "".join(
            f"{i}|{day}T01:00:00|{day}T09:00:00|{day}T09:01:00|{day}T10:00:00|24|01:00:00|CD\n"
            for i in range(56) for day in [f"2024-{1 + i // 28:02}-{1 + i % 28:02}"]))
        self.assertEqual(self.result(f"{JOB} --job-log log.txt -n 24")["choice"]["wait_s"], 60)

    def test_the_deadline_and_the_goal_count_the_wait(self) -> None:
        fastest = self.result(f"{JOB} --by time")["choice"]["nodes"]
        self.write_log((100000 * i, 80000 if nodes == fastest else 600, 24 * nodes)
                       for i in range(50) for nodes in [1, 2, 3, 4])
        choice, options = self.by_nodes("--by time")
        self.assertNotEqual(choice["nodes"], fastest)
        least_s = min(option["walltime_s"] + option["wait_bound_s"] for option in options.values())
        self.by_nodes(f"--deadline {least_s}")
        self.printed(f"{JOB} --deadline {least_s - 1}")
        self.assert_refused(f"{JOB} --job-log log.swf --deadline {least_s - 1}", 1,
                            "with the wait in the queue")

    def test_the_last_task_of_an_array_waits_behind_the_others(self) -> None:
        self.write_log((1000 * i, 100, 24) for i in range(40))
        self.printed("runs make-input a.h5 -D nx=64 -D ny=64 -D nz=64")
        (array,) = self.result("plan salomon a.h5 a.h5 a.h5 --job-log log.swf")["arrays"]
        self.assertEqual(array["wait_bound_s"], 300)

    def test_a_queue_is_judged_by_its_own_jobs(self) -> None:
        self.write("log.sacct", "JobID|Partition|Submit|Start|Elapsed|NCPUS\n" + "".join(
            f"{i}{minutes}|{queue}|2024-03-01T00:00:{i:02}|2024-03-01T00:{minutes}:{i:02}|"
            f"01:00:00|{i + 1}\n"
            for i in range(40) for queue, minutes in [("qprod", 10), ("qlong", 50)]))
        for queue, wait_s in [("qprod", 600), ("qlong", 3000)]:
            plan = self.result(f"{JOB} -n 48 --job-log log.sacct --queue {queue}")
            self.assertEqual(plan["choice"]["wait_bound_s"], wait_s)
            self.assertIn("as wide", "".join(plan["notes"]))

    def test_logs_that_tell_nothing_are_refused(self) -> None:
        self.write_log((i, -1, 24) for i in range(50))
        self.assert_refused(f"{JOB} --job-log log.swf", 1, "log.swf", "no job in the log waited")
        self.write_log((i, 5, 24) for i in range(29))
        self.assert_refused(f"{JOB} --job-log log.swf", 1, "waits of 29 jobs")
