"""report.html, in a real browser."""

import tempfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

from browser import Browser
from harness import SOURCE, CommandTest

HOSTILE = "</script><img src=x onerror='window.hacked=1'>&amp;"
CTRL = 2
STAIRS = """<algorithm name="stairs"><process>
  <compute name="climb" time="(procs - rank) * 1ms"/><barrier/></process></algorithm>"""
SWEEP = "sweep duo.xml measured.xml -n 1..8"
# The texts of a Graphviz picture through which one of its lines runs.
CROSSED = """{
    const boxes = [...document.querySelectorAll('text')].map(text => {
        const words = text.textContent, {x, y, height} = text.getExtentOfChar(words.search(/\\S/));
        const right = text.getEndPositionOfChar(words.trimEnd().length - 1).x;
        return {words, left: x, right, top: y, bottom: y + height};
    });
    const crossed = new Set();
    for (const line of document.querySelectorAll('.edge path'))
        for (let along = 0, end = line.getTotalLength(); along < end; along += 2) {
            const {x, y} = line.getPointAtLength(along);
            for (const box of boxes)
                if (x > box.left && x < box.right && y > box.top && y < box.bottom)
                    crossed.add(box.words);
        }
    [boxes.length > 10, ...crossed] }"""


class Report(CommandTest):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser(Path(cls.enterClassContext(tempfile.TemporaryDirectory(
            prefix="archsim-test-", ignore_cleanup_errors=True))))
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        super().setUp()
        self.emulate()

    def emulate(self, width: int = 1100, media: str = "", scheme: str = "light") -> None:
        self.browser.call("Emulation.setDeviceMetricsOverride", width=width, height=800,
                          deviceScaleFactor=1, mobile=False)
        self.browser.call("Emulation.setEmulatedMedia", media=media,
                          features=[{"name": "prefers-color-scheme", "value": scheme}])

    def open(self, arguments: str) -> str:
        """Opens the command's page, checks what all pages share, and returns its text."""
        printed = self.printed(f"{arguments} -o report.html")
        page = self.folder / "report.html"
        self.browser.open(page)
        self.assertEqual(self.browser.errors, [])
        self.assertEqual(self.browser.requests, [page.as_uri()])
        text: str = self.browser.value("document.body.innerText")
        self.assertTrue(" ".join(printed.split()).startswith(text.splitlines()[0]), text)
        self.assertIn(f"archsim {arguments} -o report.html", text)
        self.assertRegex(text, r"archsim \d+\.\d+\.\d+, seed \d+")
        self.assertTrue(self.browser.value("document.documentElement.scrollWidth <= innerWidth"))
        return text

    def point(self, along: float) -> tuple[float, float]:
        """On the chart's first track, at a share of its width."""
        box = self.browser.value("var canvas = document.querySelector('canvas');"
                                 "canvas.scrollIntoView({block: 'center'});"
                                 "canvas.getBoundingClientRect().toJSON()")
        self.browser.settle()
        steps = self.browser.value("JSON.parse(log.textContent).steps.length")
        return box["x"] + along * box["width"], box["y"] + (26 if steps else 10)

    def tip(self) -> str:
        return str(self.browser.value("tip.hidden ? '' : tip.innerText"))

    def texts(self) -> list[str]:
        """What the chart writes when it is drawn again."""
        return list(self.browser.value("""{
            const pen = document.querySelector('canvas').getContext('2d'), texts = [];
            pen.fillText = text => texts.push(text);
            dispatchEvent(new Event('resize'));
            texts }"""))

    def column(self, title: str, heading: str) -> list[str]:
        return list(self.browser.value(f"""{{
            const table = [...document.querySelectorAll('h2, summary')].find(
                title => title.textContent.includes('{title}')).nextSibling.nextSibling.firstChild;
            window.heading = [...table.rows[0].cells].find(th => th.textContent == '{heading}');
            [...table.tBodies[0].rows].map(row => row.cells[heading.cellIndex].textContent) }}"""))

    def details(self, along: float) -> str:
        self.browser.mouse("mouseMoved", *self.point(along))
        return self.tip()

    def test_the_chart_zooms_moves_and_shows_details(self) -> None:
        self.open("run duo.xml amdahl.xml -n 2")  # 1 s of setup, then 4 s of solving
        self.assertEqual(self.details(0.25), "setup\nranks 0–1 on node[0]\n1 s, from 0 to 1 s")
        self.assertEqual(self.details(0.9), "solve\nranks 0–1 on node[0]\n4 s, from 1 s to 5 s")

        self.browser.mouse("mouseWheel", *self.point(0.25), deltaX=0, deltaY=-1000, modifiers=CTRL)
        self.assertIn("setup", self.details(0.9))
        for _ in range(3):
            self.browser.mouse("mousePressed", *self.point(0.95), button="left", clickCount=1)
            self.browser.mouse("mouseMoved", *self.point(0.15), button="left")
            self.browser.mouse("mouseReleased", *self.point(0.15), button="left", clickCount=1)
        self.assertIn("solve", self.details(0.25))

        self.browser.value("[...gantt.querySelectorAll('button')].at(-1).click()")
        self.assertIn("setup", self.details(0.25))

    def test_folded_iterations_leave_room(self) -> None:
        self.open("run duo.xml amdahl.xml -n 2 -D steps=1000000")
        seen = [self.details(along / 20) for along in range(3, 20)]
        self.assertIn(sum("repeats" in text for text in seen), range(1, 6))

    def test_a_large_run_has_an_overview_and_a_sample(self) -> None:
        self.write("stairs.xml", STAIRS)
        self.assertIn("of 600 rows", self.open("run generic stairs.xml -n 600"))
        self.assertTrue(self.browser.value("plots.querySelector('svg').clientHeight > 100"))
        self.assertIn("climb", self.details(0.5))
        self.assertIn("Rank 599 waits most", self.browser.value("plots.textContent"))
        self.assertIn("rank 599", self.texts())

        self.assertEqual(self.column("250 busiest and the 250 idlest", "Rank"),
                         [str(rank) for rank in [*range(250), *range(350, 600)]])

    def test_bars_are_read_by_key_and_by_tap(self) -> None:
        self.write("stairs.xml", STAIRS.replace("<barrier/>", '<compute name="rest" time="1ms"/>'))
        self.open("run duo.xml stairs.xml -n 2")
        self.browser.value("document.querySelector('canvas').focus()")
        self.browser.settle()
        for key, start in [("ArrowRight", "climb\nrank 0"), ("ArrowRight", "rest\nrank 0"),
                           ("ArrowDown", "rest\nrank 1"), ("ArrowLeft", "climb\nrank 1")]:
            self.browser.call("Input.dispatchKeyEvent", type="keyDown", key=key)
            self.assertRegex(self.tip(), f"^{start}")
        self.assertEqual(self.browser.value("tip.role"), "status")

        self.browser.tap(*self.point(0.9))
        self.assertRegex(self.tip(), "^rest\nrank 0")

    def test_the_wheel_scrolls_the_page_over_the_chart(self) -> None:
        self.open("run duo.xml amdahl.xml -n 2")
        self.browser.value("gantt.querySelector('button').click()")  # zoomed in
        zoom = self.browser.value("zoom.textContent")
        self.browser.value("addEventListener('wheel', event => window.kept = "
                           "event.defaultPrevented, {passive: true})")
        for delta in (-100, 100):
            self.browser.mouse("mouseWheel", *self.point(0.5), deltaX=0, deltaY=delta)
            self.assertIs(self.browser.value("kept"), False)
        self.assertEqual(self.browser.value("zoom.textContent"), zoom)

    def test_steps_are_marked_and_like_ranks_share_a_row(self) -> None:
        self.write("loop.xml", """<algorithm name="loop"><process><repeat times="1000">
            <compute name="work" time="rank lt 3 ? 2h : 1h"/><barrier/></repeat></process>
            </algorithm>""")
        self.assertIn("Rank 3 waits most", self.open("run generic loop.xml -n 4"))
        texts = self.texts()
        self.assertLess({"step 1", "step 1,000", "ranks 0–2", "rank 3", "1 h 30 min"}, set(texts))
        start_s, _ = self.browser.value("JSON.parse(log.textContent).steps.at(-1)")
        self.assert_close(start_s, 999 * 7200, 1e-6)

    def test_a_step_that_is_under_way_at_a_fold_begins_after_it(self) -> None:
        self.write("loop.xml", """<algorithm name="loop"><process><repeat times="1000">
            <compute name="first" time="1s"/><compute name="second" time="2s"/>
            <compute name="third" time="4s"/><barrier/></repeat></process></algorithm>""")
        for arguments in ("loop.xml -n 2", "kwave-mpi -D nt=1000 -n 72"):
            self.open(f"run salomon {arguments}")
            step_s = self.result(f"run salomon {arguments}")["noiseless_s"] / 1000
            start_s, number = self.browser.value("JSON.parse(log.textContent).steps.at(-1)")
            self.assertEqual(number, 1000)
            self.assertAlmostEqual(start_s / step_s, 999, delta=0.1)

    def test_a_trace_has_steps_where_it_repeats(self) -> None:
        def starts(*steps: str) -> list[int]:
            calls = {"x": ["compute 1e9", "{send} 8", "compute 1e9", "{send} 8"],
                     "y": ["compute 1e9", "allreduce 8 0"], "b": ["bcast 8", "compute 5e9"]}
            self.write("trace.txt", "".join(
                f"{rank} {call.format(send=send)}\n" for rank, send in enumerate(
                    ("send 1 0", "recv 0 0")) for part in "".join(steps) for call in calls[part]))
            self.open("run duo.xml trace.txt --per-node 1")
            return [round(start_s) for start_s, _ in
                    self.browser.value("JSON.parse(log.textContent).steps")]

        self.assertEqual(starts("b", "xy", "xy", "xy", "xy"), [5, 8, 11, 14])
        self.assertEqual(starts("xy", "xy", "xy", "xy", "xby", "xy", "xy", "xy"),
                         [0, 3, 6, 9, 12, 20, 23, 26])
        self.assertEqual(starts("b", "y", "y"), [])

    def test_a_loop_before_the_main_one_is_no_part_of_its_first_step(self) -> None:
        self.write("loops.xml", """<algorithm name="loops"><process>
            <repeat times="2"><compute name="prepare" time="5s"/></repeat>
            <repeat times="3"><compute name="work" time="1s"/></repeat></process></algorithm>""")
        self.open("run generic loops.xml -n 1")
        self.assertEqual(self.browser.value("JSON.parse(log.textContent).steps"),
                         [[10, 1], [11, 2], [12, 3]])

    def test_paper_gets_everything(self) -> None:
        self.write("stairs.xml", STAIRS.replace("climb", "a_long_name_that_widens_its_tables" * 2))
        self.open("run duo.xml stairs.xml -n 8")
        self.browser.value("dispatchEvent(new Event('beforeprint'))")
        self.emulate(718, "print", "dark")  # A4 within its margins
        self.assertEqual(self.browser.value(
            "[...document.querySelectorAll('td, pre')].filter(part => !part.checkVisibility() || "
            "part.getBoundingClientRect().right > innerWidth || "
            "part.scrollWidth > part.clientWidth + 1).length"), 0)
        self.assertEqual(self.browser.value(
            "getComputedStyle(document.querySelector('.bar i')).printColorAdjust"), "exact")
        self.assertEqual(self.paper(), "rgb(255, 255, 255)")
        self.browser.value("dispatchEvent(new Event('afterprint'))")
        self.assertFalse(self.browser.value("document.querySelector('details').open"))

    def paper(self) -> str:
        return str(self.browser.value("getComputedStyle(document.body).backgroundColor"))

    def test_a_dark_phone_shows_nodes_and_whole_plots(self) -> None:
        self.emulate(390, scheme="dark")
        self.write("stairs.xml", STAIRS)
        self.open("run karolina stairs.xml -n 4 --per-node 2")
        self.assertEqual([text[:7] for text in self.texts() if text.startswith("node")],
                         ["node[0]", "node[0]", "node[1]", "node[1]"])
        self.assertTrue(self.browser.value(
            "document.querySelector('canvas').getBoundingClientRect().right <= innerWidth"))
        (self.folder / "examples").symlink_to(SOURCE / "examples")
        for arguments in ("jobs generic examples/jobs/day.sacct --policy easy",
                          "partition salomon examples/mesh/plate.msh -n 4", SWEEP):
            self.open(arguments)
            boxes = self.browser.value("[...plots.querySelectorAll('text')].filter(text => "
                                       "text.getClientRects().length).map(text => "
                                       "text.getBoundingClientRect().toJSON())")
            self.assertLessEqual(max(box["right"] for box in boxes), 390, arguments)
            self.assertGreaterEqual(min(box["height"] for box in boxes), 9, arguments)
        self.assertEqual(self.paper(), "rgb(20, 20, 20)")
        self.assertIn("invert", self.browser.value(
            "getComputedStyle(plots.querySelector('svg')).filter"))

    def test_tables_sort_by_value(self) -> None:
        self.write("times.xml", """<algorithm name="times"><process><compute name="b" time="2s"/>
            <compute name="a" time="1h"/><compute name="c" time="30ms"/></process></algorithm>""")
        self.open("run duo.xml times.xml -n 1")
        for heading, names in [("Busy", "cba"), ("Busy", "abc"), ("Operation", "abc"),
                               ("Operation", "cba")]:
            self.column("Totals per operation", heading)
            self.browser.value("heading.firstChild.click()")
            self.assertEqual(self.column("Totals per operation", "Operation"), list(names))

    def test_costs_sort_by_value(self) -> None:
        self.open("choose cnn m5.4xlarge p4d p5 --by cost")  # two cost tens, and one over 1,000
        title = "Ranked by cost, each at its cheapest count"
        ranked = self.column(title, "Cost (USD)")
        self.browser.value("heading.firstChild.click(); heading.firstChild.click()")
        self.assertEqual(self.column(title, "Cost (USD)"), ranked[::-1])

    def test_a_wide_table_stays_legible_on_paper(self) -> None:
        self.open("sweep dgx-h100 transformer -n 8,16")
        self.browser.value("dispatchEvent(new Event('beforeprint'))")
        self.emulate(718, "print")
        zoom, right = self.browser.value(
            "[...document.querySelectorAll('table')].map(table => "
            "[+getComputedStyle(table).zoom, table.getBoundingClientRect().right])[0]")
        self.assertGreater(zoom, 0.6)
        self.assertLessEqual(right, 718)

    def test_points_show_their_interval(self) -> None:
        self.open(SWEEP)
        box = self.browser.value("plots.querySelector('g circle').getBoundingClientRect().toJSON()")
        self.browser.tap(box["x"], box["y"])
        self.assertRegex(self.tip(), r"^1 core: .* \(90% interval .* to .*\)")
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="ArrowRight")
        self.assertRegex(self.tip(), "^2 cores: ")

    def test_a_choice_says_what_it_compares(self) -> None:
        text = self.open("choose stencil salomon karolina -n 16,64 -D n=512 -D steps=10")
        self.assertIn("n=512", text.split("Ranked")[0])
        self.assertIn("each at its fastest count", text)
        # Of the time and of the cost, two bars each, the shorter is the one in full colour.
        # One machine bills core-hours and the other node-hours.
        bars = self.browser.value(
            "[...plots.querySelectorAll('.wide rect[height=\"16.0\"]')].map(bar => "
            "[bar.width.baseVal.value, bar.getAttribute('fill')])")
        for pair in (bars[:2], bars[2:4]):
            self.assertEqual([colour for _, colour in sorted(pair)], ["#2f6fb5", "#9dbfe3"])

    def test_links_cross_no_label(self) -> None:
        for machine in ("karolina", "barbora", "anselm"):
            self.printed(f"show {machine} -o machine.svg")
            self.browser.open(self.folder / "machine.svg")
            self.assertEqual(self.browser.value(CROSSED), [True], machine)

    def test_links_cross_no_label_of_a_machine_that_lies_on_its_side(self) -> None:
        self.printed(f"show {self.shared('data/simgrid/platforms/g5k.xml')} -o machine.svg")
        self.browser.open(self.folder / "machine.svg")
        self.assertEqual(self.browser.value(CROSSED), [True])

    def test_studies_show_their_plots_and_the_machine(self) -> None:
        studies = [(SWEEP, "Speed-up"),
                   ("validate duo.xml amdahl.xml runs.csv --cross", "Predicted time"),
                   ("choose amdahl.xml duo.xml generic -n 8 -D wire=2GB/s", "Core-hours")]
        for arguments, plot in studies:
            with self.subTest(arguments):
                self.open(arguments)
                self.assertIn(plot, self.browser.value("plots.textContent"))
                self.assertIn("core", self.browser.value(
                    "document.querySelector('.machine svg').textContent"))

    def test_the_machine_is_drawn_as_it_was_set(self) -> None:
        self.open("run duo.xml send.xml -n 2 -D wire=7GB/s")
        self.assertIn("7 GB/s", self.browser.value("document.querySelector('.machine').innerHTML"))

    def test_names_stay_text(self) -> None:
        name = quoteattr(HOSTILE)
        self.write("odd.xml", f'<algorithm name={name}><process><compute name={name} time="1s"/>'
                              "</process></algorithm>")
        self.write("duo.xml", self.read("duo.xml").replace('"duo"', name))
        self.assertIn(f"{HOSTILE} on {HOSTILE} takes", self.open("run duo.xml odd.xml -n 1"))
        self.assertIn(HOSTILE, self.details(0.5))
        self.assertFalse(self.browser.value("'hacked' in window || document.images.length > 0"))
