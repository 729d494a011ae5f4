"""The matrix product that the backward pass selects where NumPy has no BLAS."""

import numpy as np
import pytest

import fnn_lib as fnn
from fnn_lib.core import matmul


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("batch_size", [5, 40])
def test_gradients_without_blas_equal_those_with_it(monkeypatch, batch_size, dtype):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(batch_size, 48)), rng.integers(3, size=batch_size)
    net = fnn.Network([48, 40, 6, 3], "multiclass", seed=0, dtype=dtype)
    monkeypatch.setattr(matmul, "HAS_BLAS", True)
    expected = net.backward(net.forward(X), y).flat

    monkeypatch.setattr(matmul, "HAS_BLAS", False)
    assert (matmul.select_matmul(batch_size) is np.ndarray.dot) == (batch_size == 5)
    actual = net.backward(net.forward(X), y).flat
    np.testing.assert_allclose(actual, expected, atol=10 * np.finfo(dtype).eps)
