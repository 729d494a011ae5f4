"""A teacher's edition, built with solutions and then, in the same directory, without them."""

import json
import re
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from fnn_lib.course.cli import main
from tests.editions import build_edition, run_build, write_edition
from tools.paths import ROOT

pytestmark = pytest.mark.slow

OWN_PAGE = "my notes/第 1.5 讲"
PAGES = ["book/teaching", "book/my_work", "book/glossary", "book/formulas", "chapters/02_notation"]
SOLUTION_TEXT = b"Quaternions"
REMOVED_TEXT = b"Octonions"


def write_notebook(path, *cells):
    """Write a notebook in format 4.4, without cell IDs, for a kernel that is not installed."""
    kernelspec = {"name": "conda-env-teaching", "display_name": "Teaching", "language": "python"}
    notebook = new_notebook(cells=list(cells), metadata={"kernelspec": kernelspec})
    notebook.nbformat_minor = 4
    for cell in notebook.cells:
        del cell["id"]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def find_files(site, text):
    """Return the files of the site, and the members of its handouts, that contain ``text``."""
    contents = {
        p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*.*") if p.is_file()
    }
    with zipfile.ZipFile(site / "handouts.zip") as archive:
        contents |= {name: archive.read(name) for name in archive.namelist()}
    return [name for name, content in contents.items() if text.lower() in content.lower()]


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """A copy of the first build's site, and the second build's site."""
    directory = tmp_path_factory.mktemp("edition")
    for name in ("book", "chapters"):
        shutil.copytree(ROOT / name, directory / name)
    write_notebook(
        directory / f"{OWN_PAGE}.ipynb",
        new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
        new_code_cell("import pandas as pd\npd.DataFrame({'wingspan': [1.5]})"),
        new_markdown_cell(
            "See [notation](../chapters/02_notation.ipynb) and [the extra](../extra.md).\n\n"
            f"<details><summary>Solution</summary>\n\n{SOLUTION_TEXT.decode()}.\n\n</details>"
        ),
    )
    (directory / "extra.md").write_bytes(b"### Extra\n\n" + REMOVED_TEXT)
    execute = {"execute_notebooks": "auto"}
    site = build_edition(directory, [*PAGES, OWN_PAGE, "extra"], execute=execute)
    first_site = shutil.copytree(site, tmp_path_factory.mktemp("first") / "html")
    return first_site, build_edition(
        directory, [*PAGES, OWN_PAGE], execute=execute, fnn_solutions=False
    )


def test_a_plain_notebook_is_published_with_its_outputs_and_a_valid_download(sites):
    html = (sites[1] / f"{OWN_PAGE}.html").read_text(encoding="utf-8")
    assert "<th>wingspan</th>" in html
    assert re.search(r'<img [^>]*src="../_images/\w+.png"', html)
    assert "<h1>第 1.5 讲" in html
    notebook = nbformat.read(sites[1] / "notebooks" / f"{OWN_PAGE}.ipynb", 4)
    nbformat.validate(notebook)
    code_ids = [cell.id for cell in notebook.cells if cell.cell_type == "code"]
    assert re.findall(r'"notebookCellId":"(.*?)"', html) == code_ids


def test_a_link_into_a_missing_page_becomes_text(sites):
    first, second = ((site / f"{OWN_PAGE}.html").read_text(encoding="utf-8") for site in sites)
    assert 'href="../extra.html"' in first
    assert re.search(r'See <a [^>]*02_notation.html">.*</a> and the extra\.', second)
    guide = (sites[1] / "book/teaching.html").read_text(encoding="utf-8")
    assert "Playground, xor" in guide


def test_no_solution_remains_from_the_earlier_build(sites):
    with_solutions = find_files(sites[0], SOLUTION_TEXT)
    assert {f"{OWN_PAGE}.html", f"notebooks-with-solutions/{OWN_PAGE}.ipynb"} <= {*with_solutions}
    assert find_files(sites[1], SOLUTION_TEXT) == []
    chapter = (sites[1] / "chapters/02_notation.html").read_text(encoding="utf-8")
    assert "<summary>Hint" in chapter
    assert "<summary>Solution" not in chapter
    assert "with the solutions" not in chapter


def test_a_removed_page_leaves_no_file(sites):
    assert "extra.html" in find_files(sites[0], REMOVED_TEXT)
    assert find_files(sites[1], REMOVED_TEXT) == []


def test_the_handouts_and_my_work_follow_the_contents(sites):
    with zipfile.ZipFile(sites[1] / "handouts.zip") as archive:
        notebooks = [name.partition("/")[2] for name in archive.namelist() if name.endswith("nb")]
    assert notebooks == ["chapters/02_notation.ipynb", f"{OWN_PAGE}.ipynb"]
    (script,) = sites[1].glob("_static/live/my-work-*.js")
    pages = re.findall(r"chapters/\w+", script.read_text(encoding="utf-8"))
    assert set(pages) == {"chapters/02_notation"}


def test_the_reference_pages_follow_the_contents(sites):
    glossary = (sites[1] / "book/glossary.html").read_text(encoding="utf-8")
    assert "<strong>batch</strong>" in glossary
    assert "<strong>cross-entropy</strong>" not in glossary
    sheet = (sites[1] / "book/formulas.html").read_text(encoding="utf-8")
    assert re.findall(r'<section [^>]*?id="(.*?)"', sheet) == ["formula-sheet", "notation"]


def test_a_download_link_into_an_assignment_source_stops_the_build(tmp_path):
    main(["init", str(tmp_path / "course")])
    (tmp_path / "course/source/week1/answers.csv").write_text("42")
    (tmp_path / "start.md").write_text("# Start\n\n[Data](course/source/week1/answers.csv)")
    write_edition(tmp_path, ["start", "book/my_work"])
    process = run_build(tmp_path)
    assert process.returncode != 0
    assert "answers.csv cannot be published" in process.stderr
    assert list(tmp_path.glob("_build/**/answers.csv")) == []
