"""Every page of the built site: labs, the keyboard, formulas, accessibility, overflow and links."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.keyboard import assert_keyboard_changes_readout, assert_no_focus_trap
from tests.browser.notebooks import list_tagged_cells
from tools import chromium, contents
from tools.paths import ROOT

PAGES = contents.list_pages()
PRINTABLE = "".join(map(chr, range(32, 127)))[::-1]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def find_serious_violations(page):
    return page.evaluate("""async () => {
        const options = { preload: false, resultTypes: ["violations"] };
        const { violations } = await axe.run("main", options);
        return violations
            .filter(({ impact }) => impact === "serious" || impact === "critical")
            .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 150)}`));
    }""")


def find_clipped_formulas(page):
    return page.evaluate("""() => [...document.querySelectorAll("article .math, mjx-container")]
        .filter((el) => getComputedStyle(el).overflowX !== "visible")
        .filter((el) => el.clientWidth && el.scrollWidth > el.clientWidth + 3)
        .map((el) => `clipped: ${el.textContent.trim().slice(0, 50)}`)""")


def check_text_fields(page):
    """Press every printable key in each lab's text fields and one editor, and list the losses."""
    errors = []
    fields = page.locator(".fnn-lab :is(textarea, input[type=text]):not([readonly]):visible").all()
    for field in fields + page.locator(".cm-content").all()[:1]:
        field.press("ControlOrMeta+a")
        page.keyboard.type(PRINTABLE)
        text = field.evaluate("field => field.value ?? field.textContent")
        if text != PRINTABLE:
            errors.append(f"Typed {PRINTABLE!r}, but the field holds {text!r}")
    return errors


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
def test_page_is_live_typeset_accessible_and_without_overflow(open_page, name):
    page = open_page(name)
    expect(page.locator(".fnn-live .fnn-lab")).to_have_count(len(list_tagged_cells(name, "lab")))
    expect(page.locator(".fnn-lab > fieldset[disabled]")).to_have_count(0)
    expect(page.locator(".fnn-exercise .cm-editor")).to_have_count(
        len(list_tagged_cells(name, "exercise"))
    )
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    expect(page.locator("article")).not_to_contain_text(re.compile(r"\\[(\[]|\\begin"))
    expect(page.locator(".fnn-cell .cm-editor")).to_have_count(0)
    for lab in page.locator(".fnn-live .fnn-lab").all():
        expect(lab).to_have_attribute("data-live", "true")
        assert_keyboard_changes_readout(lab)
        expect(lab.locator(".fnn-error")).to_be_empty()
        assert_no_focus_trap(lab)
    errors = check_text_fields(page)

    page.add_script_tag(path=AXE)
    page.add_style_tag(content="* { transition: none !important }")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    for width, theme in [(1366, "light"), (380, "dark")]:
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        page.wait_for_timeout(1000)  # The theme reacts to a new size after a pause.
        new_errors = (
            chromium.find_horizontal_overflow(page)
            + find_clipped_formulas(page)
            + find_serious_violations(page)
        )
        errors += [f"{width} px, {theme}: {error}" for error in new_errors]
    assert not errors, "\n".join(errors)


def test_punctuation_stays_on_the_line_of_its_formula(page, open_page):
    page.set_viewport_size({"width": 380, "height": 900})
    offsets = open_page("chapters/08_binary").evaluate("""() => {
        const next = document.createRange();
        return [...document.querySelectorAll("section > p span.math")]
            .filter((formula) => /^[.,]/.test(formula.nextSibling?.textContent))
            .map((formula) => {
                next.setStart(formula.nextSibling, 0);
                next.setEnd(formula.nextSibling, 1);
                return next.getBoundingClientRect().left - formula.getBoundingClientRect().right;
            });
    }""")
    assert max(map(abs, offsets)) < 1


def test_page_checks_detect_injected_errors(open_page):
    page = open_page(next(name for name in PAGES if name.startswith("chapters/")))
    page.add_script_tag(path=AXE)
    page.evaluate(
        "html => document.querySelector('article section').insertAdjacentHTML('beforeend', html)",
        '<p style="min-width: 3000px">Wide <input></p>'
        '<div class="math"><p style="width: 3000px">Long</p></div>',
    )
    assert find_clipped_formulas(page) == ["clipped: Long"]
    assert any("<p> Wide" in error for error in chromium.find_horizontal_overflow(page))
    assert "label: <input>" in find_serious_violations(page)


def test_index_redirects_to_first_page(page, site_url):
    page.goto(site_url)
    expect(page).to_have_url(f"{site_url}{PAGES[0]}.html")


@pytest.mark.parametrize("width", [1366, 380])
def test_menu_button_toggles_sidebar(page, open_page, width):
    page.set_viewport_size({"width": width, "height": 900})
    link = open_page("book/api").locator(".bd-links a", has_text="Binary classification")
    expect(link).to_be_visible(visible=width == 1366)
    assert page.locator("article h1").bounding_box()["x"] >= 12
    page.locator(".primary-toggle").click()
    expect(link).to_be_visible(visible=width != 1366)


def test_playground_fills_viewport_and_menu_button_opens_sidebar(open_page):
    page = open_page("book/playground")
    box = page.locator(".fnn-lab").bounding_box()
    assert box["width"] > 1280
    assert box["y"] < 200
    page.locator(".primary-toggle").click()
    expect(page.locator(".bd-links a", has_text="Learning features")).to_be_in_viewport()
    page.locator(".bd-links a", has_text="API reference").click()
    page.wait_for_url("**/api.html")


def test_a_chapter_works_with_storage_blocked(page, open_page):
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
            get() { throw new DOMException("Access is denied", "SecurityError"); } });
    }""")
    page.set_viewport_size({"width": 380, "height": 900})
    open_page("chapters/08_binary")
    expect(page.locator(".fnn-exercise .fnn-notice").first).to_contain_text("not being saved")
    page.locator(".primary-toggle").click()
    expect(page.locator(".bd-links a", has_text="API reference")).to_be_visible()
