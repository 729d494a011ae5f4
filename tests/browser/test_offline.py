"""The service worker and the control that saves the book."""

import re
from collections import Counter

import pytest
from playwright.sync_api import Error, expect

from tests.browser.editors import check_exercise, read_code, run_cell, write_code
from tests.browser.offline_site import Network, write_build
from tests.browser.test_end_to_end import train_and_pause
from tools import chromium
from tools.paths import SITE
from tools.serve import serve_directory

pytestmark = pytest.mark.slow

EXERCISE = 'sigmoid = ...\nexercises.check("sigmoid", sigmoid)'
ANSWER = EXERCISE.replace("...", "fnn.sigmoid")
#: The version of the page, its script, its image and a file that it fetches now.
READ_VERSIONS = """async () => [
    Number(document.querySelector("h1").textContent),
    version,
    document.querySelector("img").naturalWidth,
    await fetch("notes.txt").then((response) => response.json()).catch(() => null),
]"""
LIST_CACHED_URLS = """async () => {
    const name = (await caches.keys()).find((name) => name.startsWith("fnn-files"));
    return (await (await caches.open(name)).keys()).map(({ url }) => url);
}"""


@pytest.fixture
def context(browser, tmp_path):
    # A private window's HTTP cache is too small for Pyodide, so this needs a profile on disk.
    with browser.browser_type.launch_persistent_context(
        tmp_path / "profile",
        executable_path=chromium.find_executable(),
        args=chromium.FLAGS,
        viewport={"width": 1366, "height": 900},
    ) as context:
        context.set_default_timeout(chromium.TIMEOUT_MS)
        yield context


@pytest.fixture
def page(context):
    """Failed requests are expected here, so only an uncaught exception fails the test."""
    errors, page = [], context.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert errors == []


@pytest.fixture
def network():
    network = Network()
    yield network
    network.closed.set()


@pytest.fixture
def site(tmp_path):
    write_build(tmp_path / "site", 1)
    return tmp_path / "site"


@pytest.fixture
def url(site, network):
    with serve_directory(site, "/courses/fnn", handler=network.create_handler()) as base_url:
        yield base_url


@pytest.fixture
def write_live_build(site, fixture_directory, write_page):
    def write_live_build(version, **cells):
        html = (fixture_directory / write_page(**cells)).read_text(encoding="utf-8")
        write_build(site, version, fixture_directory / "_static" / "live", html)

    return write_live_build


def visit_page(page, url):
    page.goto(url)
    assert page.locator("html[data-offline]").get_attribute("data-offline") == "stored"


def disconnect_network(page, network, fault="drop"):
    """Make every request fail, and clear the HTTP cache, which would hide a missing file."""
    network.select_fault = lambda path: fault
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def click_control(page, name, expected_state):
    page.locator(".fnn-offline").get_by_role("button", name=name).click()
    wait_for_state(page, expected_state)


def wait_for_state(page, state):
    control = page.locator(".fnn-offline")
    expect(control).to_have_attribute("data-state", state, timeout=chromium.TIMEOUT_MS)


def wait_for_cached_count(page, pattern, expected):
    for _ in range(600):
        urls = [url for url in page.evaluate(LIST_CACHED_URLS) if re.search(pattern, url)]
        if len(urls) == expected:
            return
        page.wait_for_timeout(100)
    pytest.fail(f"Expected {expected} cached URLs that match {pattern}, got {urls}.")


def test_first_visit_is_enough_for_labs_cells_and_late_imports(
    page, url, network, write_live_build
):
    code = ["print(6 * 7)", "import python_calamine\nprint(python_calamine.__name__)"]
    write_live_build(1, labs=["labs.Playground()"], code=code, exercises=[EXERCISE])
    visit_page(page, f"{url}live.html")
    downloads = network.list_downloads()
    assert [name for name, count in Counter(downloads).items() if count > 1] == []
    assert downloads.index("service-worker.js") > downloads.index("pyodide.asm.wasm")
    assert not any("calamine" in name for name in downloads)
    run_cell(page.locator(".fnn-cell", has_text="python_calamine"))
    wait_for_cached_count(page, "calamine", 1)

    disconnect_network(page, network)
    visit_page(page, f"{url}live.html?preset=binary#top")
    train_and_pause(page.locator(".fnn-lab"))
    output = run_cell(page.locator(".fnn-cell", has_text="python_calamine"))
    expect(output).to_have_text("python_calamine")
    write_code(page.locator(".fnn-exercise"), ANSWER)
    check_exercise(page.locator(".fnn-exercise"), "passed")


def test_visit_downloads_only_used_files_and_the_manifest(page, url, network):
    visit_page(page, f"{url}first.html")
    names = sorted(re.sub(r"-\w{16}", "", name) for name in network.list_downloads())
    used_names = ["figure.svg", "first.html", "offline.js", "page.js"]
    assert names == sorted([*used_names, "offline.json", "service-worker.js"])


@pytest.mark.parametrize("fault", ["drop", "stall", 503])
def test_visited_page_opens_from_the_root_url_if_the_network_fails(page, url, network, fault):
    page.goto(url)
    page.wait_for_selector("html[data-offline=stored]")
    assert page.evaluate(READ_VERSIONS) == [1, 1, 1, 1]
    wait_for_cached_count(page, "notes", 1)
    disconnect_network(page, network, fault)
    page.goto(url)
    page.wait_for_selector("html[data-offline=stored]")
    assert page.evaluate(READ_VERSIONS) == [1, 1, 1, 1]


@pytest.mark.parametrize(("prefix", "other_prefix", "size"), [("", "zh/", 2), ("zh/", "", 1)])
def test_control_saves_and_removes_one_language(page, url, network, prefix, other_prefix, size):
    visit_page(page, f"{url}{prefix}first.html")
    click_control(page, f"Save the book for offline use ({size}.0 MB)", "saved")
    assert sum(name.startswith("page-") for name in network.list_downloads()) == 1
    disconnect_network(page, network)
    with pytest.raises(Error, match="net::"):
        page.context.new_page().goto(f"{url}{other_prefix}first.html")
    visit_page(page, f"{url}{prefix}second page.html")
    assert page.evaluate(READ_VERSIONS) == [1, 1, 1, 1]
    wait_for_state(page, "saved")
    click_control(page, "Remove the offline copy", "unsaved")
    with pytest.raises(Error, match="net::"):
        page.goto(f"{url}{prefix}first.html")


@pytest.mark.parametrize("cache_control", ["max-age=600", None], ids=["GitHub Pages", "make serve"])
def test_new_build_arrives_at_the_next_visit(page, url, site, network, cache_control):
    network.cache_control = cache_control
    for version in (1, 2, 3):
        write_build(site, version)
        visit_page(page, f"{url}first.html?visit")
        assert page.evaluate(READ_VERSIONS) == [version] * 4
        page.goto("about:blank")
    disconnect_network(page, network)
    visit_page(page, f"{url}first.html")
    assert page.evaluate(READ_VERSIONS) == [3] * 4
    wait_for_cached_count(page, r"page-|figure|first|notes", 4)


@pytest.mark.parametrize("is_saved", [False, True])
def test_open_tab_never_gets_a_file_of_a_newer_build(page, url, site, is_saved):
    visit_page(page, f"{url}first.html")
    if is_saved:
        click_control(page, "Save", "saved")
    write_build(site, 2)
    new_tab = page.context.new_page()
    visit_page(new_tab, f"{url}first.html")
    wait_for_state(new_tab, "saved" if is_saved else "unsaved")
    # The worker must remember each tab's build after the browser has stopped it.
    session = page.context.new_cdp_session(page)
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    assert new_tab.evaluate(READ_VERSIONS) == [2] * 4
    assert page.evaluate(READ_VERSIONS) == [1, 1, 1, 1 if is_saved else None]


def test_outdated_tab_reloads_before_it_saves(page, url, site):
    visit_page(page, f"{url}first.html")
    write_build(site, 2)
    click_control(page, "Save", "outdated")
    click_control(page, "Reload", "saved")
    assert page.evaluate(READ_VERSIONS) == [2] * 4


def test_update_downloads_only_changed_files_and_keeps_drafts(page, url, network, write_live_build):
    write_live_build(1, exercises=[EXERCISE])
    visit_page(page, f"{url}live.html")
    write_code(page.locator(".fnn-exercise"), ANSWER)
    click_control(page, "Save", "saved")
    expected_storage = page.evaluate("({ ...localStorage })")

    write_live_build(2, exercises=[EXERCISE])
    network.responses.clear()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    visit_page(page, f"{url}first.html")
    wait_for_state(page, "saved")
    assert not {"constant.txt", "pyodide.asm.wasm"} & set(network.list_downloads())
    disconnect_network(page, network)
    visit_page(page, f"{url}live.html")
    assert page.evaluate(READ_VERSIONS) == [2] * 4
    assert read_code(page.locator(".fnn-exercise")) == ANSWER
    click_control(page, "Remove", "unsaved")
    assert page.evaluate("({ ...localStorage })") == expected_storage


def test_interrupted_update_keeps_each_page_in_one_build(page, url, site, network):
    visit_page(page, f"{url}first.html")
    click_control(page, "Save", "saved")
    write_build(site, 2)
    network.select_fault = lambda path: "drop" if "notes" in path else None
    visit_page(page, f"{url}first.html")
    wait_for_state(page, "failed")
    disconnect_network(page, network)
    visit_page(page, f"{url}second page.html")
    assert page.evaluate(READ_VERSIONS) == [1] * 4
    visit_page(page, f"{url}first.html")
    assert page.evaluate(READ_VERSIONS) == [2, 2, 2, None]


@pytest.mark.parametrize("fault", ["drop", "truncate", 404])
def test_interrupted_download_recovers_with_retry(page, url, network, fault):
    visit_page(page, f"{url}first.html")
    network.select_fault = lambda path: fault if "constant" in path else None
    click_control(page, "Save", "failed")
    network.select_fault = lambda path: None
    network.responses.clear()
    click_control(page, "Retry", "saved")
    assert "notes.txt" not in network.list_downloads()
    disconnect_network(page, network)
    assert len(page.evaluate("async () => (await fetch('constant.txt')).text()")) == 2_000_000


def test_full_storage_is_reported_and_retry_recovers(page, url):
    visit_page(page, f"{url}first.html")
    session, origin = page.context.new_cdp_session(page), page.evaluate("origin")
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 500_000})
    click_control(page, "Save", "failed")
    expect(page.get_by_role("status")).to_contain_text("too little storage space")
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    click_control(page, "Retry", "saved")


def test_truncated_python_download_is_not_cached(page, url, network, write_live_build):
    write_live_build(1, labs=["labs.Playground()"])
    visit_page(page, f"{url}first.html")
    network.select_fault = lambda path: "truncate" if path.endswith(".wasm") else None
    page.goto(f"{url}live.html")
    expect(page.locator("html")).to_have_attribute("data-python", "failed")
    network.select_fault = lambda path: None
    page.get_by_role("button", name="Restart Python").click()
    page.wait_for_selector("html[data-offline=stored]")
    disconnect_network(page, network)
    visit_page(page, f"{url}live.html")
    train_and_pause(page.locator(".fnn-lab"))


def test_file_that_the_host_transforms_is_still_served(page, url, site):
    visit_page(page, f"{url}first.html")
    (site / "notes.txt").write_text("7")
    assert page.evaluate(READ_VERSIONS) == [1, 1, 1, 7]


def test_nested_copies_on_one_origin_are_independent(page, url, site, network):
    write_build(site / "next-year", 2)
    for prefix in ("", "next-year/"):
        visit_page(page, f"{url}{prefix}first.html")
        click_control(page, "Save", "saved")
    disconnect_network(page, network)
    visit_page(page, f"{url}second page.html")
    assert page.evaluate(READ_VERSIONS) == [1] * 4
    click_control(page, "Remove", "unsaved")
    visit_page(page, f"{url}next-year/second page.html")
    assert page.evaluate(READ_VERSIONS) == [2] * 4


@pytest.mark.parametrize(("prefix", "label"), [("", "Save the book"), ("zh/", "保存全书")])
def test_saved_book_opens_unvisited_pages_without_a_failed_request(page, network, prefix, label):
    with serve_directory(SITE, "/courses/fnn", handler=network.create_handler()) as base_url:
        visit_page(page, f"{base_url}{prefix}book/my_work.html")
        click_control(page, label, "saved")
        disconnect_network(page, network)
        errors = chromium.collect_errors(page.context)
        for name in ("slides/08_binary", "book/formulas", "chapters/08_binary"):
            visit_page(page, f"{base_url}{prefix}{name}.html")
        expect(page.locator("html")).to_have_attribute("data-python", "ready")
        with page.expect_download():
            page.locator("a[data-notebook]").first.click()
        page.goto(f"{base_url}{prefix}search.html?q=softmax")
        expect(page.locator(".fnn-search-results li").first).to_be_visible()
    assert errors == []
