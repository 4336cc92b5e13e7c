"""The time from a key press to the next item on screen, in Chromium against a real server, and the JavaScript loaded.

Usage: python -m benchmarks.key_press DATA

DATA holds gum/ud and ritter. Each press answers an item, which is stored and sent as usual. None is left out.
"Drawn" ends when the page has drawn the frame that holds the next item. "Shown" is Chromium's own Event Timing, which
ends when that frame is presented; it comes in steps of 8 ms, and 16 stands for anything up to 16.
"CPU" is all that the page's main thread does for a press, with storing, sending, prefetching and this script's probes.
"""

import argparse
import random
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import CDPSession, Page, sync_playwright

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
window.slow = [];
new PerformanceObserver((list) => slow.push(...list.getEntriesByName("keydown").map((entry) => entry.duration)))
  .observe({ type: "event", durationThreshold: 16 });
"""
LOADED = 'performance.getEntriesByType("resource").map(({ name }) => name)'


def script_bytes(page: Page) -> int:
    """Fetched again, because the browser gives a cached file's size as 0."""
    return sum(len(page.request.get(url).body()) for url in set(page.evaluate(LOADED)) if url.endswith(".js"))


def busy_ms(tools: CDPSession) -> float:
    """The CPU time of the page's main thread so far."""
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def press(page: Page, key: str, times: int) -> list[float]:
    """The milliseconds that each press took."""
    pauses, taken = random.Random(0), []
    for _ in range(times):
        page.wait_for_selector("#stage .sentence", state="visible")
        page.wait_for_timeout(pauses.uniform(*PAUSE_MS))
        page.keyboard.press(key)
        taken.append(page.evaluate("painted"))
    return taken


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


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
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")
        print("| Layer | Drawn, median | Drawn, p95 | Slowest | Shown, p95 | CPU, mean | JavaScript |")
        print("|---" * 7 + "|")
        for layer, key in KEYS.items():
            page.goto(f"/c/bench/annotate/{layer}/")
            page.wait_for_selector("#stage .sentence")
            before = busy_ms(tools)
            taken = press(page, key, options.presses)
            page.get_by_text("All saved").wait_for()
            cpu, slow = (busy_ms(tools) - before) / len(taken), page.evaluate("slow")
            shown = slow + [16] * (len(taken) - len(slow))
            times = " | ".join(f"{ms:.1f} ms" for ms in (median(taken), p95(taken), max(taken), p95(shown), cpu))
            print(f"| {layer} | {times} | {script_bytes(page) / 1000:.0f} KB |", flush=True)
        [(saved,)] = site.sql("select count(*) from annotator_label")
        print(f"\n{saved} answers saved from {options.presses * len(KEYS)} presses. JavaScript is uncompressed.")


if __name__ == "__main__":
    main()
