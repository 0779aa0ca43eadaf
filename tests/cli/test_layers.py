"""scripts/check_layers.py, on small trees that keep its rules and that break them."""

import json

from harness import SOURCE, CommandTest

CALLEE = "void callee(void) {}\n"
CALLER = "void callee(void);\nvoid caller(void) { callee(); }\n"


class Layers(CommandTest):
    def faults(self, files: dict[str, str], status: int = 1) -> str:
        commands = [{"directory": str(self.folder), "file": name,
                     "command": f"cc -I. -o {name}.o -c {name}"}
                    for name in files if name.endswith(".c")]
        self.write("compile_commands.json", json.dumps(commands))
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, text)
        self.shell(" && ".join(command["command"] for command in commands))
        return self.shell(f"/usr/bin/python3 '{SOURCE}/scripts/check_layers.py' . "
                          + " ".join(files), status).stderr

    def test_one_direction_passes(self) -> None:
        self.assertEqual(self.faults({"core/base/a.c": CALLEE, "core/engine/b.c": CALLER,
                                      "core/engine/b.h": "/* engine->now */\n",
                                      "plan/c.h": '#include "core/engine/b.h"\n'}, 0), "")

    def test_top_level_folders(self) -> None:
        faults = self.faults({"arch/a.c": CALLER, "algo/b.c": CALLEE,
                              "viz/c.h": '#include "plan/d.h"\n'})
        self.assertIn("arch/a.c uses callee of algo/b.c, but", faults)
        self.assertIn("viz/c.h:1 includes plan/d.h, but", faults)

    def test_a_cycle_of_three_folders_through_includes_and_a_symbol(self) -> None:
        faults = self.faults({"plan/a.c": CALLER, "plan/x/b.c": CALLEE,
                              "plan/x/b.h": '#include "plan/y/c.h"\n',
                              "plan/y/c.h": '#include "plan/a.h"\n'})
        for part in ("use each other", "plan/a.c uses callee", "includes plan/a.h"):
            self.assertIn(part, faults)

    def test_the_engines_struct(self) -> None:
        faults = self.faults({"plan/a.c": CALLEE,
                              "plan/a.h": '#include "core/engine/state.h"\nengine->now\n'})
        self.assertIn("plan/a.h:1 reaches into", faults)
        self.assertIn("plan/a.h:2 reaches into", faults)

    def test_the_order_of_core(self) -> None:
        faults = self.faults({"core/base/a.c": CALLER, "core/engine/b.c": CALLEE,
                              "core/misc/c.h": ""})
        self.assertIn("core/engine is a layer above core/base", faults)
        self.assertIn("core/misc has no place", faults)
