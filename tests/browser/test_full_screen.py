"""In full screen, every lab fits a projector and is legible from the back of a room."""

import pytest
from playwright.sync_api import expect

from fnn_lib import labs

SOURCES = [
    *(f"labs.{name}()" for name in labs.__all__),
    'labs.Stepper(sizes=[2, 3, 2], mode="backward")',
    'labs.Playground("regression")',
    'labs.Playground("binary")',
]

# Records the size in device pixels of the text that canvases paint.
RECORD_CANVAS_TEXT = """{
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        const { a, b } = this.getTransform();
        this.canvas.fontSize = Math.hypot(a, b) * this.font.match(/([\\d.]+)px/)[1];
        this.canvas.minFontSize = Math.min(this.canvas.minFontSize ?? 99, this.canvas.fontSize);
        fillText.call(this, text, ...rest);
    };
    const { clearRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clearRect = function (...values) {
        this.canvas.minFontSize = undefined;
        clearRect.apply(this, values);
    };
}"""

# Subscripts and superscripts are smaller than their line, and are not measured.
MEASURE_LAB = """async (lab) => {
    for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
    const { width, bottom, right } = lab.getBoundingClientRect();
    const visible = [...lab.querySelectorAll("*")].filter((node) => node.checkVisibility());
    const hasText = (node) => [...node.childNodes].some((child) => child.data?.trim());
    const canvases = visible.filter((node) => node.matches("canvas"));
    const fontSizes = visible
        .filter((node) => (hasText(node) || node.matches("input")) && !node.closest("sub, sup"))
        .map((node) => parseFloat(getComputedStyle(node).fontSize) * width / lab.offsetWidth);
    return {
        overflow: Math.max(bottom - innerHeight, right - innerWidth),
        fontSize: Math.min(...fontSizes, ...canvases.map((node) => node.minFontSize ?? 99)),
        upscaling: Math.max(0, ...canvases.map((c) => c.getBoundingClientRect().width - c.width)),
    };
}"""


def enter_full_screen(lab):
    lab.get_by_role("button", name="Full screen").click()
    expect(lab.get_by_role("button", name="Exit full screen")).to_be_visible()


def exit_full_screen(lab):
    lab.get_by_role("button", name="Exit full screen").click()
    expect(lab.get_by_role("button", name="Full screen", exact=True)).to_be_visible()
    expect(lab).to_have_attribute("data-scale", "1")


@pytest.mark.slow
def test_every_lab_fits_with_large_sharp_text(page, open_lab):
    page.add_init_script(RECORD_CANVAS_TEXT)
    all_labs, failures = open_lab(*SOURCES).all(), []
    for width, height, min_font_size in [(1280, 720, 14), (1920, 1080, 22)]:
        page.set_viewport_size({"width": width, "height": height})
        for source, lab in zip(SOURCES, all_labs, strict=True):
            enter_full_screen(lab)
            actual = lab.evaluate(MEASURE_LAB)
            if max(actual["overflow"], actual["upscaling"]) > 1:
                failures.append((source, width, actual))
            if actual["fontSize"] < min_font_size:
                failures.append((source, width, actual))
            exit_full_screen(lab)
    assert failures == []


def test_scaled_labs_accept_input(page, open_lab):
    page.set_viewport_size({"width": 1920, "height": 1080})
    stepper, surface, playground = open_lab(
        "labs.Stepper()", "labs.LossSurface()", "labs.Playground()"
    ).all()

    enter_full_screen(stepper)
    for number in range(2, 14):
        page.keyboard.press("PageDown")
        expect(stepper).to_contain_text(f"{number} of 13")
        actual = stepper.evaluate(MEASURE_LAB)
        assert actual["fontSize"] >= 22, number
        assert actual["overflow"] <= 1, number
    exit_full_screen(stepper)

    def click_plot_center():
        """Click the center of the canvas, and return the selected weight and bias."""
        surface.get_by_role("button", name="Reset").click()
        readout = surface.locator(".fnn-readout")
        previous_text = readout.text_content()
        surface.locator("canvas[data-pointer]").click()
        expect(readout).not_to_have_text(previous_text)
        cells = surface.locator("tbody tr").first.locator("td").all_inner_texts()
        return [float(text.replace("\N{MINUS SIGN}", "-")) for text in cells[:2]]

    expected = click_plot_center()
    surface.locator("canvas[data-pointer]").click(position={"x": 100, "y": 50})
    enter_full_screen(surface)
    assert click_plot_center() == pytest.approx(expected, abs=0.15)
    exit_full_screen(surface)

    enter_full_screen(playground)
    expect(playground.get_by_text("Show code")).to_be_hidden()
    playground.get_by_role("button", name="Look inside").click()
    playground.get_by_label("Show code").check()
    expect(playground.locator(".fnn-code").first).to_be_in_viewport()


def test_full_screen_in_jupyter_lab(page, jupyter_lab):
    page.set_viewport_size({"width": 1920, "height": 1080})
    lab = jupyter_lab("labs.Stepper()")
    enter_full_screen(lab)
    page.keyboard.press("PageDown")
    expect(lab).to_contain_text("2 of 13")
    actual = lab.evaluate(MEASURE_LAB)
    assert actual["fontSize"] >= 22
    assert actual["overflow"] <= 1
    exit_full_screen(lab)
