"""A step: an equation, its matrices, and the explanation of each entry."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from fnn_lib.core.validation import Array
from fnn_lib.labs.views import DiagramElement, format_number
from fnn_lib.locale import _

#: The decimals displayed for a computed number.
DIGITS = 3

#: The series colors of a step's operands, in order. The first two series mean a weight's sign.
COLORS = (2, 3, 4)

#: What the rows or the columns of a result stand for. A source is a neuron of the previous layer.
Axis = Literal["sample", "neuron", "source"] | None

#: Given an entry of the result, the index of the entries of an operand that it depends on.
Indexer = Callable[[int, int], Any]


def index_entry(row: int, column: int) -> Any:
    return np.s_[row, column]


def index_row(row: int, column: int) -> Any:
    return np.s_[row, :]


def index_column(row: int, column: int) -> Any:
    return np.s_[:, column]


class Operand(NamedTuple):
    """A matrix on the right-hand side, and the text ``prefix`` that precedes it."""

    prefix: str
    name: str
    values: Array
    indexer: Indexer
    digits: int = DIGITS
    formatter: Callable[[float, int], str] = format_number

    def get_mask(self, row: int, column: int) -> Array:
        """Return the mask of the entries that the result's entry (row, column) depends on."""
        mask = np.zeros(self.values.shape, bool)
        mask[self.indexer(row, column)] = True
        return mask

    def format_entries(self, row: int, column: int) -> list[str]:
        """Format the entries that `get_mask` selects."""
        return [
            format_number(value, self.digits) for value in self.values[self.get_mask(row, column)]
        ]


class Perturbation(NamedTuple):
    """The weight or bias at ``element``, to be perturbed for one sample or for the whole batch."""

    symbol: str
    element: DiagramElement
    sample: int | None = None


class Explanation(NamedTuple):
    """One entry: its symbol, its arithmetic, its description and its elements in the diagram."""

    symbol: str
    arithmetic: str
    description: str
    elements: list[DiagramElement]
    perturbation: Perturbation | None = None


@dataclass(frozen=True)
class Step:
    """One equation, ``name = formula``. ``explain(row, column)`` explains an entry of ``result``.

    ``edges`` is the layer whose incoming weights the equation concerns, if any.
    """

    title: str
    name: str
    formula: str
    shapes: str
    result: Array
    operands: list[Operand]
    explain: Callable[[int, int], Explanation]
    layer: int
    edges: int | None = None
    axes: tuple[Axis, Axis] = ("sample", "neuron")
    suffix: str = ""
    digits: int = DIGITS
    formatter: Callable[[float, int], str] = format_number


def count_decimals(values: Array, minimum: int = 1) -> int:
    """Return the minimum precision, from ``minimum`` to `DIGITS`, that shows ``values`` exactly."""
    return next((n for n in range(minimum, DIGITS) if (values.round(n) == values).all()), DIGITS)


def create_activation_operand(prefix: str, l: int, A: Array, indexer: Indexer) -> Operand:
    """Return Aˡ as an operand. In layer 1 it is X."""
    return (
        Operand(prefix, "X", A, indexer, count_decimals(A))
        if l == 1
        else Operand(prefix, f"A^{l}", A, indexer)
    )


def colorize(index: int, math: str) -> str:
    """Give ``math`` the color of the operand at ``index``."""
    return f"\\{COLORS[index]}{{{math}}}"


def format_factor(index: int, text: str) -> str:
    """Colorize a number, in parentheses if it is negative."""
    return colorize(index, f"({text})" if text.startswith("−") else text)


def format_sum(terms: Iterable[str]) -> str:
    return " + ".join(terms)


def format_dot_product(left: Operand, right: Operand, row: int, column: int) -> str:
    """Format one entry of the matrix product of a step's first two operands."""
    pairs = zip(left.format_entries(row, column), right.format_entries(row, column), strict=True)
    return format_sum(f"{format_factor(0, a)}\u00a0×\u00a0{format_factor(1, b)}" for a, b in pairs)


def describe_product_shapes(left: Operand, right: Operand) -> str:
    """Return a sentence that gives the shapes in a matrix product."""
    (rows, inner), columns = left.values.shape, right.values.shape[1]
    return _(
        "({rows}, {inner}) times ({inner}, {columns}) gives ({rows}, {columns}).",
        rows=rows,
        inner=inner,
        columns=columns,
    )


def format_significant(value: float) -> str:
    """Format three significant digits, so that a small number is never displayed as 0."""
    digits, _, exponent = f"{value:#.3g}".partition("e")
    return (f"{digits}×10^{{{int(exponent)}}}" if exponent else digits).replace("-", "−")
