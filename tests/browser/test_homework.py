"""The homework round trip: release, build, answer in the page, download, grade."""

import csv
import shutil

import pytest
from playwright.sync_api import expect

from fnn_lib.course.cli import main
from tests.browser.editors import check_exercise, read_code, write_code
from tests.editions import build_edition
from tools.paths import ROOT
from tools.serve import serve_directory
from tools.solutions import read_exercises

pytestmark = pytest.mark.slow

ASSIGNMENT, OTHER_ASSIGNMENT = (f"{name}/release/week1/week1" for name in ("course", "other"))
FORWARD, DIGITS = "chapters/03_forward", "chapters/13_digits"
STUDENT = "王小明 007"
SIGMOID = "def sigmoid(Z): return (1 + np.tanh(Z / 2)) / 2"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("edition")
    for name in ("course", "other"):
        main(["init", str(directory / name)])
        main(["release", str(directory / name), "week1"])
    return directory


@pytest.fixture(scope="module")
def edition_url(directory):
    pages = ["book/my_work", ASSIGNMENT, OTHER_ASSIGNMENT, FORWARD, DIGITS]
    site = build_edition(directory, pages, execute={"execute_notebooks": "off"})
    with serve_directory(site) as base_url:
        yield base_url


@pytest.fixture
def visit_page(page, edition_url):
    """Open a page of the edition without starting its labs."""
    page.context.route("**/live/labs-*.js", lambda route: route.fulfill(body=""))
    return lambda name: page.goto(f"{edition_url}{name}.html")


def type_body(exercise, statement):
    """Replace the stub's ``...`` with ``statement``, by real key presses."""
    exercise.locator(".cm-line", has_text="    ...").click()
    for key in ("End", "Shift+Home"):
        exercise.page.keyboard.press(key)
    exercise.page.keyboard.type(statement)


def write_answer(page, name, code):
    exercise = page.locator(f"#exercise-{name}")
    write_code(exercise, f'{code}\nexercises.check("{name}", {name})')
    return exercise


def submit_work(page, visit_page, name, submissions):
    """Set the student ID, and save the "My work" export and the notebook of the page ``name``."""

    def save_download(control):
        with page.expect_download() as download:
            control.click()
        download.value.save_as(submissions / download.value.suggested_filename)

    visit_page("book/my_work")
    page.get_by_label("Student ID").press_sequentially(STUDENT)
    save_download(page.get_by_role("button", name="Export"))
    visit_page(name)
    save_download(page.locator(".fnn-download-notebook"))


def grade_submissions(course, name, submissions):
    """Return the CSV file's rows, without the note that the student has two submissions."""
    output = course / "grades.csv"
    main(["grade", str(course), name, str(submissions), "--output", str(output)])
    rows = list(csv.DictReader(output.read_text(encoding="utf-8-sig").splitlines()))
    for row, path in zip(rows, sorted(submissions.iterdir()), strict=True):
        expected = f"Duplicate: this student has 2 submissions. This row is {path.name}."
        assert row.pop("note") == expected
    return rows


def test_a_released_assignment_is_answered_in_its_page(page, visit_page, directory, tmp_path):
    visit_page(FORWARD)
    write_answer(page, "sigmoid", SIGMOID)
    visit_page(OTHER_ASSIGNMENT)
    write_answer(page, "sigmoid", SIGMOID)
    visit_page(ASSIGNMENT)
    assert "tanh" not in read_code(page.locator("#exercise-sigmoid"))
    exercise = page.locator("#exercise-tempered")
    type_body(exercise, "return fnn.softmax(Z * T)")
    expect(check_exercise(exercise, "failed")).to_contain_text("yours does the opposite")
    exercise.locator(".cm-line", has_text="Z * T").click()
    for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Backspace", "/"):
        page.keyboard.press(key)
    check_exercise(exercise, "passed")
    write_code(page.locator(".fnn-cell").first, 'STUDENT_ID = "Zoë"')  # It overrides "My work".

    submit_work(page, visit_page, ASSIGNMENT, tmp_path)
    expected = {"student": "Zoë", "sigmoid": "", "tempered": "2", "total": "2", "max_total": "3"}
    assert grade_submissions(directory / "course", "week1", tmp_path) == [expected, expected]


def test_a_chapter_is_graded_with_its_earlier_answers(page, visit_page, directory, tmp_path):
    chapter = ROOT / f"{DIGITS}.ipynb"
    solutions = {exercise.name: exercise.solution for exercise in read_exercises(chapter)}
    visit_page(FORWARD)
    write_answer(page, "sigmoid", SIGMOID)
    visit_page(DIGITS)
    write_answer(page, "answer_13_2", solutions["answer_13_2"])
    write_answer(page, "answer_13_3", "answer_13_3 = (0.5, 0.5)")
    assert "fnn.sigmoid" in solutions["train_network"]
    code = solutions["train_network"].replace("fnn.sigmoid", "sigmoid")
    check_exercise(write_answer(page, "train_network", code), "passed")

    submit_work(page, visit_page, DIGITS, tmp_path)
    (source_directory := directory / "course/source/digits").mkdir()
    shutil.copy(chapter, source_directory)
    scores = {"answer_13_2": "1", "answer_13_3": "0", "confusion_matrix": "", "train_network": "1"}
    expected = {"student": STUDENT, **scores, "total": "2", "max_total": "4"}
    assert grade_submissions(directory / "course", "digits", tmp_path) == [expected, expected]
