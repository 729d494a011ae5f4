"""Makes each page's code cells runnable, and links the page to the assets that it needs."""

import json
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from fnn_lib.locale import _, localize
from tools.contents import Edition
from tools.messages import get_language_tag

from . import cells
from .assets import LIVE, Assets, publish_assets


def register_handlers(app: Sphinx) -> None:
    """Register this module's handlers."""
    # The assets' names change with fnn_lib, which makes Sphinx run and write every page again.
    app.add_config_value("fnn_assets", (), "env")
    app.connect("config-inited", _replace_assets)
    app.connect("doctree-read", _replace_cells)
    # Before MyST-NB's handler, which would add its own copy of the widgets' state.
    app.connect("html-page-context", _link_scripts, priority=400)
    app.connect("build-finished", _write_index_redirect)


def build_page_index(edition: Edition) -> list[cells.Json]:
    """Return the description of every notebook in the table of contents."""
    return [
        cells.describe_page(json.loads(path.read_text(encoding="utf-8")), page)
        for page, path in edition.sources.items()
        if path.suffix == ".ipynb"
    ]


def _get_asset_directory(app: Sphinx) -> Path:
    return Path(app.outdir, "_static", LIVE)


def _replace_assets(app: Sphinx, config: Config) -> None:
    # Keep the widget's script, because only pages that are read again would rewrite it.
    for path in _get_asset_directory(app).glob("*"):
        if path.is_dir():
            shutil.rmtree(path)
        elif not path.name.startswith("widget-"):
            path.unlink()
    assets = publish_assets(_get_asset_directory(app), build_page_index(config.fnn_edition))
    config.fnn_assets = tuple(assets)
    app.add_css_file(f"{LIVE}/{assets.style}", priority=900)


def _replace_cells(app: Sphinx, doctree: nodes.document) -> None:
    path = Path(app.env.doc2path(app.env.docname))
    if path.suffix != ".ipynb":
        return
    notebook = json.loads(path.read_text(encoding="utf-8"))
    all_descriptions = cells.describe_cells(notebook, app.env.docname)
    containers = cells.find_code_cells(doctree)
    descriptions = [all_descriptions[index] for index in containers]
    assets = Assets(*app.config.fnn_assets)

    lab_scripts = []
    for position, (index, node) in enumerate(containers.items()):
        match descriptions[position]["kind"]:
            case "lab":
                html, script = cells.render_lab(descriptions, position, _get_asset_directory(app))
                lab_scripts += [script, assets.labs]
                replacement: list[nodes.Node] = [_create_html_node(html)]
            case "exercise":
                replacement = [_create_html_node(cells.render_exercise(descriptions[position]))]
            case _:
                if cells.is_figure_call(notebook["cells"][index]):
                    node["hide_mode"] = "input"
                    node["prompt_show"] = app.config.nb_code_prompt_show
                    node["prompt_hide"] = app.config.nb_code_prompt_hide
                start, end = map(_create_html_node, cells.render_code_cell(descriptions[position]))
                replacement = [start, node, end]
        node.parent.replace(node, replacement)
    doctree["fnn_lab_scripts"] = list(dict.fromkeys(lab_scripts))
    doctree["fnn_has_cells"] = bool(containers)
    doctree["fnn_wide"] = notebook["metadata"].get("fnn", {}).get("wide", False)


def _create_html_node(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def _link_scripts(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is None:
        return
    app.env.nb_metadata.get(name, {}).pop("js_files", None)  # type: ignore[attr-defined]
    assets = Assets(*app.config.fnn_assets)
    # Classic scripts, unlike modules, also run in a page opened from disk. The labs' scripts are
    # not deferred, so that Python starts while the page is being parsed.
    lab_scripts: list[str] = doctree.get("fnn_lab_scripts", [])
    context["lab_scripts"] = [f"_static/{LIVE}/{script}" for script in lab_scripts]
    context["is_wide"] = doctree.get("fnn_wide")
    if doctree.get("fnn_has_cells"):
        app.add_js_file(f"{LIVE}/{assets.cells}", loading_method="defer", priority=100)
    if 'class="fnn-my-work"' in context["body"]:
        app.add_js_file(f"{LIVE}/{assets.my_work}", loading_method="defer", priority=100)


def _write_index_redirect(app: Sphinx, error: Exception | None) -> None:
    # The default redirect names no icon, so browsers request /favicon.ico and log an error.
    url = f"{app.config.root_doc}.html"
    label = localize(_("Open the book"))
    Path(app.outdir, "index.html").write_text(
        f'<!doctype html><html lang="{get_language_tag()}"><meta charset="utf-8">'
        f"<title>{app.config.html_title}</title>"
        f'<link rel="icon" href="data:,"><meta http-equiv="refresh" content="0; url={url}">'
        f'<a href="{url}">{label}</a>',
        encoding="utf-8",
    )
