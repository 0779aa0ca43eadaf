"""Runs, job logs and machines as their users have them."""

import json
from typing import Any

from harness import SOURCE, CommandTest

RUNS = ((1, 100), (2, 52), (4, 28), (8, 16), (16, 10))  # 4 + 96 / cores, so 5.5 s on 64
T0 = "2024-03-04T08:00:00"


def table(header: str, row: str) -> str:
    return "\n".join([header, *(row.format(p=p, t=t, ms=1000 * t) for p, t in RUNS), ""])


class Runs(CommandTest):
    def estimate(self, arguments: str) -> float:
        return float(self.result(f"estimate {arguments} -n 64")["points"][0]["makespan_s"])

    def assert_clean(self, text: str, options: str = "") -> None:
        with self.subTest(text[:60]):
            self.write("runs", text)
            self.assert_close(self.estimate(f"runs {options}"), 5.5, 1e-6)

    def test_case_38_usual_names(self) -> None:
        for name in "ranks-time.csv", "extrap.jsonl":
            self.assert_close(self.estimate(f"files/{name}"), 5.5, 1e-6)
        for header in ("nprocs,total_time", "np,Time (Seconds)", "threads,avgTime",
                       "No. Cores,Wall Time [s]", "Num MPI ranks,exec_time_sec", "p,makespan",
                       "#Procs,elapsed_seconds", "thread_count,executiontime", "GPUs,Total (s)"):
            self.assert_clean(table(header, "{p},{t}"))
        self.assert_clean(table("nodes,wall_ms", "{p},{ms}"))

    def test_the_whole_time_goes_before_its_parts_and_bounds(self) -> None:
        self.assert_clean(table("ranks,comm_time,total_time,time_std,speedup", "{p},1,{t},2,{p}"))
        self.assert_clean(table("ranks,time_min,time_avg,time_max", "{p},1,{t},999"))
        self.assert_clean(table("ranks,start_time,cpu_time,duration", "{p},7,{ms},{t}"))

    def test_counts_multiply(self) -> None:
        self.write("job.xml", '<algorithm name="j"><process><compute time="1s"/></process>'
                              '</algorithm>')
        for header, row, cores in (("ranks,threads", "3,4", 12), ("nodes,ppn,omp", "2,3,4", 24),
                                   ("nodes,cores_per_node", "2,8", 16), ("nodes", "2", 48),
                                   ("cores,ranks,nodes", "6,3,1", 6)):
            self.write("runs.csv", f"{header},time\n{row},1\n")
            for command in ("validate salomon job.xml runs.csv",
                            f"runs add salomon job.xml runs.csv --store {cores}.db"):
                self.assertEqual(self.result(command)["runs"][0]["cores"], cores, command)
        self.write("runs.csv", table("nodes,time", "{p},{t}"))
        self.assertIn("read nodes for cores", self.shell("archsim estimate runs.csv").stderr)
        point = self.result("estimate runs.csv --per-node 4 -n 64")["points"][0]
        self.assert_close(point["makespan_s"], 10, 1e-6)

    def test_other_headers_are_named_and_doubts_are_listed(self) -> None:
        self.assert_clean(table("Kerne;Dauer (ms)", "{p};{ms}"),
                          "--column cores=Kerne --column 'seconds=Dauer (ms)'")
        self.assert_clean(table("tasks,threads,time", "7,{p},{t}"), "--column ranks=")
        for header, options, message in (
                ("ranks,cpu_time,x", "", "--column seconds=HEADER; the file has 'ranks', 'cpu_"),
                ("a,b,time", "", "--column cores=HEADER; the file has 'a', 'b', 'time'"),
                ("ranks,send_time,recv_time", "", "either 'send_time' or 'recv_time'"),
                ("tasks,threads,time", "", "'tasks' may count processes or work"),
                ("ranks,x,time", "--column seconds=y", "there is no such header")):
            self.write("runs", f"{header}\n1,2,3\n")
            self.assert_refused(f"estimate runs {options}", 1, "runs:1:", message)
        self.assert_refused("estimate runs --column speed=x", 2, "ROLE is one of")

    def test_case_39_times_blanks_and_zeros(self) -> None:
        for name in "spelt-times.csv", "blank-separated.txt":
            self.assert_close(self.estimate(f"files/{name}"), 120 + 83520 / 64, 0.02)
        self.assertEqual(self.estimate("files/spelt-times.csv"),
                         self.estimate("files/blank-separated.txt"))
        self.assert_close(self.estimate("files/extrap-zero.txt"), 6.05, 1e-3)
        self.assert_clean(table("# procs   total time (s)", "  {p}   {t}"))
        self.assert_clean(table("| ranks | time |\n|---:|---|", "| {p} | {t} |"))
        self.assert_clean(table("ranks,time\n1,0", "{p},0 days 00:00:{t}").replace(
            "0 days 00:00:100", "1min 40s"))
        self.write("runs", "cores n seconds\n1 5 9\n2 4\n")
        self.assert_refused("estimate runs", 1, "runs:3: the row does not have the header's 3")

    def test_sacct(self) -> None:
        rows = [("JobID", "JobName", "AllocCPUS", "Elapsed", "State")]
        for cores, seconds in RUNS:
            rows += [(f"{cores}", 'a "b', f"{cores}", f"00:{seconds // 60:02}:{seconds % 60:02}",
                      "COMPLETED"), (f"{cores}.batch", "", "1", "00:09:00", "COMPLETED")]
        rows += [("77", "a", "4", "00:00:01", "CANCELLED by 1")]
        self.assert_clean("".join("|".join(row) + "\n" for row in rows))
        rows.insert(1, ("-" * 14,) * 5)
        self.assert_clean("".join(" ".join(f"{cell:>14}" for cell in row) + "\n" for row in rows))
        self.write("runs", "JobID|NCPUS|Elapsed\n1|1.50K|00:01:00\n")
        self.assertEqual(self.result("estimate runs")["points"][0]["cores"], 1536)

    def test_extrap_json(self) -> None:
        series = [{"point": [7, p], "values": [t, t]} for p, t in RUNS]
        self.assert_clean(json.dumps({"parameters": ["n", "ranks"], "measurements": {
            "io": {"time": series[:1]}, "main": {"visits": [], "time": series}}}), "--region main")
        self.assert_clean(json.dumps({
            "parameters": [{"id": 5, "name": "x"}], "callpaths": [{"id": 1, "name": "main"}],
            "metrics": [{"id": 2, "name": "time"}],
            "coordinates": [{"id": p, "parameter_value_pairs": [
                {"parameter_id": 5, "parameter_value": p}]} for p, _ in RUNS],
            "measurements": [{"callpath_id": 1, "metric_id": 2, "coordinate_id": p, "value": t}
                             for p, t in RUNS]}, indent=1))
        self.assert_clean(table("", '{{"parameters":{{"p":{p}}};"value":{t}}}'))
        for text, message in (('{"params":{"p":1},"value":1}\n{"params":{"q":1},"value":1}',
                               "runs:2: this is not Extra-P's JSON"),
                              ('{"params":{"p":1},"value":1}\n\n{"params":',
                               "runs:3: this is not valid JSON")):
            self.write("runs", text)
            self.assert_refused("estimate runs", 1, message)

    def test_a_misspelt_name_drops_no_run(self) -> None:
        lines = table("", '{{"params":{{"p":{p}}},"callpath":"main","metric":"time","value":{t}}}')
        for old, new, message in (('"time","value":28', '"tme","value":28', "runs:4: only one"),
                                  ('"metric":"time",', "", "the metric ''; write 'time'"),
                                  ('"main"', '"mian"', "the region 'mian'; write 'main'")):
            self.write("runs", lines.replace(old, new, 1))
            self.assert_refused("estimate runs", 1, message)
        self.assert_clean(lines + '{"params":{"p":1},"callpath":"main","metric":"bytes","value":7}')

    def test_level_times_may_be_of_either_kind_of_scaling(self) -> None:
        for name in "level.csv", "strong_scaling.csv":
            self.write(name, table("cores,seconds", "{p},10"))
        self.assertIn("gets no faster", self.result("estimate level.csv")["answer"])
        self.assertIn("keeps 100% weak", self.result("estimate level.csv --weak")["answer"])
        self.assertEqual(self.result("estimate strong_scaling.csv")["series"][0]["scaling"],
                         "strong")
        self.write("grown.csv", table("cores,cells,seconds", "{p},{p}000,10"))
        self.assertIn("keeps 100% weak", self.result("estimate grown.csv")["answer"])

    def test_no_count_is_called_cheapest_for_a_problem_that_grows(self) -> None:
        self.write("level.csv", table("cores,seconds", "{p},10"))
        self.assertNotIn("Cheapest", self.printed("estimate level.csv --weak"))
        self.assertIn("Cheapest on 1 core", self.printed("estimate level.csv --strong"))

    def test_weak_series_answer_at_their_end(self) -> None:
        self.write("runs", table("cores,n,seconds", "{p},1,10\n{p},2,20"))
        self.assertIn("efficiency on 16 cores with n=1: 10.0 s",
                      self.result("estimate runs --weak")["answer"])
        for counts in "", "-n 1":
            self.assertNotRegex(self.printed(f"estimate runs {counts}"), "(?i)fastest|cheapest")

    def test_a_statistic_that_recurs_by_chance_is_no_variable_of_the_curve(self) -> None:
        self.write("runs", "cores,seconds,repeats\n1,96,5\n2,48,3\n4,24,5\n8,12,4\n16,6,5\n")
        self.assertEqual(len(self.result("estimate runs")["series"]), 1)
        self.write("runs", "cores,seconds,n\n1,96,1\n2,48,1\n4,24,1\n8,48,4\n16,24,4\n")
        self.assert_close(self.result("estimate runs -n 2 -D n=4")["points"][0]["makespan_s"],
                          4 * 48, 0.01)


class JobLogs(CommandTest):
    def replay(self, text: str, options: str = "") -> Any:
        self.write("log", text)
        return self.result(f"jobs generic log {options}")

    def test_case_40_no_job_starts_before_it_is_eligible(self) -> None:
        result = self.result("jobs generic files/chain.sacct --policy easy")
        self.assertEqual(result["makespan_s"], 108000)
        self.assertEqual(*(schedule["energy_j"] for schedule in result["schedules"]))
        pbs = "".join(f"03/04/2024 09:00:00;E;{i};qtime=1000 etime={1000 + 50 * i} start="
                      f"{1000 + 50 * i} end={1050 + 50 * i} exec_host=a/{i}\n" for i in (0, 1))
        swf = ("; MaxProcs: 2\n1 0 0 50 1 -1 -1 -1 -1 -1 1 1 1 1 1 1 -1 -1\n"
               "2 0 50 50 1 -1 -1 -1 -1 -1 1 1 1 1 1 1 1 0\n")
        torque = ("JobQueued,JobEligible,JobStarted,JobFinished,Slots\n"
                  "1000,1000,1000,1050,1\n1000,1050,1050,1100,1\n")
        for log in pbs, swf, torque:
            self.assertEqual(self.replay(log, "--policy easy -n 2")["makespan_s"], 100, log)

    def test_case_41_a_suspended_job_lends_its_cores(self) -> None:
        unstated = self.read("files/suspended.sacct").replace("Suspended", "Other")
        pbs = "".join(f"03/04/2024 09:00:00;E;{start};start={start} end={end} exec_host=a/0*8 "
                      f"resources_used.walltime={used}\n"
                      for start, end, used in ((1000, 11800, 3600), (2800, 10000, 7200)))
        for log in self.read("files/suspended.sacct"), unstated, pbs:
            result = self.replay(log)
            self.assertEqual([result[key] for key in ("jobs", "cores", "makespan_s", "utilisation",
                                                      "mean_wait_s")], [2, 8, 10800, 1, 0], log)

    def test_case_42_as_a_spreadsheet_saves_it(self) -> None:
        keys = "jobs", "other_records", "mean_wait_s", "energy_j"
        clean = self.result(f"jobs generic '{SOURCE}/examples/jobs/day.sacct' --policy easy")
        serial = self.read("files/jobs-date-serial.csv")
        for log in (serial, serial.replace("06:00:00", "0.25"),
                    self.read("files/jobs-header-words.csv")):
            result = self.replay(log, "--policy easy")
            self.assertEqual([result[key] for key in keys], [clean[key] for key in keys])
        torque = "Job Started,Job Finished,Slots\n45355.25,45355.5,2\n"
        self.assertEqual(self.replay(torque)["core_seconds"], 43200)

    def test_case_43_other_layouts_and_names(self) -> None:
        other = self.read("files/jobs-other-names.csv")
        for log, options in ((self.read("files/fixed-width.sacct"), ""), (other, ""),
                             (other.replace("run_time", "run_time (h)").replace("3600.0", "1"), ""),
                             (other.replace("\n1,", "\n1.0,"), ""),
                             (other.replace("processors_req", "Kerne"), "--column ncpus=Kerne")):
            result = self.replay(log, options)
            self.assertEqual((result["jobs"], result["mean_wait_s"], result["makespan_s"]),
                             (1, 600, 4200), log)

    def test_batsim_lists_the_processors_that_a_job_got(self) -> None:
        result = self.replay("requested_number_of_processors,starting_time,finish_time,"
                             "allocated_processors\n4,0,10,0-3\n1,0,10,7\n2,0,10,20 19\n")
        self.assertEqual((result["jobs"], result["core_seconds"]), (3, 70))

    def test_a_standard_workload_saved_as_a_table(self) -> None:
        result = self.replay("Job Number,Submit Time,Wait Time,Run Time,Number of Allocated "
                             "Processors,Requested Time\n1,0,30,100,2,-1\n2,10,90,100,1,200\n")
        self.assertEqual((result["mean_wait_s"], result["makespan_s"]), (60, 200))

    def test_fractions_of_seconds(self) -> None:
        result = self.replay("starting_time,execution_time,finish_time,cores\n"
                             "0.1,0.7,0.8,32\n0.8,1.6,2.4,32\n")
        self.assertEqual((result["cores"], result["utilisation"]), (32, 1))

    def test_numbers_as_a_spreadsheet_writes_them(self) -> None:
        for row in f'{T0},"3,600.0","1,024"', f"{T0};3 600,0;1 024", f"{T0},3.6E+03,1024.0":
            header = "start;run_time;ncpus".replace(";", row[len(T0)])
            result = self.replay(f"{header}\n{row}\n")
            self.assertEqual((result["makespan_s"], result["cores"]), (3600, 1024), row)
        self.write("log", f'start,run_time,ncpus\n{T0},"3,600",4\n')
        self.assert_refused("jobs generic log", 1, "without thousands marks")

    def test_steps_without_their_ids(self) -> None:
        result = self.replay(f"JobName|Start|Elapsed|NCPUS\na|{T0}|1:00|2\nbatch|{T0}|1:00|2\n")
        self.assertEqual((result["jobs"], result["other_records"]), (1, 1))

    def test_case_44_a_repeated_hour_and_two_clusters(self) -> None:
        zone = "--timezone Europe/Prague"
        day = "2024-10-27T"
        for log, wait_s in ((self.read("files/clock-change.sacct"), 1800),
                            (f"Submit|Start|End|Elapsed|NCPUS\n{day}01:40:00|{day}02:10:00|"
                             f"{day}03:10:00|01:00:00|1\n", 5400),
                            (f"JobQueued,JobStarted,JobFinished,Slots\n{day}02:40:00,"
                             f"{day}02:10:00,{day}02:20:00,1\n", 1800)):
            self.assertEqual(self.replay(log, zone)["mean_wait_s"], wait_s, log)
        result = self.result("jobs generic files/two-clusters.sacct")
        self.assertEqual([job["nodes"] for job in result["job_list"]], ["n1*8", "west/n1*8"])


class SimGridTraces(CommandTest):
    def run_lines(self, *lines: str) -> Any:
        self.write("a.txt", "\n".join(lines))
        return self.result("run files/cluster4.xml a.txt")

    def test_case_47_in_place_and_synchronous(self) -> None:
        for name in "gather-in-place.txt", "ssend.txt":  # 1 MB at 125 MB/s, and two links of 50 us
            self.assert_close(self.result(f"run files/cluster4.xml files/{name}")["makespan_s"],
                              0.0081, 1e-3)

    def test_only_a_chosen_algorithm_is_listed_as_a_setting(self) -> None:
        self.write("trace", "0 barrier\n1 barrier\n")
        self.assertNotIn("barrier=", self.printed("run generic trace"))
        self.assertIn("barrier=tree", self.printed("run generic trace -D barrier=tree"))

    def test_which_sends_wait_for_the_receiver(self) -> None:
        for send, waits in (("Ssend 1 0 8", True), ("bsend 1 0 1e6", False),
                            ("ISsend 1 0 8\n0 wait 0 1 0", True)):
            result = self.run_lines(f"0 {send}", "0 sleep 1", "1 sleep 1", "1 recv 0 0 8")
            self.assert_close(result["makespan_s"], 1 + waits, 0.01)

    def test_waitany_takes_what_ends_first(self) -> None:
        result = self.run_lines("0 irecv 1 0 8", "0 irecv 2 0 8", "0 waitAny 2", "0 sleep 2",
                                "0 waitAny 2", "1 sleep 2", "1 send 0 0 8", "2 sleep 1",
                                "2 send 0 0 8")
        self.assert_close(result["makespan_s"], 3, 1e-3)

    def test_a_collective_that_overlaps(self) -> None:
        result = self.run_lines("0 ibarrier", "0 sleep 1", "0 wait -333 -333 -4446", "0 sleep 1",
                                "1 sleep 2", "1 ibarrier", "1 wait 0 0 -4446")
        self.assert_close(result["makespan_s"], 3, 1e-3)

    def test_null_peers_persistent_requests_and_late_types(self) -> None:
        result = self.run_lines(
            "0 irecv -333 6 1 0", "0 isend 1 6 10 50", "0 waitall 2", "0 Start 1 8 800 0",
            "0 wait 0 1 8", "1 irecv -333 6 10 50", "1 isend -333 6 1 0", "1 wait 1 -333 6",
            "1 wait -333 1 6", "1 Start 1 8 800 0", "1 wait 0 1 8")
        self.assertEqual((result["transfers"], result["transfer_bytes"]), (2, 320 + 800))

    def test_a_block_that_is_written_as_zeros(self) -> None:
        written = self.run_lines(*(f"{rank} reducescatter 0 0 0 0 0 1" for rank in (0, 1)))
        meant = self.run_lines(*(f"{rank} reducescatter 5 5 0 1" for rank in (0, 1)))
        self.assertEqual(written["transfer_bytes"], meant["transfer_bytes"])


class Machines(CommandTest):
    def test_case_45_headers_in_words(self) -> None:
        fits = []
        for header, times in (("Power Hostname,Power Timestamp,Power Reading,Load Value",
                               [f"2024-03-04T{i:02}:00:00" for i in range(21)]),
                              ("node,time,watts,load", [f"{45355 + i / 24}" for i in range(21)])):
            self.write("power.csv", "\n".join(
                [header, *(f"a,{time},{100 + 5 * i} W,{i}" for i, time in enumerate(times))]))
            fits.append(self.result("power power.csv -n 20"))
        self.assertEqual(fits[0], fits[1])
        self.assert_close(fits[0]["full_w"], 200, 1e-6)

    def test_case_46_a_numa_node_without_memory(self) -> None:
        self.shell("lstopo-no-graphics -i 'pack:1 group:4 [numa(memory=32GiB)] core:4 pu:1' n.xml")
        parts = self.read("n.xml").split(' local_memory="34359738368"')
        self.write("n.xml", ' local_memory="34359738368"'.join(
            [parts[0], parts[1] + parts[2], parts[3] + parts[4]]))
        self.assert_refused("run n.xml files/hold.xml -n 16 -D m=7GiB", 1, "does not fit")
        self.printed("run n.xml files/hold.xml -n 16 -D m=4GiB")

    def test_case_48_only_a_route_that_is_used_must_exist(self) -> None:
        line = "run files/unrouted.xml files/there-and-back.txt --hostfile"
        self.assert_close(self.result(f"{line} files/unrouted.hosts")["makespan_s"], 0.022, 1e-3)
        self.write("hosts", "master\na\n")
        self.assert_refused(f"{line} hosts", 1, "no route leads from", "master")

    def test_case_49_long_tags(self) -> None:
        goal = ("num_ranks 2\nrank 0 {\nsend 8b to 1 tag 5000001100\n}\n"
                "rank 1 {\nrecv 8b from 0 tag TAG\n}\n")
        self.write("a.goal", goal.replace("TAG", "5000001100"))
        self.assertEqual(self.result("run loggops a.goal")["transfers"], 1)
        self.write("a.goal", goal.replace("TAG", str(5000001100 - 2**32)))
        self.shell("archsim run loggops a.goal", 1)

    def test_case_50_a_socket_is_not_a_numa_domain(self) -> None:
        self.write("ranks", "rank 0=+n0 slot=1:0\n")
        self.shell("lstopo-no-graphics -i 'pack:2 group:4 [numa(memory=8GiB)] core:2 pu:1' n.xml")
        self.assert_refused("run n.xml files/hold.xml -n 1 --mapping ranks -D m=9GiB", 1,
                            "does not fit socket[1]/domain[0]/ram")
        self.shell("lstopo-no-graphics -i 'pack:1 group:4 [numa(memory=8GiB)] core:2 pu:1' o.xml")
        self.assert_refused("run o.xml files/hold.xml -n 1 --mapping ranks", 1, "no socket 1")
