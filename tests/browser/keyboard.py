"""Assertions that a lab responds to the keyboard."""

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout

# Each kind of control, and the keys that change its value.
KEYS_BY_SELECTOR = [
    ("button:has-text('Step')", ["Enter"] * 3),
    ("[role=slider]", ["PageUp", "PageUp"]),
    ("textarea", list("zzzz")),
    ("input[type=number]", ["ArrowUp"]),
    ("input[type=range]", ["ArrowRight"]),
    ("select", ["ArrowDown"]),
    ("canvas[data-pointer]", ["Space", *["ArrowDown"] * 8, "Space"]),
]


def assert_keyboard_changes_readout(lab):
    """Operate one control of each kind in turn, until the readout changes."""
    readout = lab.locator(".fnn-readout").first.element_handle()
    before = readout.text_content()
    for selector, keys in KEYS_BY_SELECTOR:
        if not lab.locator(selector).count():
            continue
        for key in keys:
            lab.locator(selector).first.press(key)
        try:
            lab.page.wait_for_function(
                "([el, old]) => el.textContent !== old", arg=[readout, before], timeout=8000
            )
        except PlaywrightTimeout:
            continue
        return
    pytest.fail(f"No control changed the readout: {before}")


def assert_no_focus_trap(lab):
    """Press Tab from the first control, and fail if the focus never leaves the lab."""
    tab_stops = lab.locator("button, input, select, textarea, [tabindex='0']")
    tab_stops.first.focus()
    for _ in range(tab_stops.count() + 1):
        lab.page.keyboard.press("Tab")
        if not lab.evaluate("el => el.contains(document.activeElement)"):
            return
    pytest.fail("The focus is trapped in the lab.")
