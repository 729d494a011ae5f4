"""The API page has every public name, with the arguments that it really takes."""

import html
import re

import pytest

import fnn_lib as fnn
from fnn_lib import autodiff, estimators, exercises, labs, plots
from fnn_lib.labs import views
from tools.paths import SITE


@pytest.fixture(scope="module")
def page():
    return (SITE / "book/api.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "module", [fnn.datasets, autodiff, estimators, exercises, labs, views, plots]
)
def test_every_public_name_is_documented(page, module):
    assert [name for name in module.__all__ if f'id="{module.__name__}.{name}"' not in page] == []


@pytest.fixture(scope="module")
def text(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_lab_signature_has_its_own_parameters(text):
    assert "Playground(preset='free', *, link=False" in text


def test_defaults_and_choices_are_written_as_python(text):
    assert "encode=encode_regression_targets" in text and '"binary", "multiclass"' in text
    assert re.findall(r"<function|<factory|\{“", text) == []


def test_fitted_attributes_keep_their_trailing_underscore(text):
    assert "n_iter_ (int)" in text and "classes_ (ndarray)" in text
