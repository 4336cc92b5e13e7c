"""The time from a key press to the next item on screen, in Chromium against a real server, and the JavaScript loaded.

Usage: python -m benchmarks.key_press DATA

DATA holds gum/ud and ritter.
"""

import argparse
import random
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from tests.support.browser import member_page
from tests.support.servers import program
from tests.support.site import Site

KEYS = {"phrasal_verbs": "n", "nonstandard": "Enter", "entities": "Enter"}
PAUSE_MS = (150, 250)  # between presses, so that they fall anywhere in a frame

# From the event's own time stamp to the first task after the frame that holds the next item.
STOPWATCH = """
addEventListener("keydown", ({ timeStamp }) => {
  const shown = () => document.getElementById("stage").dataset.item;
  const before = shown();
  window.painted = new Promise(function wait(done) {
    requestAnimationFrame(() => {
      if (shown() === before) return wait(done);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => done(performance.now() - timeStamp);
      port2.postMessage(0);
    });
  });
}, true);
"""
SCRIPT_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(".js")).reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""


def press(page: Page, key: str, times: int) -> list[float]:
    """The milliseconds that each press took."""
    pauses, taken = random.Random(0), []
    for _ in range(times):
        page.wait_for_selector("#stage .sentence", state="visible")
        page.wait_for_timeout(pauses.uniform(*PAUSE_MS))
        page.keyboard.press(key)
        taken.append(page.evaluate("painted"))
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--presses", type=int, default=200, help="in each layer")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home, closing(Site(home)) as site, sync_playwright() as playwright:
        site.run("configure", "bench", "auto_train=no")
        site.run("import_treebank", "bench", options.data / "gum" / "ud", "--ignore-labels")
        site.run("import_tweets", "bench", *(options.data / "ritter").glob("ner*"), "--ignore-labels")
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser", "google-chrome"))
        page = member_page(browser, site.serve(), "annotator", "bench")
        page.add_init_script(STOPWATCH)
        print("| Layer | Median | p95 | JavaScript |\n|---|---|---|---|")
        for layer, key in KEYS.items():
            page.goto(f"/c/bench/annotate/{layer}/")
            page.wait_for_selector("#stage .sentence")
            size = page.evaluate(SCRIPT_BYTES)
            taken = press(page, key, options.presses)
            print(f"| {layer} | {median(taken):.1f} ms | {quantiles(taken, n=20)[-1]:.1f} ms | {size / 1000:.0f} KB |")


if __name__ == "__main__":
    main()
