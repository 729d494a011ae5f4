"""Publishes the service worker and its manifest, and marks each page with the ID of its build."""

import base64
import hashlib
import json
import re
from pathlib import Path

from sphinx.application import Sphinx

from fnn_lib.locale import ENGLISH, get_language
from tools.messages import URL_PREFIXES

from .assets import LIVE
from .files import compute_digest, run_esbuild, write_hashed_file

#: The scripts in tools/runtime use these names too.
MANIFEST, SERVICE_WORKER = "offline.json", "service-worker.js"
ASSET_PREFIX = f"_static/{LIVE}/"
SCRIPT_TAG = re.compile(r'<script defer data-build="\w*" src="[^"]*"></script>')
BUILD_ATTRIBUTE = re.compile(rb'(?<=<script defer data-build=")\w*')
UNUSED_THEME_FILE = re.compile(r"_static/.*(\.map|\.ttf|/fontawesome\.js)$")
FILE_NAME = re.compile(rb"[\w.-]+")


def register_handlers(app: Sphinx) -> None:
    """Register this module's handlers."""
    # After every handler that writes a file, including the one that adds the translations.
    app.connect("build-finished", _finish_site, priority=900)


def _finish_site(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        link_script(Path(app.outdir))
        if get_language() == ENGLISH:  # A translation becomes a part of the English site.
            publish_service_worker(Path(app.outdir))


def link_script(site: Path) -> None:
    """Add ``offline.js``, in the selected language, to the pages of ``site`` in that language."""
    script = write_hashed_file(site / ASSET_PREFIX, "offline.js", run_esbuild("offline.js"))
    for name in _list_files(site):
        if not name.endswith(".html") or _get_url_prefix(name):
            continue
        # A redirect, or a file that a page offers for download, uses no assets and is skipped.
        if ASSET_PREFIX.encode() in (content := (site / name).read_bytes()):
            html = SCRIPT_TAG.sub("", content.decode())
            url = f"{'../' * name.count('/')}{ASSET_PREFIX}{script}"
            end = html.rfind("</body>") if "</body>" in html else len(html)
            tag = f'<script defer data-build="" src="{url}"></script>'
            (site / name).write_text(html[:end] + tag + html[end:], encoding="utf-8")


def publish_service_worker(site: Path) -> None:
    """Write the worker and the manifest of the finished ``site``, and set its pages' build ID."""
    files = {name: (site / name).read_bytes() for name in _list_files(site)}
    pages = [n for n in files if n.endswith(".html") and BUILD_ATTRIBUTE.search(files[n])]
    files |= {name: BUILD_ATTRIBUTE.sub(b"", files[name]) for name in pages}
    build = compute_digest(*(name.encode() for name in files), *files.values())
    for name in pages:
        files[name] = BUILD_ATTRIBUTE.sub(build.encode(), files[name])
        (site / name).write_bytes(files[name])

    names_by_prefix = {prefix: _select_files(files, prefix) for prefix in URL_PREFIXES.values()}
    entries = {
        name: {
            "size": len(content),
            "integrity": f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}",
            "editions": [prefix for prefix, names in names_by_prefix.items() if name in names],
        }
        for name, content in files.items()
    }
    manifest = {"build": build, "pages": pages, "files": entries}
    (site / MANIFEST).write_text(json.dumps(manifest, separators=(",", ":")), encoding="utf-8")
    (site / SERVICE_WORKER).write_bytes(run_esbuild(SERVICE_WORKER))


def _list_files(site: Path) -> list[str]:
    # Static hosts may omit names that start with a dot.
    names = (path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    return sorted(n for n in names if n not in {MANIFEST, SERVICE_WORKER} and "/." not in f"/{n}")


def _get_url_prefix(name: str) -> str:
    return max(filter(name.startswith, URL_PREFIXES.values()), key=len)


def _select_files(files: dict[str, bytes], prefix: str) -> set[str]:
    """Return the files of the language at ``prefix``, with the shared assets that they name."""
    assets: dict[bytes, list[str]] = {}
    pending = []
    for name in files:
        if name.startswith(ASSET_PREFIX):
            # A reference to a directory selects every file in it.
            assets.setdefault(name.split("/")[2].encode(), []).append(name)
        elif _get_url_prefix(name) == prefix and not UNUSED_THEME_FILE.search(name):
            pending.append(name)
    selected = set(pending)
    while pending:
        if (name := pending.pop()).endswith((".html", ".css", ".js")):
            for reference in assets.keys() & FILE_NAME.findall(files[name]):
                selected.update(assets[reference])
                pending += assets.pop(reference)
    return selected
