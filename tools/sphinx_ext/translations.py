"""Builds each translation as a book of its own, from translated sources, and adds it to the site.

That build runs no notebook: it gets the outputs of this one. It runs in a subprocess while this
build writes its pages.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from fnn_lib.locale import _, localize, use_language
from fnn_lib.locale.display import OUTPUT_LANGUAGES_VARIABLE
from tools.messages import URL_PREFIXES
from tools.paths import ROOT
from tools.translations.passages import API_PAGE, CONTENTS_PAGE, Passage
from tools.translations.sources import Translator, insert_outputs, translate_page

from .assets import LIVE
from .localization import ANCHORS_FILE, get_anchors, translate_theme_text

BUILD_COMMAND = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
BUILD_OPTIONS = ["--quiet", "--all", "--warningiserror", "--keep-going"]
LOG_FILE = "_build/warnings.txt"
#: The start of a relative URL of a hashed asset.
ASSET_URL = re.compile(rf"""(?<=["'(])(?:\./)?((?:\.\./)*_static/{LIVE}/)""")

logger = logging.getLogger(__name__)
_processes: dict[str, subprocess.Popen[bytes]] = {}


def register_handlers(app: Sphinx) -> None:
    """Register this module's handlers."""
    app.connect("config-inited", _select_output_languages)
    app.connect("env-updated", _start_builds, priority=100)
    app.connect("build-finished", _finish_builds, priority=400)


def _select_output_languages(app: Sphinx, config: Config) -> None:
    os.environ[OUTPUT_LANGUAGES_VARIABLE] = ",".join(config.fnn_edition.translations)


def _get_source_directory(app: Sphinx, language: str) -> Path:
    return Path(app.outdir).with_name(language)


def _start_builds(app: Sphinx, env: BuildEnvironment) -> None:
    for language in app.config.fnn_edition.translations:
        directory = _get_source_directory(app, language)
        _write_sources(directory, dict(_iterate_sources(app, language)))
        (directory / LOG_FILE).parent.mkdir(exist_ok=True)
        with (directory / LOG_FILE).open("wb") as log:
            command = [*BUILD_COMMAND, str(directory), *BUILD_OPTIONS]
            _processes[language] = subprocess.Popen(
                command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=log
            )


def _write_sources(directory: Path, files: dict[str, bytes]) -> None:
    """Make ``files`` the directory's only sources. Sphinx skips those that keep their dates."""
    for path in list(directory.rglob("*")):
        name = path.relative_to(directory).as_posix()
        if path.is_file() and name not in files and not name.startswith("_build/"):
            path.unlink()
    for name, content in files.items():
        path = directory / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _iterate_sources(app: Sphinx, language: str) -> Iterator[tuple[str, bytes]]:
    edition = app.config.fnn_edition
    executed_directory = Path(app.env.mystnb_config.output_folder)  # type: ignore[attr-defined]
    # The files that pages include, show as images or offer for download. Autodoc's are modules.
    for page in edition.sources.keys() - {API_PAGE}:
        for dependency in app.env.dependencies.get(page, ()):
            path = Path(os.path.normpath(edition.root / dependency))
            if path.is_file() and path.is_relative_to(edition.root):
                yield path.relative_to(edition.root).as_posix(), path.read_bytes()
    for page, path in edition.sources.items():
        translator = Translator(edition, language, page)
        source = translate_page(edition, page, translator)
        if path.suffix == ".ipynb":
            source = insert_outputs(source, executed_directory / f"{page}.ipynb", language)
        _report_untranslated(language, page, translator)
        yield f"{page}{path.suffix}", source.encode()

    translator = Translator(edition, language, CONTENTS_PAGE)
    toc_path = edition.root / app.config.external_toc_path
    toc, config = (
        yaml.safe_load(path.read_bytes()) for path in (toc_path, toc_path.with_name("_config.yml"))
    )
    for part in toc.get("parts", []):
        if "caption" in part:
            part["caption"] = translator.translate_passage(Passage("part", part["caption"]))
    title = translator.translate_passage(Passage("title", edition.title))
    with use_language(language):
        _translate_config(config, edition.root, language, title)
    _report_untranslated(language, CONTENTS_PAGE, translator)
    yield "_toc.yml", yaml.safe_dump(toc).encode()
    yield "_config.yml", yaml.safe_dump(config).encode()
    yield ANCHORS_FILE, json.dumps({p: get_anchors(app, p) for p in edition.sources}).encode()


def _report_untranslated(language: str, page: str, translator: Translator) -> None:
    # Not a warning: an edited copy of the book must still build.
    if locations := ", ".join(passage.location for passage in translator.untranslated):
        logger.info("%s: no current %s translation, so in English: %s", page, language, locations)


def _translate_config(config: dict[str, Any], root: Path, language: str, title: str) -> None:
    config |= {"title": title, "fnn_language": language, "fnn_translations": []}
    config["logo"] = str(root / config["logo"])
    config["execute"]["execute_notebooks"] = "off"
    config["sphinx"]["local_extensions"] = {"tools.sphinx_ext": str(ROOT)}
    sphinx = config["sphinx"]["config"]
    sphinx |= {
        "language": language,
        "project": title,
        # Dashes and ellipses only: the Chinese font would draw a curly apostrophe full-width.
        "smartquotes_action": "De",
        "html_favicon": str(root / sphinx["html_favicon"]),
        "templates_path": [str(root / path) for path in sphinx["templates_path"]],
        "nb_code_prompt_show": localize(_("Show the code")),
        "nb_code_prompt_hide": localize(_("Hide the code")),
        "numfig_format": {"figure": localize(_("Figure {number}", number="%s"))},
    }
    sphinx["html_theme_options"]["logo"]["text"] = title
    sphinx["html_theme_options"]["search_bar_text"] = localize(_("Search the book"))


def _finish_builds(app: Sphinx, error: Exception | None) -> None:
    while _processes:
        language, process = _processes.popitem()
        directory = _get_source_directory(app, language)
        if process.wait() != 0:
            log = (directory / LOG_FILE).read_text(encoding="utf-8")
            logger.warning("The %s build failed:\n%s", language, log)
        if error is None and (directory / "_build/html/index.html").exists():
            with use_language(language):
                _merge_site(directory / "_build/html", Path(app.outdir), URL_PREFIXES[language])


def _merge_site(source: Path, site: Path, prefix: str) -> None:
    """Copy the site ``source`` to ``prefix`` in ``site``, whose hashed assets it then shares."""
    target, assets = site / prefix, Path("_static", LIVE)
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(LIVE))
    shutil.copytree(source / assets, site / assets, dirs_exist_ok=True)
    for path in target.rglob("*.html"):
        html = ASSET_URL.sub(r"../\1", path.read_text(encoding="utf-8"))
        path.write_text(translate_theme_text(html), encoding="utf-8")
