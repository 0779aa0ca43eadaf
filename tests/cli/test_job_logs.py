"""The readers of job logs, on real logs and on the rows that break such readers."""

import csv
import shlex
from typing import Any

from harness import CommandTest

XDMOD = ("jobid,jobidraw,cluster,partition,qos,account,group,gid,user,uid,submit,eligible,start,"
         "end,elapsed,exitcode,state,nnodes,ncpus,reqcpus,reqmem,reqtres,alloctres,timelimit,"
         "nodelist,jobname")
HARVARD = ("user,jobid,jobname,state,partition,ncpus,nnodes,cputime,totalcpu,usercpu,systemcpu,"
           "reqmem,maxrss,submit,start,end,nodelist")
T0 = "2024-03-04T08:00:00"
PBS = "03/04/2024 09:00:00;E;{};qtime=1709539200 start=1709539200 end=1709542800 {}\n"
SWF = "1 0 0 10 2 -1 -1 -1 -1 -1 1 1 1 1 1 1 -1 -1\n"
TABLE = "JobId,JobStarted,JobFinished,JobHostsFullText,Slots,Nodes\n"


def causes(result: Any) -> dict[str, int]:
    return {row["cause"]: row["count"] for row in result["skipped_by_cause"]}


def column(result: Any, name: str) -> list[Any]:
    return [job[name] for job in result["job_list"]]


class RealLogs(CommandTest):
    def load(self, name: str, options: str = "") -> tuple[Any, dict[str, str]]:
        with open(shlex.split(self.shared("data/joblogs/facts.csv"))[0], encoding="utf-8") as file:
            facts = {row[1]: row[2] for row in csv.reader(file) if row[0] == name}
        return self.result(f"jobs generic {self.shared('data/joblogs/' + name)} {options}"), facts

    def test_swf(self) -> None:
        for name in ("KTH-SP2-1996-2.1-cln.swf", "NASA-iPSC-1993-3.1-cln.swf", "LCG.swf.gz",
                     "wagap-2013.swf", "KTH-SP2.pyss-easy-result.swf.gz"):
            with self.subTest(name):
                # NASA's log has no waits, and a few of its jobs overlap beyond its 128 processors.
                result, facts = self.load(f"swf/{name}", "-n 256" if "NASA" in name else "")
                self.assertEqual(result["jobs"] + result["skipped"], int(facts["job_rows"]))
                self.assertEqual(causes(result).get("no_cores", 0), int(facts["rows_procs_le_0"]))
                self.assertEqual(result["core_seconds"], int(facts["processor_seconds"]))
                self.assertEqual((result["delayed"], result["moved"]), (0, 0))
                # The facts' mean also counts the one or two skipped rows.
                self.assert_close(result["mean_wait_s"], float(facts.get("mean_wait_s", 0)), 2e-4)

    def test_swf_headers_size_the_machine(self) -> None:
        for name in ("KTH-SP2-1996-2.1-cln.swf", "NASA-iPSC-1993-3.1-cln.swf", "LCG.swf.gz"):
            result, facts = self.load(f"swf/{name}", "--policy fcfs")
            self.assertEqual(result["cores"], int(facts["header_MaxProcs"]))
            self.assertEqual(result["killed"] > 0, facts["rows_runtime_over_request"] != "0")

    def test_easy_agrees_with_pyss(self) -> None:
        result, _ = self.load("swf/KTH-SP2.pyss-easy-result.swf.gz", "-n 100 --policy easy")
        self.assert_close(result["mean_wait_s"], 6837, 0.005)

    def test_jobs_over_their_request_are_killed(self) -> None:
        result, facts = self.load("swf/wagap-2013.swf", "--policy fcfs")
        self.assertEqual(result["killed"], int(facts["rows_runtime_over_request"]))

    def test_sacct(self) -> None:
        result, facts = self.load("sacct/xdmod-phillips.log", f"--columns {XDMOD}")
        self.assertEqual(result["jobs"] + result["skipped"], int(facts["job_rows"]))
        self.assertEqual(result["core_seconds"], int(facts["cpu_seconds"]))
        self.assertEqual(max(nodes.count("*") for nodes in column(result, "nodes")),
                         int(facts["max_nnodes"]))
        self.assertEqual(result["jobs"] + causes(result)["never_started"],  # every state is read
                         sum(int(facts[fact]) for fact in facts if fact.startswith("state_")))
        result, facts = self.load("sacct/harvard-steps.out", f"--columns {HARVARD}")
        self.assertEqual(result["other_records"], int(facts["steps"]))
        self.assertEqual(column(result, "nodes"), ["hero4515*2+hero4516*1"])
        self.assertEqual(result["jobs"], int(facts["jobs"]))
        result, facts = self.load("sacct/sacct_dump2101.log")
        self.assertEqual(result["jobs"] + result["skipped"] + result["other_records"],
                         int(facts["lines_after_header"]))
        self.assertEqual(causes(result), {"damaged": 1, "never_started": 6})
        self.assertEqual(column(result, "cores"), [25, 40, 40, 40, 40, 40])
        result, _ = self.load("sacct/sacct_submitline_multiline.log")
        self.assertEqual(causes(result), {"repeated": 4})
        self.assertEqual((column(result, "cores"), result["other_records"]), ([2, 576], 7))

    def test_pbs(self) -> None:
        for name in ("torque-20130819.log", "pbspro-casper.log"):
            result, facts = self.load(f"pbs/{name}")
            self.assertEqual(result["jobs"], int(facts["records_E"]))
            self.assertEqual(sum(column(result, "run_s")), int(facts["E_walltime_seconds"]))
            self.assertEqual(result["other_records"],
                             sum(int(facts.get(f"records_{kind}", 0)) for kind in "QSD"))
            self.assertEqual(causes(result).get("rerun", 0), int(facts.get("records_R", 0)))


class Rows(CommandTest):
    def load(self, text: str, options: str = "") -> Any:
        self.write("log", text)
        return self.result(f"jobs generic log {options}")

    def test_case_13_times(self) -> None:
        rows = "".join(f"{i}|{T0}|9-00:00:00|1|{limit}\n" for i, limit
                       in enumerate(("4:00", "2-12", "90", "1-2:03", "1-2:03:04", "2:03:04")))
        result = self.load("JobID|Start|Elapsed|NCPUS|Timelimit\n" + rows, "--policy fcfs")
        self.assertEqual(column(result, "run_s"), [240, 216000, 5400, 93780, 93784, 7384])
        rows = "".join(PBS.format(i, f"exec_host=a/{i} Resource_List.walltime={limit}")
                       for i, limit in enumerate(("90", "4:00", "00:10:05")))
        self.assertEqual(column(self.load(rows, "--policy fcfs"), "run_s"), [90, 240, 605])

    def test_case_14_odd_sacct_rows(self) -> None:
        end = "2024-03-04T08:01:00"
        result = self.load(
            "JobID|JobName|Submit|Start|End|Timelimit|State|NCPUS\n"
            f"1|a|{T0}|None|{end}|Partition_Limit|CANCELLED by 1001|4\n"
            f"2|b|c|7|{T0}|{T0}|{end}|Partition_Limit|CANCELLED by 1001|5\n"
            f"3|cut off|{T0}\n"
            f"4|two\nlines|{T0}|{T0}|{end}|UNLIMITED|COMPLETED|1.50K\n"
            f"5|c|{T0}|{T0}|Unknown|10|RUNNING|1\n"
            f"6|c|{T0}|{T0}|soon|10|COMPLETED|1\n")
        self.assertEqual(causes(result), {"never_started": 1, "damaged": 2, "unfinished": 1})
        self.assertEqual(list(zip(column(result, "cores"), column(result, "run_s"))),
                         [(5, 60), (1536, 60)])

    def test_a_job_cancelled_in_the_queue_never_started(self) -> None:
        result = self.load(f"JobID|Start|End|NCPUS|State\n1|{T0}|{T0}|4|CANCELLED by 7\n"
                           f"2|{T0}|{T0}|4|FAILED\n")
        self.assertEqual((column(result, "id"), causes(result)), (["2"], {"never_started": 1}))

    def test_a_dump_of_slurms_database(self) -> None:
        self.write("a.csv", "id_job,nodelist,cpus_req,state,time_submit,time_start,time_end,"
                   "tres_alloc\n"
                   "1,\"['a', 'b']\",4,3,1610000000,1610000060,1610000160,\"1=8,2=1024,4=2\"\n"
                   "2,a,4,4,1610000000,0,1610000500,\n"
                   "3,[],4,4,1610000000,1610000500,1610000500,\n"
                   "4,a,4,1,1610000000,1610000200,0,1=4\n")
        result = self.result("jobs generic a.csv")
        self.assertEqual((result["core_seconds"], column(result, "nodes")), (800, ["a*4+b*4"]))
        self.assertEqual(causes(result), {"never_started": 2, "unfinished": 1})

    def test_a_zero_that_was_written_as_a_date(self) -> None:
        self.write("a.csv", f"submit,start,end,cpus\n{T0},{T0},2024-03-04T08:01:00,2\n"
                   f"{T0},1970-01-01T01:00:00,{T0},2\n")
        result = self.result("jobs generic a.csv")
        self.assertEqual((result["core_seconds"], causes(result)), (120, {"never_started": 1}))

    def test_a_row_of_totals_is_no_job(self) -> None:
        self.write("a.csv", "jobid,start,end,cpus\ntotal,0,10,2\n7,,,2\nTotal,,,4\n")
        result = self.result("jobs generic a.csv")
        self.assertEqual((result["jobs"], causes(result)), (1, {"never_started": 1}))

    def test_a_duration_that_holds_the_wait(self) -> None:
        self.write("a.csv", "job_id,cpu_num,submit_time,start_time,end_time,duration\n"
                   "a,2,0,10,18,18\nb,2,0,10,18,7\n")
        self.assertEqual(self.result("jobs generic a.csv")["core_seconds"], 2 * 8 + 2 * 7)

    def test_slurms_completion_log(self) -> None:
        self.write("a.log", "JobId=7 Name=a | b | c JobState=COMPLETED Partition=p TimeLimit=1 "
                   "StartTime=2024-03-04T08:00:30 EndTime=2024-03-04T08:02:30 NodeList=n[1-2] "
                   f"NodeCnt=2 ProcCnt=6 Gres= SubmitTime={T0}\nJobId=8 Name=cut off\n")
        result = self.result("jobs generic a.log")
        self.assertEqual((result["core_seconds"], result["mean_wait_s"], column(result, "nodes")),
                         (720, 30, ["n1*3+n2*3"]))
        self.assertEqual(causes(result), {"damaged": 1})
        self.assertEqual(self.result("jobs generic a.log --policy fcfs")["killed"], 1)

    def test_more_hosts_than_cores_are_not_spelt_out(self) -> None:
        rows = "".join(f"{i}|{T0}|1|2|n[1-999999999]\n" for i in range(2000))
        self.assertEqual(self.load("JobID|Start|Elapsed|NCPUS|NodeList\n" + rows)["jobs"], 2000)

    def test_hosts(self) -> None:
        result = self.load(f"JobID|Start|Elapsed|NCPUS|NodeList|\n1|{T0}|1|6|r[1-2]n[08,10],z|\n")
        self.assertEqual(column(result, "nodes"), ["r1n08*2+r1n10*1+r2n08*1+r2n10*1+z*1"])
        result = self.load(PBS.format(1, 'jobname="x end=1" exec_host=a/0-3,8+b/0*24+a/9'))
        self.assertEqual(column(result, "nodes"), ["a*6+b*24"])
        result = self.load(TABLE + "1,2017-11-29 14:11:04.000 UTC,2017-11-29 15:02:41.000 UTC,"
                           "comp06-0/4+comp06-1/5+compute-0-1/0,3,2\n2,,,,1,1\n")
        self.assertEqual(column(result, "nodes"), ["comp06*2+compute-0-1*1"])
        self.assertEqual((column(result, "run_s"), causes(result)), ([3097], {"never_started": 1}))

    def test_memory(self) -> None:
        rows = "".join(f"{i}|{T0}|1|2|1|{memory}\n"
                       for i, memory in enumerate(("5Gc", "5Gn", "9G", "8192", "2147487744Mn")))
        result = self.load("JobID|Start|Elapsed|NCPUS|NNodes|ReqMem\n" + rows,
                           "-n 2 -D memory=8GiB")
        self.assertEqual(column(result, "id"), ["1", "3", "4"])
        self.assertEqual(causes(result), {"too_much_memory": 2})

    def test_a_machine_that_the_log_sizes_has_the_memory_too(self) -> None:
        log = f"JobID|Start|Elapsed|NCPUS|ReqMem\n1|{T0}|1|2|3T\n2|{T0}|1|1|100G\n"
        result = self.load(log)
        self.assertEqual((result["jobs"], result["delayed"]), (2, 0))
        self.assertEqual(causes(self.load(log, "-D memory=200GiB")), {"too_much_memory": 1})

    def test_sacct_with_another_delimiter(self) -> None:
        for mark in ",;\t":
            result = self.load(f'March\n"JobID"|Start|Elapsed|AllocTRES\n1|{T0}|0:01:30|'
                               f'"billing=9,cpu=6"\n1.0|{T0}|0:01:30|cpu=1\n'.replace("|", mark))
            self.assertEqual((result["core_seconds"], result["other_records"]), (540, 1))

    def test_cores_that_exec_host_does_not_list(self) -> None:
        result = self.load(PBS.format(1, "exec_host=smp/0 Resource_List.ncpus=16") +
                           PBS.format(2, "exec_host=a/0+a/1 Resource_List.ncpus=1"))
        self.assertEqual((column(result, "nodes"), result["cores"]), (["smp*16", "a*2"], 18))
        result = self.load(PBS.format(1, "exec_host=login/7 Resource_List.mppwidth=64"))
        self.assertEqual((column(result, "cores"), result["cores"]), ([64], 64))

    def test_nodes_stand_for_processors_in_an_swf_header(self) -> None:
        for header, cores in {"MaxNodes: 3": 3, "MaxNodes: 1": 4,
                              "MaxNodes: 3\n; MaxProcs: 6": 6}.items():
            log = f"; {header}\n{SWF}2{SWF[1:]}"
            self.assertEqual(self.load(log, "--policy fcfs")["cores"], cores)

    def test_jobs_without_waits_keep_to_the_stated_size(self) -> None:
        row = "{} 0 {} 10 2 -1 -1 -1 -1 -1 1 1 1 1 1 1 -1 -1\n"
        for wait, cores, makespan_s in (-1, 2, 30), (0, 6, 10):
            result = self.load("; MaxProcs: 2\n" + "".join(row.format(i, wait) for i in (1, 2, 3)))
            self.assertEqual((result["cores"], result["makespan_s"]), (cores, makespan_s))

    def test_a_job_too_short_to_chart(self) -> None:
        self.write("log.swf", SWF.replace(" 10 ", " 1e-320 "))
        self.assertLess(self.result("jobs generic log.swf")["energy_j"], 1e-300)

    def test_a_zone_mends_a_change_of_clocks(self) -> None:
        log = "JobID|Start|End|NCPUS\n1|2024-03-31T01:00:00|2024-03-31T04:00:00|1\n"
        self.assertEqual(self.load(log, "--timezone Europe/Prague")["core_seconds"], 7200)

    def test_several_files_and_pipes(self) -> None:
        self.write("a", "03/03/2024 09:00:00;Q;1;queue=q\n03/03/2024 09:00:00;S;2;queue=q\n")
        self.write("b", PBS.format(1, "exec_host=a/0"))
        self.write("empty", "")
        result = self.result("jobs generic a empty <(gzip <b) b")
        self.assertEqual((result["jobs"], causes(result)), (1, {"unfinished": 1, "repeated": 1}))

    def test_faults(self) -> None:
        for text, message in (
                ("", "log: the log holds no jobs"),
                ("hello\n", "log: this is not a job log"),
                (SWF.replace("\n", "\r") * 2, "carriage return alone"),
                ("1|2|3\n", "log:1: this output of sacct has no header"),
                ("JobID|Start|End\n", "log:1: the columns lack NCPUS"),
                ("JobID|Start|NCPUS\n", "lack End or Elapsed"),
                ("JobID,Start,NCPUS\n", "log:1: the columns lack End or Elapsed"),
                ("JobID|End|NCPUS\n", "lack Start"),
                ("Start|Elapsed|NCPUS\n03/04/24|1|1\n", "log:2: '03/04/24' is not a date"),
                (f"Start|Elapsed|NCPUS|NodeList\n{T0}|1|1|a[2-1]\n", "the nodes 'a[2-1]'"),
                (SWF.replace(" -1 -1\n", "\n"), "log:1: the row has 16 of 18 fields"),
                (SWF.replace("-1\n", "x\n"), "field 18 is 'x'"),
                (SWF.replace("-1\n", f"{-2**63}x\n"), "field 18 is '-9223"),
                (PBS.format(1, "exec_host=a/x"), "log:1: cannot read exec_host=a/x"),
                ("03/04/2024 09:00:00;E;1;user=u\n", "the E record has no end="),
                ("03/04/2024 09:00:00;D;1;\nx\n", "log:2: the line does not start with"),
                (TABLE + f"1,{T0},{T0},a/,1,1\n", "log:2: cannot read the hosts"),
                (TABLE + f"1,{T0},{T0},a/1,x,1\n", "Slots is 'x'"),
                ("JobId,JobStarted\n1,2\n", "JobFinished")):
            with self.subTest(message):
                self.write("log", text)
                self.assert_refused("jobs generic log", 1, message)
        self.write("log", SWF * 999)
        self.shell("gzip <log | head -c 60 >cut.gz; iconv -t UTF-16 log >wide")
        self.assert_refused("jobs generic cut.gz", 1, "cut.gz: the gzip data is damaged")
        self.assert_refused("jobs generic wide", 1, "not plain text")
        self.assert_refused("jobs generic absent", 1, "absent: cannot read")
