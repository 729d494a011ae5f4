"""The cross-entropy of a model distribution and a true distribution, as an area."""

from collections.abc import Sequence

import numpy as np

import fnn_lib as fnn
from fnn_lib.core.validation import Data
from fnn_lib.labs import distributions
from fnn_lib.labs.distributions import BASES, GARDEN, HEDGE, format_information
from fnn_lib.labs.lab import Lab
from fnn_lib.labs.views import (
    Button,
    Column,
    Line,
    Readout,
    Row,
    Stats,
    Toolbar,
    View,
)
from fnn_lib.locale import _, join_messages


class CrossEntropy(Lab):
    """Drag a model distribution Q toward the true P, and compare H(P), H(P, Q) and KL(P ‖ Q).

    Parameters
    ----------
    p, q : array_like, shape (k,)
        The true and the model probabilities of 2 to 6 outcomes. By default, the garden and
        the hedge of chapter 12.
    names : list of str, optional
        A name for each outcome.
    """

    title = _("Cross-entropy and KL divergence")

    def __init__(
        self, p: Data = GARDEN, q: Data = HEDGE, names: Sequence[str] | None = None
    ) -> None:
        self.initial_distributions = (
            distributions.validate_distribution(p, "p"),
            distributions.validate_distribution(q, "q"),
        )
        self.reset()
        if len(self.p) != len(self.q):
            raise ValueError(
                f"p and q must list the same outcomes, got {len(self.p)} and {len(self.q)} "
                "probabilities. Pass both, with 0 for an outcome that one of them rules out."
            )
        self.names = distributions.validate_outcome_names(names, len(self.p))
        super().__init__()

    def reset(self) -> None:
        """Restore the initial distributions, in bits."""
        self.p, self.q = self.initial_distributions
        self.unit = "bits"

    def swap(self) -> None:
        """Exchange P and Q."""
        self.p, self.q = self.q, self.p

    def render(self) -> View:
        """Render the two distributions, the area and the three measures."""
        p, q, names, unit = self.p, self.q, self.names, self.unit
        set_p, set_q, base = self.setter("p"), self.setter("q"), BASES[unit]
        edges = np.cumsum([0, *p]).repeat(2)[1:-1]
        optimum = Line(
            edges, fnn.surprisal(p, base).repeat(2), dash=1, label=_("surprisal if Q = P")
        )
        measures = {
            _("Entropy $H(P)$"): fnn.entropy(p, base),
            "+ KL($P$ ‖ $Q$)": fnn.kl_divergence(p, q, base),
            "= $H(P, Q)$": fnn.cross_entropy(p, q, base),
        }
        return Column(
            Toolbar(
                Button(_("Halfway to P"), lambda: set_q((p + q) / 2)),
                Button(_("Match P"), lambda: set_q(p)),
                Button(_("Swap P and Q"), self.swap),
                Button(_("Reset"), self.reset, icon="reset"),
                distributions.render_unit_choice(unit, self.setter("unit")),
            ),
            Row(
                Column(
                    distributions.render_probability_bars(
                        _("Model distribution $Q$ (heights)"),
                        names,
                        q,
                        set_q,
                        height=150,
                        reference=p,
                    ),
                    distributions.render_probability_bars(
                        _("True distribution $P$ (widths)"), names, p, set_p, height=80
                    ),
                ),
                Column(
                    distributions.render_surprisal_area(names, p, q, unit, optimum, height=290),
                    Stats({label: format_information(value) for label, value in measures.items()}),
                ),
            ),
            Readout(self._format_readout(*measures.values()), plain=True),
        )

    def _format_readout(self, entropy: float, divergence: float, total: float) -> str:
        excluded = [self.names[j] for j in np.flatnonzero((self.p > 0) & (self.q == 0))]
        if excluded:
            return _(
                "The cross-entropy is infinite: Q is 0 where P is not ({outcomes}).",
                outcomes=join_messages(", ", excluded),
            )
        summary = _(
            "The cross-entropy is the total area, {total} {unit}.",
            total=format_information(total),
            unit=distributions.UNIT_LABELS[self.unit],
        )
        if np.allclose(self.p, self.q, rtol=1e-9, atol=0):
            return join_messages(
                " ", [summary, _("Q equals P, so this is the entropy, which is the minimum.")]
            )
        return join_messages(
            " ",
            [
                summary,
                _(
                    "It is the entropy, {entropy}, plus the KL divergence, {divergence}.",
                    entropy=format_information(entropy),
                    divergence=format_information(divergence),
                ),
            ],
        )
