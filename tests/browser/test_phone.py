"""The built book on a narrow screen: figures, code, printed output and tables."""

import pytest
from playwright.sync_api import expect

from fnn_lib.plots.legibility import MIN_FONT_SIZE
from tools import contents

#: A figure's width attribute counts 100 pixels to the inch, and a point is 1/72 of an inch.
FONT_PIXELS_AT_FULL_SIZE = MIN_FONT_SIZE * 100 / 72

MEASURE_FIGURES = """() => [...document.querySelectorAll(".cell_output img")].map((img) => {
    const sources = [...img.parentElement.querySelectorAll("source"), img];
    const getUrl = (source) => new URL(source.srcset || source.src, location).href;
    const shown = sources.find((source) => getUrl(source) === img.currentSrc);
    const full = ["width", "height"].map((side) => shown.getAttribute(side));
    return {
        alt: img.alt,
        loaded: img.naturalWidth > 0,
        scale: img.width / full[0],
        stretch: img.width / img.height / (img.naturalWidth / img.naturalHeight),
    };
})"""

LIST_SCROLL_CONTAINERS = """() =>
    [...document.querySelectorAll("article *:not(.fnn-live *, .fnn-exercise *)")]
    .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowX) && !box.closest(".math"))
    .filter((box) => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
    .map((box) => ({
        text: box.textContent.trim().slice(0, 50),
        mustScroll: box.matches(".pst-scrollable-table-container, pre:has(.fnn-matrices)"),
        isFocusable: box.tabIndex === 0,
        hasShadow: getComputedStyle(box).backgroundImage.includes("gradient"),
    }))"""


@pytest.fixture
def open_static_page(page, site_url):
    """Open a page at some width, without the scripts that start Python."""
    page.route("**/live/{labs,cells}-*.js", lambda route: route.fulfill(body=""))

    def open_static_page(name, width=380):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(f"{site_url}{name}.html")
        page.evaluate("async () => { await document.fonts.ready; }")
        return page

    return open_static_page


def assert_readable(figures):
    for figure in figures:
        assert figure["alt"]
        assert figure["loaded"], figure
        assert figure["scale"] * FONT_PIXELS_AT_FULL_SIZE >= 11, figure
        assert figure["stretch"] == pytest.approx(1, abs=0.02), figure


@pytest.mark.slow
@pytest.mark.parametrize("name", contents.list_pages())
def test_figures_are_readable_and_only_tables_and_matrices_scroll(open_static_page, name):
    page = open_static_page(name)
    # The dark theme's frame leaves a figure the least room.
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert_readable(page.evaluate(MEASURE_FIGURES))
    page.evaluate("dispatchEvent(new Event('resize'))")
    page.wait_for_function(
        f"({LIST_SCROLL_CONTAINERS})().every((box) => box.isFocusable)", timeout=10_000
    )
    assert [box for box in page.evaluate(LIST_SCROLL_CONTAINERS) if not all(box.values())] == []


@pytest.mark.parametrize("width", [340, 600, 601, 1366])
def test_only_the_displayed_layout_is_fetched_and_it_is_readable(page, open_static_page, width):
    fetched = set()
    page.on("request", lambda request: fetched.add(request.url))
    open_static_page("chapters/08_binary", width)
    shown = page.locator("picture img").evaluate_all("all => all.map((img) => img.currentSrc)")
    assert len(shown) > 1
    assert {url for url in fetched if "/_images/" in url} == set(shown)
    assert_readable(page.evaluate(MEASURE_FIGURES))
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_readability_check_rejects_wide_layout_on_phone(open_static_page):
    page = open_static_page("chapters/08_binary")
    page.evaluate("document.querySelector('picture source').remove()")
    page.wait_for_function(
        "(img = document.querySelector('picture img')) && img.currentSrc == img.src"
    )
    with pytest.raises(AssertionError, match="scale"):
        assert_readable(page.evaluate(MEASURE_FIGURES))


def test_a_matrix_too_wide_for_the_screen_scrolls_by_keyboard(open_static_page):
    page = open_static_page("chapters/03_forward")
    box = page.locator("pre:has(.fnn-matrices)").first
    box.locator(".fnn-matrices > span").first.evaluate("span => span.prepend('0'.repeat(80))")
    expect(box).to_have_attribute("tabindex", "0")
    assert [all(found.values()) for found in page.evaluate(LIST_SCROLL_CONTAINERS)] == [True]
    box.press("ArrowRight")
    page.wait_for_function("box => box.scrollLeft > 0", arg=box.element_handle())


def test_selecting_wrapped_code_yields_its_source(open_static_page):
    listing = open_static_page("chapters/03_forward").locator(".highlight-python pre:visible").first
    written = listing.text_content()
    assert "#" in written
    selected, height, line = listing.evaluate("""(pre) => {
        getSelection().selectAllChildren(pre);
        const line = parseFloat(getComputedStyle(pre).lineHeight);
        return [getSelection().toString(), pre.clientHeight, line];
    }""")
    assert height > (len(written.splitlines()) + 2) * line
    assert selected.rstrip() == written.rstrip()


@pytest.mark.parametrize(
    ("name", "width"), [("book/playground", 1366), ("book/api", 1366), ("book/api", 380)]
)
def test_book_title_is_visible_once(open_static_page, name, width):
    titles = (
        open_static_page(name, width)
        .locator(".fnn-book-title, .logo__title")
        .locator("visible=true")
    )
    expect(titles).to_have_text(["Feedforward Neural Networks"])
