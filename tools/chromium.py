"""Drive the book's pages in Chromium. ``python -m tools.chromium`` installs one if necessary."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from urllib.parse import urlparse

from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, Page, sync_playwright

EXECUTABLE_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
#: Bounds only a failure. Starting Python can take this long on an overloaded machine.
TIMEOUT_MS = 180_000


def find_executable() -> str | None:
    """Return the Chromium or Chrome on PATH, if there is one."""
    return next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None)


@contextlib.contextmanager
def launch_browser(*extra_flags: str) -> Iterator[Browser]:
    """Start the browser on PATH, or else Playwright's own. It resolves only 127.0.0.1."""
    with sync_playwright() as playwright:
        flags = [*FLAGS, *extra_flags]
        yield playwright.chromium.launch(executable_path=find_executable(), args=flags)


def collect_errors(context: BrowserContext) -> list[str]:
    """Return a list that collects the context's console errors and external requests."""
    errors: list[str] = []

    def record_console_error(message: ConsoleMessage) -> None:
        if message.type == "error":
            errors.append(f"Console error: {message.text} ({message.location['url']})")

    def record_external_request(url: str) -> None:
        parts = urlparse(url)
        if parts.scheme in {"http", "https"} and parts.hostname != "127.0.0.1":
            errors.append(f"External request: {url}")

    context.on("console", record_console_error)
    context.on(
        "weberror", lambda event: errors.append(f"Uncaught: {event.error.stack or event.error}")
    )
    context.on("request", lambda request: record_external_request(request.url))
    return errors


def wait_until_ready(page: Page) -> None:
    """Wait until the page's fonts have loaded and its labs are live."""
    page.evaluate("async () => { await document.fonts.ready; }")
    if page.locator(".fnn-live").count():
        page.wait_for_selector(
            "[data-python=ready], [data-python=failed]", state="attached", timeout=TIMEOUT_MS
        )
        if page.locator("html").get_attribute("data-python") == "failed":
            raise RuntimeError(page.locator(".fnn-status").first.text_content())


def find_horizontal_overflow(page: Page) -> list[str]:
    """Return the elements that overflow the page or its article and have no scroll bar."""
    overflowing: list[str] = page.evaluate("""() => {
        const root = document.documentElement;
        const article = document.querySelector("article.bd-article") ?? document.body;
        const column = article.parentElement.getBoundingClientRect();
        const rightEdge = Math.min(column.right, root.clientWidth);
        const isClipped = (node) => node !== article &&
            (getComputedStyle(node).overflowX !== "visible" || isClipped(node.parentElement));
        const overflowing = [...article.querySelectorAll("*")]
            .filter((node) => node.getBoundingClientRect().right > rightEdge + 1)
            .filter((node) => node.checkVisibility() && !isClipped(node.parentElement))
            .filter((node, _, all) => !all.includes(node.parentElement))
            .map((node) => `<${node.localName}> ${node.textContent.trim().slice(0, 60)}`);
        return root.scrollWidth > root.clientWidth ? ["the page", ...overflowing] : overflowing;
    }""")
    return overflowing


def install_browser() -> None:
    """Install a browser unless one is on PATH: Debian's as root, and otherwise Playwright's."""
    if find_executable():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install_browser()
