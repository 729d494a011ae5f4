"""Each chapter's deck: its layout, its keys, its notes and its PDF."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.book.pages import CHAPTERS

FIND_LAYOUT_ERRORS = """() => {
    document.body.classList.add("fnn-measuring");
    return [...document.querySelectorAll(".fnn-slide:not(.fnn-title-slide)")].flatMap((slide) => {
        const body = slide.querySelector(".fnn-slide-body");
        const overflows = [slide, body].some((box) =>
            box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
        return overflows || !body.children.length ? [slide.querySelector("h2").textContent] : [];
    });
}"""


@pytest.fixture
def open_deck(page, site_url):
    def open_deck(name, query=""):
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(f"{site_url}slides/{name}.html{query}")
        page.wait_for_selector(".reveal.ready", state="attached")
        return page

    return open_deck


@pytest.mark.slow
@pytest.mark.parametrize("name", [path.stem for path in CHAPTERS])
def test_deck_has_a_lab_and_notes_and_no_slide_overflows(open_deck, name):
    page = open_deck(name)
    assert 12 <= page.locator(".fnn-slide").count() <= 25
    assert page.locator("iframe[data-lab-url]").count() >= 1
    assert len("".join(page.locator("aside.notes").all_text_contents())) > 5000
    assert page.locator("details:not(.hide)").count() == 0
    assert page.evaluate(FIND_LAYOUT_ERRORS) == []


def test_lab_runs_on_its_slide_and_does_not_trap_the_presenter_keys(open_deck):
    page = open_deck("05_backpropagation")
    lab_frame = page.locator("section.present iframe")
    for _ in range(40):
        if not page.locator("section.present iframe[data-lab-url*=stepper]").count():
            page.keyboard.press("PageDown")
    assert page.workers == []
    frame = lab_frame.content_frame
    frame.get_by_role("button", name="Start lab").click()
    expect(frame.locator("html")).to_have_attribute("data-python", "ready")
    frame.get_by_role("button", name="Step", exact=True).click()
    expect(frame.get_by_text("9 of 13")).to_be_visible()
    url = page.url
    page.keyboard.press("PageDown")
    expect(page).not_to_have_url(url)


def test_speaker_view_shows_the_prose(open_deck):
    page = open_deck("05_backpropagation", "#/2")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    expect(popup.value.locator(".speaker-controls-notes .value")).to_contain_text(
        "half the squared error"
    )


def test_deck_prints_one_page_for_each_slide(open_deck):
    page = open_deck("05_backpropagation", "?print-pdf")
    expect(page.frame_locator("iframe").first.locator(".fnn-readout").first).to_be_visible()
    pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == page.locator(".fnn-slide").count()
    assert "Backpropagation" in pages[0].extract_text()
