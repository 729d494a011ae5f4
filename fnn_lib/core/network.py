"""The network: the forward and backward passes, in the letters of the formula sheet."""

import copy
import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from fnn_lib.core import storage, validation
from fnn_lib.core.activations import ACTIVATIONS, Activation
from fnn_lib.core.heads import HEADS, Head, check_outputs, compute_score, get_ones_column
from fnn_lib.core.matmul import select_matmul
from fnn_lib.core.parameters import (
    Buffer,
    Layers,
    copy_values,
    count_parameters,
    validate_layer_sizes,
)
from fnn_lib.core.validation import Array, Data
from fnn_lib.locale import _

# The number of activations that prediction holds at a time, sized for the CPU cache.
ACTIVATIONS_PER_BLOCK = 2**16


@dataclass(slots=True, repr=False, eq=False)
class Trace:
    """Everything that a forward pass computed.

    Attributes
    ----------
    Z : dict
        The weighted inputs ``Z[l]``, shape (m, dˡ), for l = 2…L.
    A : dict
        The activations ``A[l]``, shape (m, dˡ), for l = 1…L. ``A[1]`` is X.
    masks : dict
        With dropout, the mask ``masks[l]`` by which each hidden ``A[l]`` has been multiplied.
    """

    Z: dict[int, Array]
    A: dict[int, Array]
    masks: dict[int, Array] = field(default_factory=dict)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of neurons in each layer."""
        return tuple(A.shape[1] for A in self.A.values())

    def __repr__(self) -> str:
        return f"Trace(m={len(self.A[1])}, sizes={list(self.sizes)})"


class Gradients:
    """Everything that a backward pass computed, for l = 2…L.

    Attributes
    ----------
    Delta : dict
        The errors ``Delta[l]`` = m·∂C/∂Zˡ, shape (m, dˡ).
    dW : dict
        ∂C/∂Wˡ, in the shape of ``W[l]``.
    db : dict
        ∂C/∂bˡ, in the shape of ``b[l]``.
    flat : ndarray
        The same numbers as ``dW`` and ``db``, in the order of `Network.parameters`.
    """

    def __init__(self, net: "Network") -> None:
        self.Delta: dict[int, Array] = {}
        self._buffer = Buffer(net.sizes, np.zeros_like(net.parameters), is_gradient=True)

    @property
    def dW(self) -> Layers:
        return self._buffer.W

    @property
    def db(self) -> Layers:
        return self._buffer.b

    @property
    def flat(self) -> Array:
        return self._buffer.flat

    def __repr__(self) -> str:
        return f"Gradients(sizes={list(self._buffer.sizes)})"


class Network:
    """A feedforward network. Samples are rows, and layer 1 is the input.

    Parameters
    ----------
    sizes : list of int
        The neurons in each layer, input first: ``[2, 3, 1]``. At most 10 million parameters.
    head : {"binary", "multiclass", "multilabel", "regression"} or Head
        The output activation, with its cost and decision rule.
    activation : str or Activation, or a list of them
        σ for every hidden layer, or one for each. The names are "sigmoid", "tanh", "relu",
        "leaky_relu", "identity", "gelu" and "softplus".
    seed : int, optional
        Seeds the initialization.
    dtype : {"float64", "float32"}
        The precision of all the arithmetic.
    init : {"scaled", "xavier", "he", "small", "zero"}
        The weights are drawn from a normal distribution with mean 0, and the biases are 0. The
        variance is 1/dˡ⁻¹ for "scaled", doubled in a layer of rectifiers; 2/(dˡ⁻¹ + dˡ) for
        "xavier"; 2/dˡ⁻¹ for "he"; 0.01² for "small"; and 0 for "zero".
    """

    def __init__(
        self,
        sizes: Iterable[int],
        head: str | Head,
        activation: str | Activation | Sequence[str | Activation] = "tanh",
        seed: int | None = None,
        dtype: DTypeLike = "float64",
        init: str = "scaled",
    ) -> None:
        sizes = validate_layer_sizes(sizes)
        if not isinstance(head, Head):
            head = validation.validate_choice(head, "head", HEADS)
        check_outputs(head, sizes[-1])
        self._head, self._activation = head, _validate_activation(activation, len(sizes) - 2)
        self._activations = {
            l: self._activation[l - 2] if isinstance(self._activation, tuple) else self._activation
            for l in range(2, len(sizes))
        }
        self._buffer = Buffer(sizes, np.zeros(count_parameters(sizes), _validate_dtype(dtype)))
        self._check_functions()
        self._initialize_weights(init, validation.create_generator(seed))

    def forward(
        self, X: Data, *, check: bool = True, masks: dict[int, Array] | None = None
    ) -> Trace:
        """Run the forward pass on X, shape (m, n), and return every Z and A.

        Training passes ``check=False``, having validated its data once, and any dropout ``masks``.
        """
        W, b, L = self.W, self.b, self.L
        sigma, phi = self.activations, self.head.output
        Z, A, masks = {}, {}, masks or {}

        A[1] = self._validate_batch(X, masks) if check else X  # (m, n)
        for l in range(2, L + 1):
            Z[l] = A[l - 1] @ W[l].T + b[l].T  # (m, d[l])
            A[l] = sigma[l].apply(Z[l]) if l < L else phi(Z[l])  # (m, d[l])
            if l in masks:  # dropout, in training only
                A[l] = A[l] * masks[l]
        return Trace(Z, A, masks)

    def backward(
        self, trace: Trace, y: Data, *, check: bool = True, out: Gradients | None = None
    ) -> Gradients:
        """Run the backward pass and return every Δ and gradient. The network does not change.

        Training passes ``check=False``, and reuses one set of gradients as ``out``.
        """
        Y = self._validate_trace_targets(trace, y) if check else y  # (m, k)
        W, L, Z, A, masks, m = self.W, self.L, trace.Z, trace.A, trace.masks, len(Y)
        sigma, ones, matmul = self.activations, get_ones_column(m, self.dtype), select_matmul(m)
        grads = out or Gradients(self)
        Delta, dW, db, gradient = grads.Delta, grads.dW, grads.db, grads.flat

        Delta[L] = self.head.error(Z[L], A[L], Y)  # A[L] - Y for all four heads
        for l in range(L - 1, 1, -1):
            if l not in masks:
                Delta[l] = matmul(Delta[l + 1], W[l + 1]) * sigma[l].prime(Z[l], A[l])
            else:  # dropout: A[l] is masked, so σ′ must come from Z[l]
                Delta[l] = matmul(Delta[l + 1], W[l + 1]) * sigma[l].prime(Z[l]) * masks[l]
        for l in range(2, L + 1):
            matmul(Delta[l].T, A[l - 1], out=dW[l])  # dW[l]: (d[l], d[l - 1])
            matmul(Delta[l].T, ones, out=db[l])  # db[l]: (d[l], 1)
        gradient *= 1 / m  # every dW and db at once: they are views of this array
        return grads

    def logits(self, X: Data, *, check: bool = True) -> Array:
        """Return Zᴸ, shape (m, k). The rows are processed in blocks, to bound memory."""
        X, forward = self.as_inputs(X) if check else X, bind_keywords(self.forward, check=False)
        block_size = max(ACTIVATIONS_PER_BLOCK // sum(self.sizes[1:]), 128)
        blocks = (X[start : start + block_size] for start in range(0, len(X), block_size))
        return np.concatenate([forward(block).Z[self.L] for block in blocks])

    def output(self, X: Data) -> Array:
        """Return Aᴸ = φ(Zᴸ), always of shape (m, k)."""
        return self.head.output(self.logits(X))

    def predict(self, X: Data) -> Array:
        """Return the decision ρ(Aᴸ): shape (m,) if it is one number a sample, otherwise (m, k)."""
        decisions = np.asarray(self.head.decide(self.output(X)))
        return decisions[:, 0] if decisions.shape[1:] == (1,) else decisions

    def loss(self, X: Data, y: Data) -> float:
        """Return the cost C in nats, computed from the logits, without regularization."""
        Z = self.logits(X)
        return float(self.head.cost(Z, self.as_targets(y, len(Z))))

    def score(self, X: Data, y: Data) -> float:
        """Return the accuracy; micro-F1 for the multilabel head; mean R² for regression."""
        Z = self.logits(X)
        return compute_score(self.head, Z, self.as_targets(y, len(Z)))

    def copy(self, dtype: DTypeLike | None = None) -> Self:
        """Return an independent network with the same weights, converted to any given dtype."""
        duplicate = copy.deepcopy(self)
        if dtype is not None:
            duplicate._buffer = Buffer(self.sizes, self.parameters.astype(_validate_dtype(dtype)))
        return duplicate

    def save(self, file: storage.File) -> None:
        """Write the network to a path or a binary file, as an .npz that `load` reads back."""
        storage.write_record(file, self.to_record())

    def to_record(self) -> storage.Record:
        return storage.create_network_record(
            self.sizes, self.head, self._activation, self.parameters
        )

    def to_torch(self) -> Any:
        """Return a ``torch.nn.Sequential`` that computes the logits, in the network's dtype."""
        from fnn_lib.core.torch_export import convert_to_torch

        return convert_to_torch(self)

    def as_inputs(self, X: Data) -> Array:
        """Check ``X`` and return it as the (m, n) matrix of the formulas."""
        return validation.validate_inputs(X, self.sizes[0], self.dtype)

    def as_targets(self, y: Data, m: int) -> Array:
        """Check the labels of ``m`` samples and return them as the (m, k) matrix Y."""
        labels = validation.to_finite_array(y, "y", self.dtype)
        if labels.ndim not in (1, 2) or len(labels) != m:
            transposed = labels.ndim == 2 and labels.shape[1] == m
            fix = "It looks transposed: pass y.T." if transposed else "Take the same rows of both."
            raise ValueError(
                f"y must have one label or row for each row of X, so shape ({m},) or "
                f"({m}, {self.sizes[-1]}), got {labels.shape}. {fix}"
            )
        return self.head.encode(labels, self.sizes[-1])

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of neurons in each layer, input first."""
        return self._buffer.sizes

    @property
    def L(self) -> int:
        """The number of layers, counting the input."""
        return len(self._buffer.sizes)

    @property
    def head(self) -> Head:
        """The output activation, cost and decision rule."""
        return self._head

    @property
    def activation(self) -> Activation:
        """The σ that all hidden layers share. If they differ, use `activations`."""
        if isinstance(self._activation, tuple):
            raise ValueError(
                "net.activation needs one activation for all hidden layers, got "
                f"{[sigma.name for sigma in self._activation]}. Use net.activations[l]."
            )
        return self._activation

    @property
    def activations(self) -> Mapping[int, Activation]:
        """Each hidden layer's σ: ``activations[l]``, for l = 2…L−1."""
        return self._activations

    @property
    def dtype(self) -> np.dtype[Any]:
        """The precision of the parameters and of all arithmetic."""
        return self._buffer.flat.dtype

    @property
    def W(self) -> Layers:
        """The weights ``W[l]``, shape (dˡ, dˡ⁻¹), for l = 2…L. Assign to one or edit it."""
        return self._buffer.W

    @property
    def b(self) -> Layers:
        """The biases ``b[l]``, shape (dˡ, 1), for l = 2…L. Assign to one or edit it."""
        return self._buffer.b

    @property
    def weights(self) -> Array:
        """Every weight and no bias, as the first part of `parameters`."""
        return self._buffer.weights

    @property
    def parameters(self) -> Array:
        """Every weight and then every bias, in one flat array of which W and b are views."""
        return self._buffer.flat

    @parameters.setter
    def parameters(self, values: Data) -> None:
        new = validation.to_finite_array(values, "parameters", self.dtype)
        copy_values(self._buffer.flat, new, "parameters")

    def __repr__(self) -> str:
        precision = "" if self.dtype == np.float64 else f", dtype={self.dtype.name!r}"
        sigma = self._activation
        names = [each.name for each in sigma] if isinstance(sigma, tuple) else sigma.name
        return (
            f"Network({list(self.sizes)}, head={self.head.name!r}, activation={names!r}{precision})"
        )

    def _initialize_weights(self, init: str, rng: np.random.Generator) -> None:
        for l, W in self.W.items():
            fan_out, fan_in = W.shape
            gain = self.activations[l].gain if l < self.L else 1.0
            stds = {
                "scaled": (gain / fan_in) ** 0.5,
                "xavier": (2 / (fan_in + fan_out)) ** 0.5,
                "he": (2 / fan_in) ** 0.5,
                "small": 0.01,
                "zero": 0.0,
            }
            W[...] = rng.normal(0.0, validation.validate_choice(init, "init", stds), W.shape)

    @np.errstate(all="ignore")  # only the shapes matter
    def _check_functions(self) -> None:
        """Call the head and each activation once, so that no wrong shape can broadcast later."""
        k, head = self.sizes[-1], self.head
        Z = np.full((3 if k == 2 else 2, k), 1 / k, self.dtype)
        for sigma in (
            self._activation if isinstance(self._activation, tuple) else [self._activation]
        ):
            validation.validate_result_shape(sigma.function(Z), Z.shape, "An activation's function")
            validation.validate_result_shape(
                sigma.derivative(Z), Z.shape, "An activation's derivative"
            )
        A = head.output(Z)
        validation.validate_result_shape(A, Z.shape, "A head's output")
        validation.validate_result_shape(head.delta(Z, A, Z), Z.shape, "A head's delta")
        cost: object = head.cost(Z, Z)
        if not isinstance(cost, Real):
            raise ValueError(
                f"A head's cost must return one number, got {cost!r}. "
                "Sum over the outputs and average over the samples."
            )

    def _validate_batch(self, X: Data, masks: dict[int, Array]) -> Array:
        matrix = self.as_inputs(X)
        for l, mask in masks.items():
            if l not in self.activations or np.shape(mask) != (len(matrix), self.sizes[l - 1]):
                raise ValueError(
                    f"masks must map hidden layers ({list(self.activations)}) to arrays with the "
                    f"shape of A[l], got shape {np.shape(mask)} for layer {l!r}."
                )
        return matrix

    def _validate_trace_targets(self, trace: object, y: Data) -> Array:
        if not isinstance(trace, Trace):
            raise TypeError(
                f"backward needs the trace of a forward pass, got {type(trace).__name__}. "
                "Call net.backward(net.forward(X), y)."
            )
        if (trace.sizes, trace.A[1].dtype) != (self.sizes, self.dtype):
            raise ValueError(
                f"backward needs a trace with sizes {list(self.sizes)} in {self.dtype}, got "
                f"{list(trace.sizes)} in {trace.A[1].dtype}. "
                "Use the same network for forward and backward."
            )
        return self.as_targets(y, len(trace.A[1]))


def _validate_dtype(dtype: DTypeLike) -> DTypeLike:
    name = dtype if isinstance(dtype, str) else np.dtype(dtype).name
    return validation.validate_choice(name, "dtype", {"float64": np.float64, "float32": np.float32})


def _validate_activation(value: object, layer_count: int) -> Activation | tuple[Activation, ...]:
    """Return the activation that all hidden layers share, or else one for each."""
    if isinstance(value, Activation):
        return value
    if not isinstance(value, list | tuple):
        return validation.validate_choice(value, "activation", ACTIVATIONS)
    if len(value) != layer_count:
        raise ValueError(
            f"activation must list one activation for each hidden layer, so {layer_count}, got "
            f"{len(value)}. The head supplies the output activation."
        )
    activations = tuple(
        each
        if isinstance(each, Activation)
        else validation.validate_choice(each, "activation", ACTIVATIONS)
        for each in value or ["tanh"]
    )
    return activations[0] if all(each == activations[0] for each in activations) else activations


def bind_keywords[T](method: Callable[..., T], **keywords: object) -> partial[T]:
    """Bind those ``keywords`` that ``method`` accepts. An override may omit the optional ones."""
    names = _get_keyword_names(getattr(method, "__func__", method))
    return partial(method, **{k: v for k, v in keywords.items() if names is None or k in names})


@lru_cache(maxsize=16)
def _get_keyword_names(function: Callable[..., object]) -> frozenset[str] | None:
    """Return the parameter names of ``function``, or None if it accepts any keyword."""
    parameters = inspect.signature(function).parameters
    accepts_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return None if accepts_any else frozenset(parameters)


def to_gradients(result: Any, out: Gradients) -> Gradients:
    """Copy what a backward pass returned, `Gradients` or a pair ``(dW, db)``, into ``out``."""
    if isinstance(result, Gradients):
        result = result.dW, result.db
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise TypeError(
            _(
                "backward must return the pair (dW, db), got {actual}. End it with: return dW, db",
                actual=reprlib.repr(result),
            )
        )
    for returned, views in zip(result, (out.dW, out.db), strict=True):
        for l in reversed(views):
            try:
                gradient = returned[l]
            except (LookupError, TypeError):
                raise ValueError(
                    _(
                        "backward must return {symbol}[l] for l = 2…{L}, got none for layer {l}. "
                        "Return dictionaries indexed by layer; the input is layer 1.",
                        symbol=views.symbol,
                        L=len(views) + 1,
                        l=l,
                    )
                ) from None
            try:
                views[l] = gradient
            except ValueError as error:
                message = _("backward is wrong in layer {l}: {error}", l=l, error=str(error))
                raise ValueError(message) from None
    return out


def check_network(net: object) -> None:
    """Raise TypeError unless ``net`` is a `Network`."""
    if not isinstance(net, Network):
        raise TypeError(
            f"The first argument must be a Network, got {type(net).__name__}. "
            "The order is (net, X, y); a Model keeps its own in model.network."
        )
