"""The transformer, config.json, the search of layouts, cnn, and probe on GPUs' benchmarks."""

import json

from harness import CommandTest

# Nothing takes time but the products, at the peak rate of GPUs that are all alike.
IDEAL = ("--calibration none -D gpu_bandwidth=1e9GB/s -D nvlink=1e9GB/s -D network=1e9GB/s "
         "-D pcie_bandwidth=1e9GB/s -D nvlink_latency=0s -D net_latency=0s -D launch_time=0s "
         "-D collective_launch=0s -D gpu_spread=0 -D gpu_memory=1PB -D vocab=8 -D hidden=16384 ")
SMALL = "dgx-a100 transformer --calibration none -D layers=8 -D hidden=2048 -D global_batch=32 "
LLAMA = {"hidden_act": "silu", "hidden_size": 4096, "intermediate_size": 14336,
         "num_attention_heads": 32, "num_hidden_layers": 32, "num_key_value_heads": 8,
         "tie_word_embeddings": False, "vocab_size": 128256}
FIXED = "-n 1024 -D tp=8 -D pp=8 -D micro_batch=1 -D recompute=full --calibration none"


class Transformer(CommandTest):
    def seconds(self, options: str) -> float:
        return float(self.result(f"run dgx-a100 transformer {IDEAL} {options}")["makespan_s"])

    def test_the_bubble_is_as_in_the_playbook(self) -> None:
        job = "-D layers=16 -D global_batch=8 -D micro_batch=1 -D tp=1"
        alone = self.seconds(f"{job} -n 1 -D pp=1")
        for chunks in 1, 2, 4:
            self.assert_close(self.seconds(f"{job} -n 4 -D pp=4 -D interleave={chunks}"),
                              alone / 4 * (1 + 3 / 8 / chunks), 0.005)

    def test_a_step_takes_six_flop_for_each_weight_and_token_or_eight(self) -> None:
        job = "-n 2 -D layers=4 -D seq=128 -D global_batch=512 -D micro_batch=256 -D tp=1 -D pp=1"
        per_flop = 4 * 12 * 16384**2 * 256 * 128 / (0.86 * 312e12)
        self.assert_close(self.seconds(job), 6 * per_flop, 0.02)
        self.assert_close(self.seconds(f"{job} -D recompute=full"), 8 * per_flop, 0.02)

    def test_zero_shards_18_bytes_for_each_weight(self) -> None:
        weights = 8 * 12 * 2048**2 + 50257 * 2048
        held = [self.result(f"run {SMALL} -n 4 -D tp=1 -D pp=1 -D micro_batch=1 -D zero={zero}")
                ["data_bytes"] / 4 / 1.08 / weights for zero in range(3)]
        self.assert_close(held[0] - held[1], 12 * 3 / 4)
        self.assert_close(held[1] - held[2], 4 * 3 / 4)

    def test_merging_changes_little(self) -> None:
        for layout in ("-D tp=2 -D pp=2 -D interleave=2", "-D tp=1 -D pp=1 -D zero=3",
                       "-D tp=2 -D pp=1 -D experts=4 -D ep=4"):
            run = f"run {SMALL} -n 16 -D micro_batch=1 {layout}"
            self.assert_close(self.result(run)["makespan_s"],
                              self.result(f"{run} --no-fold")["makespan_s"], 0.03)

    def test_the_search_finds_the_fastest_of_a_sweep(self) -> None:
        job = f"{SMALL} -n 32 -D zero=1 -D recompute=none -D interleave=1 -D micro_batch=1"
        found = self.result(f"run {job}")
        points = self.result(f"sweep {job} -D tp=1..16*2 -D pp=1..8*2")["points"]
        times = sorted(point["makespan_s"] for point in points if point["makespan_s"])
        self.assertEqual(found["search"]["fitting"], len(times))
        for row, seconds in zip(found["ranking"][:5], times):
            self.assert_close(row["makespan_s"], seconds)

    def test_figures_follow_from_the_time(self) -> None:
        run = self.result("run dgx-a100 transformer -n 16 -D tp=2 -D pp=1 -D micro_batch=1 "
                          "-D tokens=2e9 -D a100_price=10")
        figures, seconds = run["figures"], run["makespan_s"] * 2e9 / (1024 * 4096)
        self.assert_close(figures["tokens_per_s"], 2e9 / seconds)
        self.assert_close(figures["days"], seconds / 86400)
        self.assert_close(figures["total_cost"], 2 * 10 * seconds / 3600)

    def test_plan_takes_the_layout_that_run_finds(self) -> None:
        job = "dgx-a100 transformer -n 8 -D layers=64 -D global_batch=32"
        plan = self.result(f"plan {job}")
        planned_s = plan["choice"]["makespan_s"]
        note = next(note for note in plan["notes"] if note.startswith("The time holds for"))
        layout = " ".join(f"-D {word.strip(':')}" for word in note.split() if "=" in word)
        self.assert_close(planned_s, self.result(f"run {job} {layout}")["makespan_s"])
        # It may pass over a faster layout that leaves the system no memory.
        self.assert_close(planned_s, self.result(f"run {job}")["makespan_s"], 0.1)

    def test_plan_loads_and_saves_each_weight_once(self) -> None:
        job = "dgx-a100 transformer -D tp=2 -D pp=1 -D micro_batch=1 --io-rate 1GB/s"
        weights = 32 * 12 * 4096**2 + 50257 * 4096
        for gpus in 8, 64:
            self.assert_close(self.result(f"plan {job} -n {gpus}")["choice"]["io_s"],
                              2 * 14 * weights / 1e9)

    def test_plan_benchmarks_the_gpus_of_a_machine_without_plain_nodes(self) -> None:
        for machine, solver in ("lumi-g", "kwave-cuda"), ("karolina", "kwave-omp"):
            self.assertIn(f"Benchmark of {solver}", self.printed(f"plan {machine} kwave"))
        plan = self.result("plan lumi-g kwave -D nx=2048 -D ny=1024 -D nz=1024")  # over 64 GiB
        self.assertRegex(" ".join(plan["notes"]), "kwave-cuda is left out: .*does not fit")

    def test_a_sweep_counts_gpus_and_a_tiny_cost_has_no_exponent(self) -> None:
        self.assertIn("further GPUs are not used", self.printed("sweep p5 matmul -n 1,2"))
        self.assertIn("cost of <0.0001", self.printed("choose matmul p5 p4d -n 1"))

    def test_a_llama_is_gated_without_saying_so(self) -> None:
        self.write("full.json", json.dumps(LLAMA))
        self.write("short.json", json.dumps({"model_type": "llama"} | {
            key: value for key, value in LLAMA.items() if key != "hidden_act"}))
        full, short = (self.result(f"run dgx-a100 {name}.json -n 8 -D tp=8 -D micro_batch=1")
                       for name in ("full", "short"))
        self.assertEqual(short["makespan_s"], full["makespan_s"])

    def test_idle_gpus_are_noted(self) -> None:
        self.assertIn("uses only 1 of 8", " ".join(self.result("run p5 matmul -n 8")["notes"]))

    def test_a_long_benchmark_says_so(self) -> None:
        self.assertIn("shorten it with -D", " ".join(self.result("plan p5 cnn -n 8")["notes"]))

    def test_fit_reaches_runs_far_slower_than_its_priors_allow(self) -> None:
        job = "p5 transformer -D tp=1 -D pp=1 -D micro_batch=1 -D zero=1 -D recompute=none"
        times = {n: 1.7 * self.result(f"run {job} -n {n} --calibration none")["makespan_s"]
                 for n in (8, 16, 32)}
        self.write("runs.csv", "gpus,seconds\n" + "".join(f"{n},{t}\n" for n, t in times.items()))
        self.printed(f"fit {job} runs.csv -o slow.xml")
        self.assert_close(self.result(f"run {job} -n 16 --calibration slow.xml")["makespan_s"],
                          times[16], 0.05)

    def test_layouts_that_cannot_run_say_why(self) -> None:
        self.assert_refused(f"run {SMALL} -n 8 -D tp=3", 1, "tp times pp must divide -n")
        self.assert_refused("run dgx-a100 transformer -n 2 -D layers=400", 1, "none of the",
                            "does not fit")
        self.assertNotIn("-n", self.shell("archsim run lumi-c transformer", 1).stderr)


class Config(CommandTest):
    def weights(self, path: str) -> float:
        return float(self.result(f"run dgx-h100 {path} {FIXED}")["figures"]["weights"])

    def test_weights_are_the_published_ones(self) -> None:
        for name, billions in {"meta-llama--Meta-Llama-3.1-405B": 405.85, "Qwen--Qwen3-32B": 32.8,
                               "mistralai--Mixtral-8x7B-v0.1": 46.7, "Qwen--Qwen3-30B-A3B": 30.5,
                               "deepseek-ai--DeepSeek-V3": 671}.items():
            path = self.shared(f"data/training/configs/{name}.json")
            self.assert_close(self.weights(f"{path} -D ep=1 -D zero=3"), billions * 1e9, 0.002)

    def test_other_names_and_shapes_of_file(self) -> None:
        self.write("gpt2.json", json.dumps({"n_embd": 1600, "n_head": 25, "n_layer": 48,
                                            "n_inner": None, "vocab_size": 50257}))
        self.assert_close(self.weights("gpt2.json"), 1.558e9, 0.003)
        self.write("nested.json", "\ufeff\r\n" + json.dumps({"text_config": LLAMA}))
        self.assert_close(self.weights("nested.json"), 8.03e9, 0.001)

    def test_experts_under_other_names(self) -> None:
        sizes = {key: value for key, value in LLAMA.items() if key != "hidden_act"}
        self.write("c.json", json.dumps(sizes | {"moe_num_experts": 16, "top_k_experts": 4,
                                                 "moe_intermediate_size": 512}))
        shown = {each["name"]: each["value"] for each in self.result("show c.json")["parameters"]}
        self.assertEqual((shown["experts"], shown["active_experts"], shown["gated"]), (16, 4, 1))

    def test_names_in_any_letter_case(self) -> None:
        sizes = {key: value for key, value in LLAMA.items() if key != "hidden_act"}
        for names in {"hidden_act": "SILU"}, {"hidden_act": "SwiGLU"}, {"model_type": "Llama"}:
            self.write("c.json", json.dumps(sizes | names))
            self.assert_close(self.weights("c.json"), 8.03e9, 0.001)

    def test_faults(self) -> None:
        for text, message in (('{"hidden_size": 8,\n}', "c.json:2: this is not JSON"),
                              ('{"do_sample": true}', 'gives no "num_hidden_layers"'),
                              (json.dumps(LLAMA | {"vocab_size": "many"}), '"vocab_size" must be'),
                              (json.dumps(LLAMA | {"mamba_d_state": 16}), "is not read"),
                              (json.dumps(LLAMA | {"num_experts": 8}), "num_experts_per_tok"),
                              (json.dumps(LLAMA | {"is_encoder_decoder": True}), "an encoder")):
            self.write("c.json", text)
            self.assert_refused("run dgx-h100 c.json", 1, message)


class Cnn(CommandTest):
    def test_every_gradient_is_reduced_in_a_bucket(self) -> None:
        # VGG-16's fc8 and fc7 start in one bucket and fc6 in another. The convolutions start
        # from 18.9 to 21.1 buckets down.
        run = self.result("run dgx-a100 cnn -n 2 -D model=vgg16 -D steps=1 -D overlap=1 "
                          "-D collectives=textbook")
        calls = {row["operation"]: row["calls"] for row in run["operations"]}
        self.assertEqual(calls["reduce bucket"], 2 * 6)
        self.assert_close(run["transfer_bytes"], 2 * 4 * 138357544)

    def test_a_table_of_ones_own(self) -> None:
        self.write("layers.csv", "Layer;Flop;Weights\nfirst;1e9;10\nsecond;3e9;30\nTotal;4e9;40\n")
        self.write("a.xml", '<algorithm><table name="t" columns="flop weights" file="layers.csv"/>'
                   '<sum name="f" table="t" args="w" value="weights.total gt w ? flop : 0"/>'
                   '<process><sleep time="(f(0) + f(10)) * 1ns"/></process></algorithm>')
        self.assert_makespan("generic a.xml -n 1", 7)

    def test_without_gpus_each_socket_is_a_process(self) -> None:
        run = self.result("run m5 cnn -n 96 -D steps=1")
        self.assertEqual((run["nodes"], run["threads"], len(run["processes"])), (2, 24, 4))


class Probe(CommandTest):
    SUM = ('<algorithm><param name="size" default="1B"/><process needs="gpu">'
           '<allreduce size="size"/></process></algorithm>')

    def test_two_p4de_nodes(self) -> None:
        self.write("sum.xml", self.SUM)
        output = self.shared("data/nccl/aws-p4de.24xlarge-2nodes-allreduce.txt")
        self.assertEqual(self.result(f"probe {output} -o probed.xml")["gpus"], 8)
        for machine in "probed.xml", "p4d":
            for size, measured_s in ("8B", 164.3e-6), ("2GiB", 51.406e-3):
                self.assert_close(self.result(f"run {machine} sum.xml -n 16 -D size={size}")
                                  ["makespan_s"], measured_s, 0.08)

    def test_the_ranks_name_the_gpu(self) -> None:
        output = self.shared("data/nccl/abci-a100-2nodes-allreduce.txt")
        self.assertIn("nodes of 8 A100", self.printed(f"probe {output} -o abci.xml"))
        self.assertIn('"gpu_memory" default="40GiB"', self.read("abci.xml"))
        self.write("sum.xml", self.SUM)
        self.assert_close(self.result("run abci.xml sum.xml -n 32 -D size=32MiB")["makespan_s"],
                          2075e-6, 0.15)  # as measured on four nodes

    def test_the_matrix_gives_the_cards_and_links(self) -> None:
        self.write("topo.txt", "\t\x1b[4mGPU0\tGPU1\tGPU2\tNIC0\tNIC1\tCPU Affinity\x1b[0m\n"
                   "GPU0\t X \tNV4\tNV4\tPXB\tSYS\t0-23\nGPU1\tNV4\t X \tNV4\tPXB\tSYS\t0-23\n"
                   "GPU2\tNV4\tNV4\t X \tSYS\tNODE\t24-47\nNIC0\tPXB\tPXB\tSYS\t X \tSYS\n")
        found = self.result("probe topo.txt")
        self.assertEqual((found["gpus"], found["nics"]), (3, 1))
        self.assert_close(found["parameters"]["nvlink"]["value"], 8 * 25e9, 1e-5)

    def test_repeated_tables_outvote_a_disturbed_one(self) -> None:
        def table(factor: float) -> str:
            ranks = "".join(f"# Rank {i} Pid 1 on n device {i} [0x0] A100\n" for i in range(2))
            return ranks + "# size count type redop time algbw busbw\n" + "".join(
                f"{size} {size // 4} float sum {factor * (9 + size / 1e5)} 1 1\n"
                for size in (1 << 30, 1 << 29, 8))
        self.write("a.txt", table(3) + 300 * table(1))
        self.write("sum.xml", self.SUM)
        self.printed("probe a.txt -o a.xml")
        self.assert_close(self.result("run a.xml sum.xml -n 2 -D size=1GiB")["makespan_s"],
                          9e-6 + 2**30 / 1e11, 0.02)

    def test_another_collective_is_not_taken_for_an_all_reduce(self) -> None:
        self.write("gather.txt", "# size count type redop root time algbw busbw\n"
                   "1048576 32768 float none -1 30.0 34.95 30.58\n")
        self.assert_refused("probe gather.txt", 1, "no all-reduce")
