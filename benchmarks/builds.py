"""Compare builds of the site in one run: ``python -m benchmarks.builds [--baseline DIRECTORY]``.

The builds take turns, so that changes in machine load affect both equally. Tables give medians.
"""

import argparse
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.browser_timing import load_page, measure_lab, open_fresh_profile
from benchmarks.cells import TIME_RUN
from benchmarks.report import print_table
from benchmarks.throttled_server import Link, serve_throttled
from tools import chromium
from tools.paths import SITE
from tools.serve import serve_directory

PLAYGROUND = "book/playground.html"
NEXT_CHAPTER = "chapters/08_binary.html"
QUERIES = ["hidden=4,2&speed=max", "hidden=8,8&speed=max", "hidden=8,8,8,8,8,8&speed=max", ""]
MEMORY_PAGES = ["chapters/08_binary.html", "chapters/13_digits.html"]
#: The time on each page, in which the browser also caches the compiled WebAssembly.
READING_SECONDS = 8

type Measurements = Iterator[tuple[str, float]]


def measure_startup(browser: Browser, site: Path) -> Measurements:
    """Visit the playground with an empty cache and then a chapter, at 20 Mbit/s and 40 ms."""
    with serve_throttled(site) as (base_url, link), open_fresh_profile(browser) as page:
        for name, path in {"First visit": PLAYGROUND, "Next chapter": NEXT_CHAPTER}.items():
            link.byte_count = 0
            yield f"{name}: live after, s", load_page(page, base_url + path)
            yield f"{name}: downloaded, MB", link.byte_count / 1e6
            wait_until_idle(page, link)
        exercise = page.locator(".fnn-exercise").first
        yield "First Check, ms", exercise.evaluate("exercise => measureCheck(exercise)")
        yield "Second Check, ms", exercise.evaluate("exercise => measureCheck(exercise)")


def wait_until_idle(page: Page, link: Link) -> None:
    page.wait_for_timeout(1000 * READING_SECONDS)
    while time.monotonic() < link.idle_time + 1:
        page.wait_for_timeout(500)


def measure_training(browser: Browser, site: Path) -> Measurements:
    with serve_directory(site) as base_url, open_fresh_profile(browser) as page:
        load_page(page, base_url + PLAYGROUND)
        page.wait_for_timeout(1000 * READING_SECONDS)
        for query in QUERIES:
            load_page(page, f"{base_url}{PLAYGROUND}?{query}")
            metrics = measure_lab(page.locator(".fnn-lab"))
            for key in ("epochs", "frames"):
                yield f"{query or 'Default settings'}: {key}/s", metrics[key] or 0


def measure_memory(browser: Browser, site: Path) -> Measurements:
    """Run a chapter's last cell, and so all its cells, with its labs live and any Train pressed."""
    with serve_directory(site) as base_url:
        for path in MEMORY_PAGES:
            with open_fresh_profile(browser) as page, sample_renderer_memory() as samples:
                load_page(page, base_url + path)
                for button in page.get_by_role("button", name="Train", exact=True).all():
                    button.click()
                for cell in page.locator(".fnn-cell:not(.fnn-live)").all()[-1:]:
                    cell.evaluate(TIME_RUN)
                page.locator(".fnn-exercise").first.evaluate("exercise => measureCheck(exercise)")
            name = Path(path).stem
            yield f"{name}: peak private memory, MB", max(s.rss - s.shared for s in samples) / 1e6
            yield f"{name}: with Chromium's shared memory, MB", max(s.rss for s in samples) / 1e6


@contextmanager
def sample_renderer_memory() -> Iterator[list[Any]]:
    """Yield a list that collects the `memory_info` of the renderers, which host workers."""
    samples: list[Any] = []
    stop = threading.Event()

    def collect_samples() -> None:
        while not stop.wait(0.1):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if "--type=renderer" in " ".join(process.cmdline()):
                        samples.append(process.memory_info())

    (thread := threading.Thread(target=collect_samples)).start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()


BENCHMARKS: dict[str, Callable[[Browser, Path], Measurements]] = {
    "start-up": measure_startup,
    "training": measure_training,
    "memory": measure_memory,
}


def compare_builds(browser: Browser, name: str, sites: list[Path], repeats: int) -> list[list[str]]:
    """Return a row for each measurement: its median in each site, and the ratio of two."""
    if name == "start-up":
        for site in sites:
            with serve_throttled(site) as (base_url, _), browser.new_page() as page:
                page.goto(base_url + PLAYGROUND)  # makes the server compress the files
                chromium.wait_until_ready(page)
    results: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    for site in sites * repeats:
        for label, value in BENCHMARKS[name](browser, site):
            results[label][site].append(value)
    rows = []
    for label, values in results.items():
        current, *baselines = (statistics.median(values[site]) for site in sites)
        cells = [f"{value:.2f}" for value in (current, *baselines)]
        rows.append([label, *cells, *(f"{current / b:.2f}" if b else "–" for b in baselines)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=SITE)
    parser.add_argument("--baseline", type=Path, help="a built site to compare with")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    sites = [site for site in (options.site, options.baseline) if site]
    columns = ["Measurement", "This build", *(["Baseline", "Ratio"] if options.baseline else [])]
    with chromium.launch_browser() as browser:
        for name in options.only:
            print_table(columns, compare_builds(browser, name, sites, options.repeats))


if __name__ == "__main__":
    main()
