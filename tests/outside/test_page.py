"""The report's page, in a browser."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from playwright.sync_api import sync_playwright
from support import ROOT, ScratchTest

MARKUP = "<img src=x onerror=alert(1)><!--<script>"


class Page(ScratchTest):
    @classmethod
    def setUpClass(cls):
        driver = sync_playwright().start()
        cls.addClassCleanup(driver.stop)
        cls.browser = driver.chromium.launch(executable_path=shutil.which("chromium"))

    def open(self, *words):
        self.python("-m", "trainargs", *words, "--report", "page.html")
        page = self.browser.new_page()
        self.addCleanup(page.close)
        events = []
        page.on("request", lambda request: events.append(request.url))
        for trouble in ("dialog", "pageerror", "console"):
            page.on(trouble, events.append)
        url = Path("page.html").resolve().as_uri()
        page.goto(url)
        self.addCleanup(lambda: self.assertEqual(events, [url]))
        return page

    def column(self, page, number):
        return page.locator(f"#rows tbody td:nth-child({number})").all_inner_texts()

    def test_a_migration_sorts_filters_and_opens_to_a_diff(self):
        for name in ("bert-4.36", "token-4.36", "gpt2-4.20"):
            self.checkpoint(name, f"store/{name}")
        self.write(f"store/{MARKUP}/training_args.bin", "damaged")
        page = self.open("migrate", "store", "--to", "latest", "--dry-run")
        self.assertIn("4 files: 3 would-write, 1 failed", page.inner_text("dl"))
        self.assertIn(MARKUP, self.column(page, 1)[0])
        self.assertNotIn("NotARealToken", page.content())
        for _ in range(2):
            page.get_by_role("button", name="source").click()
        self.assertEqual(self.column(page, 4), ["unknown", *["4.36 to 4.37"] * 2, "4.20"])
        page.fill("#filter", "bert")
        self.assertEqual(page.inner_text("#count"), "1 of 4")
        page.click("tr.opens")
        self.assertIn("- warmup_ratio: 0.1", page.locator(".removed").all_inner_texts())
        self.assertEqual(page.locator(".added").all_inner_texts().count("+ warmup_steps: 0.1"), 1)

    def test_a_listing_draws_the_chosen_runs_beside_what_differs(self):
        for name, rate in (("a", 0.1), ("b", 0.2), ("c", 0.2), ("d", 0.2)):
            arguments = {"output_dir": "out", "learning_rate": rate, "run_name": f"</script>{name}"}
            self.write(f"runs/{name}/training_args.json", json.dumps(arguments))
            history = [{"step": step, "loss": rate / step} for step in range(1, 400)]
            self.write(f"runs/{name}/trainer_state.json", json.dumps({"log_history": history}))
        page = self.open("list", "runs")
        self.assertEqual(page.locator("polyline").count(), 3)
        keys = page.locator("#differences td:first-child")
        self.assertEqual(keys.all_inner_texts(), ["learning_rate", "run_name"])
        self.assertIn("</script>a", page.inner_text("#differences"))
        page.locator("input[type=checkbox]").first.uncheck()
        self.assertEqual(page.locator("polyline").count(), 2)
        self.assertEqual(keys.all_inner_texts(), ["run_name"])

    def test_an_upgrade_has_its_three_parts_and_each_patch(self):
        call = "TrainingArguments('out', no_cuda=True, sharded_ddp='simple')"
        self.write("fit.py", f"from transformers import TrainingArguments\n{call}  # {MARKUP}\n")
        page = self.open("upgrade", "--dry-run")
        parts = [text.partition(" (")[0] for text in page.locator("summary").all_inner_texts()]
        self.assertEqual(parts, ["Left for you", "Will train differently", "Changed"])
        page.click("tr.opens")
        self.assertIn("use_cpu=True", page.inner_text("pre"))
        self.assertIn(MARKUP, page.inner_text("pre"))


class Workflow(ScratchTest):
    def test_actionlint_accepts_the_one_in_the_docs(self):
        blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/hooks.md").read_text(), re.DOTALL)
        (workflow,) = (block for block in blocks if "runs-on" in block)
        for text, code in ((workflow, 0), (workflow.replace("runs-on", "runs_on"), 1)):
            done = subprocess.run(["actionlint", "-"], input=text, capture_output=True, text=True)
            self.assertEqual(done.returncode, code, done.stdout)
