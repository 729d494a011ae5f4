"""Time pages, search, slides, embeds and workbooks: ``python -m benchmarks.features``.

The site is served over loopback, and Python's files are already in the browser's cache.
"""

import io
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
from playwright.sync_api import Page

import fnn_lib as fnn
from benchmarks.browser_timing import load_page, open_fresh_profile
from benchmarks.builds import NEXT_CHAPTER, PLAYGROUND, READING_SECONDS
from benchmarks.report import print_table
from benchmarks.tables import make_table
from tools import chromium
from tools.messages import URL_PREFIXES
from tools.paths import SITE
from tools.serve import serve_directory

QUERIES = {"en": ("overfitting", "entropy"), "zh_CN": ("过拟合", "交叉熵")}
WORKBOOK_ROW_COUNTS = (200, 10_000)
GET_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
TIME_SEARCH = """(input, query) => measureResponse(
    () => Object.assign(input, { value: query }).dispatchEvent(new Event("input")),
    () => document.querySelector(".fnn-search-results").textContent,
    30_000,
)"""
TIME_NEXT_SLIDE = """measureResponse(
    () => document.dispatchEvent(new KeyboardEvent("keydown", { keyCode: 34, key: "PageDown" })),
    () => document.querySelector("section.present"),
)"""


def measure_duration(page: Page, action: Callable[[], object], selector: str) -> float:
    """Return the milliseconds from the start of ``action`` until ``selector`` matches."""
    start_time = time.perf_counter()
    action()
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
    return 1000 * (time.perf_counter() - start_time)


def measure_edition(page: Page, base_url: str, language: str) -> dict[str, float]:
    url = base_url + URL_PREFIXES[language]
    times = {"A chapter's labs are live": 1000 * load_page(page, url + NEXT_CHAPTER)}
    times["Its text is on screen"] = page.evaluate(GET_FIRST_PAINT)
    page.keyboard.press("ControlOrMeta+k")
    for label, query in zip(("First search", "Second search"), QUERIES[language], strict=True):
        times[label] = page.locator("#pst-search-dialog input").evaluate(TIME_SEARCH, query)
    open_deck = partial(page.goto, f"{url}slides/05_backpropagation.html")
    times["A deck opens"] = measure_duration(page, open_deck, ".reveal.ready")
    times["The next slide"] = page.evaluate(TIME_NEXT_SLIDE)
    page.goto(f"{url}embed/stepper.html")
    start_lab = page.locator(".fnn-status button").first.click
    times["An embedded lab starts"] = measure_duration(page, start_lab, "[data-python=ready]")
    return times


def measure_workbooks(page: Page, base_url: str) -> Iterator[list[str]]:
    load_page(page, f"{base_url}chapters/14_your_data.html")
    for row_count in WORKBOOK_ROW_COUNTS:
        file = io.BytesIO()
        pd.read_csv(io.BytesIO(make_table(row_count))).to_excel(file, index=False)
        readers = (
            partial(fnn.read_table, target="class"),
            partial(pd.read_excel, engine="openpyxl"),
        )
        seconds = [time_reader(reader, file.getvalue()) for reader in readers]
        name, start_time = f"{row_count}.xlsx", time.perf_counter()
        page.locator(".fnn-lab [type=file]").set_input_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": file.getvalue()}
        )
        page.wait_for_function("name => document.body.textContent.includes(name)", arg=name)
        seconds.append(time.perf_counter() - start_time)
        if error := page.locator(".fnn-error").inner_text():
            raise SystemExit(f"The lab rejected {name}: {error}")
        yield [f"{row_count:,}", *(f"{1000 * value:,.0f}" for value in seconds)]


def time_reader(read_file: Callable[[io.BytesIO], object], content: bytes) -> float:
    return min(timeit.repeat(lambda: read_file(io.BytesIO(content)), number=1, repeat=3))


def main() -> None:
    with (
        chromium.launch_browser() as browser,
        serve_directory(SITE) as base_url,
        open_fresh_profile(browser) as page,
    ):
        load_page(page, base_url + PLAYGROUND)
        page.wait_for_timeout(1000 * READING_SECONDS)
        editions = [measure_edition(page, base_url, language) for language in QUERIES]
        rows = ([key, *(f"{times[key]:,.0f}" for times in editions)] for key in editions[0])
        print_table(["Milliseconds until", *QUERIES], rows)
        columns = ["Workbook rows", "`read_table`, ms", "`pandas.read_excel`, ms", "The lab, ms"]
        print_table(columns, measure_workbooks(page, base_url))


if __name__ == "__main__":
    main()
