"""Print the built site as one PDF in each language: ``python -m tools.pdf [path]``."""

import argparse
import io
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Browser, Page
from pypdf import PdfReader, PdfWriter

from fnn_lib.locale import _, localize, use_language
from tools import chromium
from tools.contents import Edition, read_edition
from tools.export import list_exported_pages
from tools.messages import URL_PREFIXES, get_language_tag, get_translation_notice
from tools.paths import ROOT, SITE
from tools.serve import serve_directory

SCALE = 0.82
#: A4 less its margins, in CSS pixels at that scale. Labs draw themselves to the window's width.
VIEWPORT_WIDTH = int((210 - 2 * 18) / 25.4 * 96 / SCALE)

PREPARE_SCRIPT = """() => {
    for (const answer of document.querySelectorAll("details:not(.hide)")) answer.open = true;
    // An editor draws only the lines that are in the window, so print its code as plain text.
    for (const exercise of document.querySelectorAll(".fnn-exercise")) {
        const code = document.createElement("pre");
        code.textContent = JSON.parse(exercise.querySelector("script").textContent).source;
        exercise.replaceChildren(code);
    }
    // A link to another page would lead to this temporary server.
    for (const link of document.querySelectorAll("a[href]")) {
        const local = link.origin === location.origin && link.pathname !== location.pathname;
        if (local) link.removeAttribute("href");
    }
}"""


def _print_page(page: Page, **options: Any) -> PdfReader:
    margin: Any = dict.fromkeys(("top", "right", "bottom", "left"), "18mm")
    return PdfReader(io.BytesIO(page.pdf(format="A4", margin=margin, **options)))


def _print_chapter(page: Page, url: str) -> tuple[str, PdfReader]:
    page.goto(url)
    chromium.wait_until_ready(page)
    for lab in page.locator(".fnn-live").all():
        lab.scroll_into_view_if_needed()
    page.evaluate(PREPARE_SCRIPT)
    title = (page.locator("article h1").first.text_content() or "").removesuffix("#")
    return title, _print_page(page, scale=SCALE, print_background=True)


def _print_front_matter(
    page: Page, book_title: str, entries: list[tuple[str, int | None]], style_url: str
) -> PdfReader:
    """Print the title and the contents. An entry without a page number is a part's caption."""
    rows = [
        f"<h3>{escape(title)}</h3>" if start is None else f"<p>{escape(title)}<i></i>{start}</p>"
        for title, start in entries
    ]
    logo = (ROOT / "tools/sphinx_ext/static/logo.svg").read_text(encoding="utf-8")
    license_text = localize(_("Text under CC BY 4.0, code under the MIT license."))
    contents_title = localize(_("Contents"))
    page.set_content(
        f'<html lang="{get_language_tag()}"><link rel="stylesheet" href="{style_url}">'
        """<style>
        body { margin: 0 12mm; font: 11pt var(--pst-font-family-base) }
        header { padding-top: 70mm; text-align: center; break-after: page }
        svg { width: 40mm } h1 { font-size: 28pt } h3 { margin: 1.2em 0 0.3em; font-size: 11pt }
        p { display: flex; margin: 0.35em 0 }
        i { flex: 1; margin: 0 0.5em 0.3em; border-bottom: 1px dotted }
        </style>"""
        f"<header>{logo}<h1>{escape(book_title)}</h1>"
        f"{get_translation_notice()}{license_text}</header>"
        f"<h2>{contents_title}</h2>{''.join(rows)}"
    )
    chromium.wait_until_ready(page)
    return _print_page(page)


def _print_page_numbers(page: Page, page_count: int) -> PdfReader:
    page.set_content('<div style="break-before: page">&nbsp;</div>' * page_count)
    footer = '<div class="pageNumber" style="margin: 0 auto 3mm; font: 9pt sans-serif"></div>'
    return _print_page(
        page, display_header_footer=True, header_template="<i>", footer_template=footer
    )


def write_pdf(browser: Browser, path: Path, edition: Edition, site: Path = SITE) -> None:
    """Print the edition's ``site`` with a title page, contents, bookmarks and page numbers."""
    book = PdfWriter()
    exported_pages = list_exported_pages(edition)
    entries: list[tuple[str, int | None]] = []
    context = browser.new_context(
        viewport={"width": VIEWPORT_WIDTH, "height": 1200}, device_scale_factor=2
    )
    with context, serve_directory(site) as base_url, use_language(edition.language):
        page = context.new_page()
        page.set_default_timeout(chromium.TIMEOUT_MS)
        page.emulate_media(media="print", color_scheme="light")
        for caption, names in edition.parts.items():
            entries.append((caption, None))
            for name in (name for name in names if name in exported_pages):
                url = f"{base_url}{URL_PREFIXES[edition.language]}{quote(name)}.html"
                title, chapter = _print_chapter(page, url)
                entries.append((title, len(book.pages) + 1))
                book.append(chapter, outline_item=title)
        style_url = page.locator("link[href*='/live/site-']").evaluate("link => link.href")
        # A page without scripts, whose origin may load the site's fonts.
        page.goto(f"{base_url}_static/")
        numbers = _print_page_numbers(page, len(book.pages))
        for book_page, number in zip(book.pages, numbers.pages, strict=True):
            book_page.merge_page(number)
            book_page.compress_content_streams()
        book.merge(0, _print_front_matter(page, edition.title, entries, style_url))
    book.add_metadata({"/Title": edition.title})
    path.parent.mkdir(parents=True, exist_ok=True)
    book.write(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "_build" / "feedforward-neural-networks.pdf"
    parser.add_argument("path", nargs="?", type=Path, default=default)
    path = parser.parse_args().path
    editions = {path: (edition := read_edition())}
    for language in edition.translations:
        editions[path.with_stem(f"{path.stem}-{language}")] = read_edition(SITE.with_name(language))
    with chromium.launch_browser() as browser:
        for path, edition in editions.items():
            write_pdf(browser, path, edition)
            print(f"Wrote {path}")


if __name__ == "__main__":
    main()
