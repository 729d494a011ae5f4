"""Reads gettext catalogs from their PO source, so that no compiled copy can be out of date.

Babel's reader is too large for the page. The tests compare this one with it.
"""

import gettext
import json
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

#: The catalog of plain strings: the labels in the chapters' cells and the names in the data sets.
LABELS = "labels"

_NUMBER = re.compile(r"[-+−\d.,e%]+")
_FIELD = re.compile(r'^(msg\S+) ((?:".*"\n)+)', re.MULTILINE)


class Catalog(NamedTuple):
    """The plural forms of each translation, by context and message ID."""

    translations: dict[tuple[str | None, str], list[str]]
    select_plural_form: Callable[[int], int]


def parse_catalog(source: str) -> Catalog:
    """Return the translations in the PO file ``source``, except empty and fuzzy ones."""
    translations = {}
    for entry in source.split("\n\n"):
        fields = {key: _parse_string(text) for key, text in _FIELD.findall(f"{entry}\n")}
        forms = [text for key, text in fields.items() if key.startswith("msgstr")]
        if forms and all(forms) and not re.search(r"^#,.*\bfuzzy\b", entry, re.MULTILINE):
            translations[fields.get("msgctxt"), fields["msgid"]] = forms
    (header,) = translations.pop((None, ""))
    (plural_expression,) = re.findall(r"\bplural=([^;\n]+)", header)
    return Catalog(translations, gettext.c2py(plural_expression))


def _parse_string(lines: str) -> str:
    """Join a field's quoted lines. Their escape sequences are JSON's."""
    return str(json.loads(lines.replace('"\n"', ""), strict=False))


@cache
def load_catalog(language: str, area: str) -> Catalog:
    """Return the catalog ``fnn_lib/locale/<language>/<area>.po``."""
    path = files(f"{__package__}.{language}") / f"{area}.po"
    return parse_catalog(path.read_text(encoding="utf-8"))


@cache
def load_messages(language: str) -> Catalog:
    """Return the union of the catalogs of marked messages."""
    names = sorted(path.name for path in files(f"{__package__}.{language}").iterdir())
    areas = [name.removesuffix(".po") for name in names if name.endswith(".po")]
    catalogs = [load_catalog(language, area) for area in areas if area != LABELS]
    translations = {
        key: forms for catalog in catalogs for key, forms in catalog.translations.items()
    }
    return Catalog(translations, catalogs[0].select_plural_form)


@cache
def _compile_label_patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """Return a pattern and a translation for each label that is an f-string, longest first."""
    patterns = []
    translations = load_catalog(language, LABELS).translations
    for (context, label), (translation,) in sorted(
        translations.items(), key=lambda item: -len(item[0][1])
    ):
        if context == "f-string":
            literals = [part.format() for part in re.split(r"(?<!\{)\{\w+\}", label)]
            patterns.append((re.compile("(.+?)".join(map(re.escape, literals))), translation))
    return patterns


def translate_label(label: str, language: str) -> str:
    """Return the translation of a plain string, or ``label`` if it is not one of the book's."""
    if forms := load_catalog(language, LABELS).translations.get((None, label)):
        return forms[0]
    for pattern, translation in _compile_label_patterns(language):
        if match := pattern.fullmatch(label):
            values = {part: translate_label(part, language) for part in match.groups()}
            # Each value must be a number or a label: "width of a petal" is not "width {0}".
            if all(value != part or _NUMBER.fullmatch(part) for part, value in values.items()):
                return translation.format(*map(values.get, match.groups()))
    return label
