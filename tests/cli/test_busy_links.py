"""The links of a sampled run, against those of the same run simulated whole."""

from harness import CommandTest


class BusyLinks(CommandTest):
    def test_a_flow_at_the_edge_of_a_sample_is_counted_once(self) -> None:
        line = "run karolina stencil -n 1024 -D n=27632 -D steps=100 -D layout=block"
        sampled, whole = (self.result(line + option)["busiest"][0] for option in ("", " --no-fold"))
        self.assertLessEqual(sampled["utilisation"], 1)
        self.assert_close(sampled["utilisation"], whole["utilisation"], 0.01)
        self.assert_close(sampled["bytes"], whole["bytes"], 0.01)
