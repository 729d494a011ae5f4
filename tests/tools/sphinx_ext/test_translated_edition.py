"""A teacher's small edition with a Chinese translation that she has made partly stale."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.editions import build_edition
from tools.translations.passages import Passage, format_entry

pytestmark = pytest.mark.slow

TRANSLATIONS = {
    "# Notes": "# 笔记",
    "See [the rate](lesson.ipynb#the-rate).": "见[学习率](lesson.ipynb#the-rate)。",
    "# Lesson\n\n## The rate\n\nKeep it *small*.": "# 课程\n\n## 学习率\n\n要取得*小*。",
    "The old text.": "旧的文字。",
    "<details>\n<summary>Solution</summary>\n\nSecret.\n\n</details>": (
        "<details>\n<summary>解答</summary>\n\n机密。\n\n</details>"
    ),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("edition")
    title, link, lesson, _, solution = TRANSLATIONS
    (root / "notes.md").write_text(f"{title}\n\n{link}\n\nThe new text.\n")
    code = "open('runs.txt', 'a').write('run ')\nprint(6 * 7)"
    cells = [new_markdown_cell(lesson), new_code_cell(code), new_markdown_cell(solution)]
    nbformat.write(new_notebook(cells=cells), root / "lesson.ipynb")
    entries = [format_entry(Passage("text", key), text) for key, text in TRANSLATIONS.items()]
    (root / "translations/zh_CN").mkdir(parents=True)
    for name in ("notes", "lesson"):
        (root / f"translations/zh_CN/{name}.md").write_text("\n".join(entries), encoding="utf-8")
    # Sphinx reads in parallel only if there are more than five pages.
    extra_pages = [f"extra{number}" for number in range(4)]
    for name in extra_pages:
        (root / f"{name}.md").write_text(f"# {name}")
    pages = ["notes", "lesson", *extra_pages]
    return build_edition(root, pages, fnn_translations=["zh_CN"], fnn_solutions=False)


def test_stale_passage_falls_back_to_english(site):
    html = (site / "zh/notes.html").read_text(encoding="utf-8")
    assert "笔记" in html and "The new text." in html
    assert "旧的文字" not in html


def test_translated_heading_keeps_its_english_anchor(site):
    assert 'href="lesson.html#the-rate"' in (site / "zh/notes.html").read_text(encoding="utf-8")
    html = (site / "zh/lesson.html").read_text(encoding="utf-8")
    assert '<section id="the-rate">\n<h2>学习率' in html
    assert '<span class="fnn-emphasis-dots">小</span>' in html


def test_one_execution_and_one_interpreter_serve_both_languages(site):
    assert (site.parents[1] / "runs.txt").read_text() == "run "
    assert not list(site.parent.rglob("runs.txt"))
    assert ">42\n" in (site / "zh/lesson.html").read_text(encoding="utf-8")
    assert len(list(site.rglob("*.wasm"))) == 1


def test_edition_without_solutions_omits_the_translated_ones(site):
    paths = [path for path in site.rglob("*") if path.suffix in (".html", ".ipynb", ".js")]
    assert site / "zh/notebooks/lesson.ipynb" in paths
    secrets = ("机密", "机密".encode("unicode_escape").decode())
    for path in paths:
        text = path.read_text(encoding="utf-8").lower()
        assert not any(secret in text for secret in secrets), path
