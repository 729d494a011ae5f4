"""Runs every cell of a page in the browser, and compares its text with the stored output."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.editors import check_exercise, run_cell
from tools.contents import list_pages
from tools.paths import ROOT

NOTEBOOK_PAGES = [page for page in list_pages() if (ROOT / f"{page}.ipynb").exists()]

#: The kernel's events carry the Markdown and HTML sources, which the page shows only rendered.
RECORD_EVENTS = """window.cellEvents = [];
window.Worker = class extends Worker {
    constructor(...parameters) {
        super(...parameters);
        this.addEventListener("message", ({ data }) => {
            if (data.type === "cell") cellEvents.push([data.content.type, data.content.text]);
        });
    }
};"""


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOK_PAGES)
def test_cell_outputs_in_the_page_match_stored_outputs(page, site_url, name):
    page.add_init_script(RECORD_EVENTS)
    page.route("**/live/labs-*.js", lambda route: route.fulfill(body=""))
    requested_urls = []
    page.context.on("request", lambda request: requested_urls.append(request.url))
    page.goto(f"{site_url}{name}.html")
    notebook = nbformat.read(ROOT / f"{name}.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell, root in zip(cells, page.locator(".fnn-cell, .fnn-exercise").all(), strict=True):
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:
            # A stub is not attempted, and a debugging exercise's given code fails.
            stored_html = cell.outputs[-1].data["text/html"]
            check_exercise(root, re.search(r'data-status="(.*?)"', stored_html)[1])
            continue
        page.evaluate("cellEvents.length = 0")
        output = run_cell(root)
        expected_text, expected_rich_text, widget_count = "", [], 0
        for stored in cell.outputs:
            data = stored.get("data", {"text/plain": stored.get("text")})
            if ("lab" in tags and "data" in stored) or "image/png" in data:
                widget_count += 1
            elif rich_text := data.get("text/html") or data.get("text/markdown"):
                expected_rich_text.append(rich_text)
            else:
                expected_text += data["text/plain"] + "\n" * ("data" in stored)
        text = "".join(output.locator(".fnn-printed").all_text_contents())
        assert text == expected_text, cell.source
        events = page.evaluate("cellEvents")
        rich_text = [text for kind, text in events if kind in ("html", "markdown")]
        assert rich_text == expected_rich_text, cell.source
        expect(output.locator(".fnn-rich-text:not(:empty)")).to_have_count(len(rich_text))
        expect(output.locator(".fnn-lab")).to_have_count(widget_count)
    late_downloads = [url for url in requested_urls if re.search(r"/(numpy|stdlib)-\w+\.whl", url)]
    assert late_downloads == [], "Add the page's imports to STARTUP_MODULES in bytecode.py."
