"""Selects the fastest matrix product for the backward pass. The page's NumPy has no BLAS."""

from collections.abc import Callable

import numpy as np

from fnn_lib.core.validation import Array

HAS_BLAS = np.show_config("dicts")["Build Dependencies"]["blas"]["name"] != "none"
#: Without BLAS, `einsum` is up to four times as fast as `dot` from these sizes, and slower below.
MIN_EINSUM_BATCH_SIZE, MIN_EINSUM_COLUMNS = 20, 32


def select_matmul(batch_size: int) -> Callable[..., Array]:
    """Return a function ``matmul(A, B, out=None)`` that computes ``A @ B``."""
    if HAS_BLAS or batch_size < MIN_EINSUM_BATCH_SIZE:
        return np.ndarray.dot
    return _multiply_by_shape


def _multiply_by_shape(A: Array, B: Array, out: Array | None = None) -> Array:
    is_wide = B.shape[1] >= MIN_EINSUM_COLUMNS
    product: Array = np.einsum("ij,jk->ik", A, B, out=out) if is_wide else A.dot(B, out)
    return product
