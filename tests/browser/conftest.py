"""Fixtures that open a lab or a page. A console error or an external request fails the test."""

import uuid
from html import escape

import pytest
from playwright.sync_api import expect

from tools import chromium, jupyter
from tools.contents import read_edition
from tools.paths import SITE
from tools.serve import serve_directory
from tools.sphinx_ext import cells
from tools.sphinx_ext.assets import publish_assets
from tools.sphinx_ext.pages import build_page_index

IMPORTS = "import numpy as np\nimport fnn_lib as fnn\nfrom fnn_lib import exercises, labs, plots"
SUB_PATH = "/courses/fnn"
CODE_CELL = '<div class="cell_input"><pre>{}</pre></div><div class="cell_output">Stored</div>'

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    # By default V8 optimizes Python's WebAssembly at each start, for over 2 s of CPU time. With
    # this budget it does so only in a test that computes for longer.
    with chromium.launch_browser("--js-flags=--wasm-tiering-budget=2000000000") as browser:
        yield browser


@pytest.fixture
def context(browser):
    # A service worker would hide requests from `route`. test_offline.py has its own context.
    viewport = {"width": 1366, "height": 900}
    with browser.new_context(viewport=viewport, service_workers="block") as context:
        context.set_default_timeout(chromium.TIMEOUT_MS)
        yield context


@pytest.fixture
def browser_errors(context):
    """Console errors and external requests so far. A test that causes some must remove them."""
    browser_errors = chromium.collect_errors(context)
    yield browser_errors
    assert browser_errors == []


@pytest.fixture
def page(context, browser_errors):
    return context.new_page()


@pytest.fixture(scope="session")
def fixture_directory(tmp_path_factory):
    """The root of a site that has the real assets, and pages with nothing but cells."""
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="session")
def assets(fixture_directory):
    return publish_assets(fixture_directory / "_static" / "live", build_page_index(read_edition()))


@pytest.fixture(scope="session")
def fixture_url(fixture_directory):
    with serve_directory(fixture_directory, SUB_PATH) as base_url:
        yield base_url


@pytest.fixture
def write_page(fixture_directory, assets):
    """Write a page of an import cell, code cells, labs and exercises, and return its file name."""

    def write_page(labs=(), exercises=(), code=(), width=830, imports=IMPORTS):
        sources = {"imports": [imports], "code": code, "lab": labs, "exercise": exercises}
        notebook_cells = [
            {
                "cell_type": "code",
                "id": f"{tag}{index}",
                "metadata": {"tags": [tag]},
                "source": text,
            }
            for tag in sources
            for index, text in enumerate(sources[tag])
        ]
        notebook = {"cells": notebook_cells, "metadata": {}}
        descriptions = list(cells.describe_cells(notebook, "fixture").values())
        body, scripts = [], [assets.cells]
        for index, cell in enumerate(descriptions):
            if cell["kind"] == "lab":
                directory = fixture_directory / "_static" / "live"
                html, front_end = cells.render_lab(descriptions, index, directory)
                scripts += [front_end, assets.labs]
            elif cell["kind"] == "exercise":
                html = cells.render_exercise(cell)
            else:
                html = CODE_CELL.format(escape(cell["source"])).join(cells.render_code_cell(cell))
            body.append(f"<div hidden>{html}</div>" if cell["kind"] == "imports" else html)
        tags = [
            f'<script {"defer" * (name == assets.cells)} src="_static/live/{name}"></script>'
            for name in dict.fromkeys(scripts)
        ]
        name = f"{uuid.uuid4().hex}.html"
        (fixture_directory / name).write_text(
            '<!doctype html><html lang="en" data-content_root="./"><meta charset="utf-8">'
            '<title>Live cells</title><link rel="icon" href="data:,">'
            f'<link rel="stylesheet" href="_static/live/{assets.style}">{"".join(tags)}'
            '<body style="font-family: sans-serif; background: var(--book-paper)">'
            f'<main style="max-width: {width}px">{"".join(body)}</main>',
            encoding="utf-8",
        )
        return name

    return write_page


@pytest.fixture
def open_lab(page, write_page, fixture_url):
    """Open lab cells on the site's real host and worker, and return the live labs' locator."""

    def open_lab(*sources, query="", width=830):
        page.goto(fixture_url + write_page(labs=sources, width=width) + query)
        chromium.wait_until_ready(page)
        return page.locator(".fnn-lab")

    return open_lab


@pytest.fixture(scope="session")
def site_url():
    assert (SITE / "index.html").exists(), "These tests need the built book: run `make html`."
    with serve_directory(SITE, SUB_PATH) as base_url:
        yield base_url


@pytest.fixture
def open_page(page, site_url):
    """Open a page of the built book, such as "chapters/08_binary", and wait until it is live."""

    def open_page(name, query=""):
        page.goto(f"{site_url}{name}.html{query}")
        chromium.wait_until_ready(page)
        return page

    return open_page


@pytest.fixture(scope="session")
def jupyter_server():
    with jupyter.run_server() as server:
        yield server


@pytest.fixture
def jupyter_lab(page, jupyter_server):
    """Run cells after the import cell in a real JupyterLab, and return the labs' locator."""

    def run_cells(*sources):
        jupyter_server.run_cells(page, IMPORTS, *sources)
        expect(page.locator(".jp-OutputArea-output").first).to_be_attached()
        assert page.locator("[data-mime-type$=stderr]").all_inner_texts() == []
        labs = page.locator(".fnn-lab")
        labs.first.scroll_into_view_if_needed()
        return labs

    yield run_cells
    jupyter_server.close(page)
