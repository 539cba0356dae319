"""Opens the pages that weft writes in headless Chromium, and uses them as a reader would."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

MODELS = Path(__file__).parent.parent / "traces"
FLAGS = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--window-size=1440,900"]


class Pages(unittest.TestCase):
    browser: WebDriver
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        options = Options()
        # As root, Chromium does not start with its sandbox.
        options.arguments.extend(FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []))
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        cls.browser = WebDriver(options=options, service=Service(shutil.which("chromedriver") or "chromedriver"))
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        # A script that failed, or anything that the page tried to fetch, would be here.
        self.assertEqual(self.browser.execute("getLog", {"type": "browser"})["value"], [])

    def open(self, *arguments: str, address: str = "") -> None:
        page = self.folder / f"{self.id()}.html"
        result = subprocess.run([os.environ["WEFT"], *arguments, "--report", page], cwd=MODELS, capture_output=True)
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        self.browser.get(page.as_uri() + address)

    def evaluate(self, script: str, *arguments: str) -> object:
        return self.browser.execute("w3cExecuteScript", {"script": f"return {script}", "args": arguments})["value"]

    def texts(self, selector: str) -> list[str]:
        found = self.evaluate("[...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector)
        assert isinstance(found, list)
        return found

    def text(self, selector: str) -> str:
        (only,) = self.texts(selector)
        return only

    def click(self, selector: str) -> None:
        self.browser.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, keys: str) -> None:
        self.browser.find_element(By.TAG_NAME, "body").send_keys(keys)

    def in_sight(self, selector: str) -> bool:
        return bool(self.evaluate("""((part, pane) => part.top >= pane.top - 1 && part.bottom <= pane.bottom + 1)(
            document.querySelector(arguments[0]).getBoundingClientRect(),
            document.querySelector(arguments[0]).closest('.pane').getBoundingClientRect())""", selector))

    def test_paxos_is_a_sequence_chart(self) -> None:
        self.open("check", "paxos.weft", "--variant", "own_value")
        self.assertEqual(self.browser.title, "paxos.weft: violated agreement")
        self.assertIn("QUORUM = 2, ADOPT = false · shortest trace, 16 steps", self.text("#verdict"))
        self.assertIn("symmetry reduction over", self.text("#provisos"))
        self.assertIn("is 2, not <= 1, counting v = 0, 1", self.text("#reason"))
        self.assertEqual(self.texts(".lane"), ["Proposer[1]", "Proposer[2]", "Acceptor[0]", "Acceptor[1]", "Acceptor[2]"])
        self.assertEqual((len(self.texts(".flight.received")), len(self.texts(".flight.undelivered"))), (12, 4))
        self.assertEqual(self.text("#position"), "step 16 of 16")
        self.assertEqual([text.split()[0] for text in self.texts(".leaf.evidence")], ["votes"] * 3)
        self.assertIn("invariant agreement", self.text("#source .culprit"))

        self.press(Keys.HOME)
        self.assertEqual((self.text("#caption"), self.texts(".leaf.changed")), ("init", []))
        self.press(Keys.RIGHT)
        self.assertRegex(self.text("#caption"), r"Proposer\[.\] prepare")
        self.assertIn("started false true", self.texts(".leaf.changed"))
        self.assertEqual(len(self.texts(".flight.current")), 3)
        self.assertIn("rule prepare", self.text("#source .current"))
        self.assertEqual(self.texts(".leaf.evidence, .culprit"), [])

        self.click('[data-step="14"]')
        self.assertIn("Proposer[2] propose(value: ", self.text("#caption"))
        self.assertRegex(self.text('.changed[data-path="Proposer[2].proposal"]'), "proposal none [01]")
        self.click("#previous")
        self.assertIn("on Promise(Vote(1, ", self.text("#caption"))
        self.browser.refresh()
        self.assertEqual(self.text("#position"), "step 13 of 16")
        self.assertIn("5 of 5", self.text("#coverage h2"))
        self.assertEqual(self.texts("#coverage tr:nth-child(2) td")[:3], ["Proposer.prepare", "26", "2"])

    def test_threads_have_lanes_with_their_lines_and_locks(self) -> None:
        self.open("check", "transfer.weft")
        self.assertEqual(self.texts(".lane"), ["Clerk[0]", "Clerk[1]"])
        self.assertCountEqual(self.texts(".lock"), ["Clerk[0] holds ledger", "Clerk[0] holds guard[0]",
                                                    "Clerk[1] holds ledger", "Clerk[1] holds guard[1]"])
        self.assertEqual(self.texts(".pending"), ["16lock guard[1 - first] {blocked here"] * 2)
        self.assertEqual(self.texts('[data-line="16"] .tag'), ["Clerk[0]", "Clerk[1]"])
        self.press(Keys.HOME + "jjj")
        self.assertIn("line 13  entries += 1", self.text("#caption"))
        self.assertIn("entries 0 1", self.texts(".leaf.changed"))
        self.assertIn("entries += 1", self.text("#source .current"))
        self.assertEqual((len(self.texts('[data-line="12"] .tag')), len(self.texts('[data-line="14"] .tag'))), (1, 1))

    def test_murphi_is_a_table_of_changes(self) -> None:
        self.open("check", "directory.m", "--no-deadlock")
        self.assertEqual(self.texts("#chart"), [])
        self.assertIn("deadlock is not checked", self.text("#provisos"))
        self.assertIn("is false for a = Node_2, b = Node_1", self.text("#reason"))
        self.assertEqual(self.texts(".change.evidence"), ["cache[Node_1].access = Shared", "cache[Node_2].access = Exclusive"])
        self.click('[data-step="3"]')
        self.assertEqual(self.texts("[aria-current] .change"), ["cache[Node_1].down = GrantS", "sharer[Node_1] = true"])
        self.assertEqual(self.texts(".leaf.changed"), ["down Empty GrantS", "[Node_1] false true"])
        self.assertIn('rule "grant shared"', self.text("#source .current"))
        self.click("#state summary")
        self.press(Keys.DOWN)
        self.assertEqual(self.text("[aria-current] .rule"), "fill(n: Node_1)")
        self.assertEqual(self.texts("details:not([open]) > summary"), ["cache[Node_1]"])

    def test_a_loop_is_marked_and_goes_round(self) -> None:
        self.open("check", "polite.weft")
        self.assertEqual(self.text("#chart .loop"), "repeats for ever")
        self.press(Keys.RIGHT)
        self.assertEqual(self.text("#position"), "step 3 of 8")
        self.assertIn("in the loop", self.text("#caption"))
        self.press(Keys.LEFT)
        self.assertNotIn("in the loop", self.text("#caption"))

    def test_two_hundred_steps_of_ten_actors_stay_in_sight(self) -> None:
        self.open("check", "ring.weft", address="#step=100")
        self.assertEqual(len(self.texts(".lane")), 10)
        for keys, step in (("j", 101), (Keys.END, 200), (Keys.HOME + "j" * 40, 40)):
            self.press(keys)
            self.assertEqual(self.text("#position"), f"step {step} of 200")
            for part in (f'[data-step="{step}"]', ".lane", ".leaf.changed", "#source .current"):
                self.assertTrue(self.in_sight(part), part)

    def test_a_failing_cell_opens_its_trace(self) -> None:
        self.open("compare", "paxos.weft")
        self.assertEqual(self.texts("#comparison td:nth-child(2)"), ["holds", "fails in 16 steps", "fails in 10 steps"])
        self.click("#comparison tr:last-child button.property")
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: self.text("#position") == "step 10 of 10")
        self.assertIn("variant half_is_enough", self.text("#verdict"))
        self.assertEqual(len(self.texts(".lane")), 4)

    def test_a_verified_model_has_no_trace(self) -> None:
        self.open("check", "transfer.weft", "--variant", "ordered", "--stats")
        self.assertEqual((self.text(".badge"), self.texts("#player")), ("verified", []))
        self.assertIn("conserved: holds", self.texts(".property"))
        self.assertIn("balance[*]", self.texts("#variables td"))

    def test_names_stay_text(self) -> None:
        self.open("check", "markup.m")
        self.assertEqual(self.browser.title, "markup.m: violated <u>small</u> & $$x$$")
        self.assertEqual(self.texts(".rule")[0], "</script><b id=injected>")
        self.assertEqual(self.texts(".remark")[0], "</td><img src=x>")
        self.assertEqual(self.texts("img, u, i, #injected"), [])

    def test_light_and_dark(self) -> None:
        self.open("check", "unreliable.weft")
        colours = "[document.body, document.querySelector('.lane text')].map(each => getComputedStyle(each).color).join()"
        light = self.evaluate(colours)
        self.assertEqual(light, "rgb(27, 34, 48),rgb(37, 99, 212)")
        self.click("#theme")
        self.assertEqual(self.evaluate(colours), "rgb(228, 232, 240),rgb(122, 167, 255)")

    def test_a_graph_can_be_walked(self) -> None:
        self.open("graph", "markup.m")
        self.assertEqual((self.texts(".node"), self.text(".failing.chosen")), (["0", "1", "2"], "2"))
        self.click('[data-state="0"]')
        self.click("button.from")
        self.assertEqual(self.text("aside pre"), "x = 1")


if __name__ == "__main__":
    unittest.main()
