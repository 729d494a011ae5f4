"""The playground's state and layout."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

import fnn_lib as fnn
from fnn_lib.core import validation
from fnn_lib.core.custom_backward import Backward
from fnn_lib.labs.input_features import FEATURES
from fnn_lib.labs.lab import TrainingLab
from fnn_lib.labs.names import make_subscripted_labels
from fnn_lib.labs.playground import details, evaluation
from fnn_lib.labs.playground.activation_grid import ActivationGrid, select_sides
from fnn_lib.labs.playground.brush import Brush
from fnn_lib.labs.playground.catalog import Catalog
from fnn_lib.labs.playground.controls import Controls
from fnn_lib.labs.playground.csv_source import CsvSource
from fnn_lib.labs.playground.experiment import Checkpoint, Experiment
from fnn_lib.labs.playground.link import OMISSIONS, format_query, parse_query
from fnn_lib.labs.playground.output import render_output
from fnn_lib.labs.playground.presets import LESSONS, PRESETS
from fnn_lib.labs.playground.program import generate_training_program
from fnn_lib.labs.playground.settings import CONTROLS, SCOPES, Settings, find_unused_penalty_rate
from fnn_lib.labs.playground.share import render_share_panel
from fnn_lib.labs.playground.sources import DataSource, EmptyPlane
from fnn_lib.labs.views import (
    Button,
    Choice,
    Column,
    Diagram,
    DiagramElement,
    Select,
    Slider,
    Stroke,
    Text,
    Toggle,
    Toolbar,
    View,
    format_number,
)
from fnn_lib.labs.views.layout import Drawer
from fnn_lib.locale import _, join_messages

DETAIL_PANELS = {
    "formulas": _("Formulas"),
    "gradients": _("Gradients"),
    "errors": _("Test errors"),
    "code": _("Show code"),
    "share": _("Share"),
}
#: The key of the Preset list's entry for settings that match no preset.
CUSTOM = "custom"


class Playground(TrainingLab):
    """Build a small network, and watch it learn any of the four tasks.

    Parameters
    ----------
    preset : str
        The initial settings: ``"free"``; a lesson (``"xor"``, ``"collapse"``, ``"symmetry"``,
        ``"rate"``, ``"overfitting"``, ``"softmax"``); or, with fewer controls, ``"welcome"``,
        ``"backpropagation"`` or the name of a head.
    link : bool
        On a page of the published book, keep the settings in the page's URL.
    backward : callable, optional
        Your own backward pass, as for `train`. It is compared with finite differences for each
        new network, and if it is wrong the lab shows why and does not train.
    **settings
        Changes to the preset, such as ``dataset="spirals"``, ``hidden=[8, 8]``, ``lr=0.1`` or
        ``hide=["noise", "seed"]``. The playground's page lists them all. ``dataset`` may be your
        own `Dataset`, with two features and up to 10,000 rows. ``activation`` may be your own
        `Activation`, or a list with one for each hidden layer.
    """

    title = _("Playground")
    _grid: ActivationGrid | None
    _controls: Controls | None

    def __init__(
        self,
        preset: str = "free",
        *,
        link: bool = False,
        backward: Backward | None = None,
        **settings: Any,
    ) -> None:
        initial = validation.validate_choice(preset, "preset", PRESETS).settings
        initial = initial.apply_changes(settings)
        if message := find_unused_penalty_rate(initial, settings):
            raise ValueError(message)
        if backward is not None and not callable(backward):
            raise TypeError(
                "backward must be a function backward(net, trace, Y), got "
                f"{type(backward).__name__}. Pass the function itself, without calling it."
            )
        self._uses_url, self._backward = link, backward
        self._initial_state = preset, initial
        self._catalog = Catalog(initial)
        self._brushes: defaultdict[DataSource, Brush] = defaultdict(Brush)
        self._detail_panel = "formulas"
        self._shared_hide = initial.hide
        self._load_settings(preset, initial)
        super().__init__()

    @property
    def settings(self) -> Settings:
        """The current settings."""
        return self.run.settings

    @property
    def network(self) -> fnn.Network:
        """The network as trained so far. Its inputs are the features that :attr:`code` builds."""
        return self.run.network

    @property
    def code(self) -> str:
        """A program that trains a network with the same data, settings and seeds."""
        return generate_training_program(self.run, self.run.epoch)

    @property
    def _brush(self) -> Brush:
        return self._brushes[self.settings.dataset]

    def step(self) -> None:
        self.train_for_duration(np.inf)

    def train_for_duration(self, seconds: float) -> bool:
        self._selected_epoch: int | None = None
        return self.run.train_for_duration(seconds)

    def reset(self) -> None:
        self._restart_run(self.settings)

    def get_max_epochs_per_frame(self) -> float:
        return np.inf if self.settings.speed == "max" else int(self.settings.speed)

    def can_refine(self) -> bool:
        return self._grid is not None and self._grid.is_coarse

    def get_query(self) -> str | None:
        return self.get_embed_query() if self._uses_url else None

    def get_embed_query(self) -> str:
        return format_query(self._preset, self.settings, self._get_omissions())

    def load_query(self, query: str) -> None:
        query = query.removeprefix("?")
        if not self._uses_url or query == self.get_query():
            return
        link = parse_query(query)
        self._load_settings(*((link.preset, link.settings) if query else self._initial_state))
        self._shared_hide = self.settings.hide
        heading = [_("Parts of this link could not be used.")] if link.errors else []
        self._input_note = join_messages(
            " ", [*(OMISSIONS[n] for n in link.omitted), *heading, *link.errors]
        )

    def render(self) -> View:
        run, checkpoints = self.run, self.run.get_checkpoints()
        shown, net = checkpoints[-1], run.network
        if self._selected_epoch is not None:
            shown = next(item for item in checkpoints if item.epoch == self._selected_epoch)
            net = run.restore_network(shown)
        if self._controls is None:
            self._controls = Controls(
                run, self._catalog, self._selected_source, self._change_settings, self._open_file
            )
        sides = select_sides(net, draft_quality=self.draft_quality, is_training=self.running)
        if not (self._grid and self._grid.is_valid_for(net, sides)):
            self._grid = ActivationGrid(net, run.task, sides)
        controls, grid = self._controls, self._grid
        return Column(
            *self._render_header(controls, shown.epoch),
            controls.groups,
            Column(
                self._render_network_panel(controls, net, grid),
                self._render_curves_panel(controls, checkpoints, shown),
                name="column-group",
            ),
            Column(
                self._render_output_panel(controls, grid),
                evaluation.render_scores(run, net, shown),
                name="column-group",
            ),
            None if "details" in self.settings.hide else self._render_details_panel(net, shown),
            name="playground fnn-with-sidebar" if controls.has_sidebar else "playground",
        )

    def _render_header(self, controls: Controls, epoch: int) -> list[View | None]:
        run, preset = self.run, PRESETS[self._preset]
        titles = {name: PRESETS[name].title for name in [*LESSONS, self._preset]}
        selected, caption = self._preset, preset.caption
        if self._preset != "free" and not preset.matches_settings(run.settings):
            selected, titles[CUSTOM] = CUSTOM, _("Custom")
        if caption and (selected == CUSTOM or run.interventions or run.task.added_count):
            caption = _("You have changed the experiment “{title}”.", title=preset.title)
        menu = Select(CONTROLS["preset"], selected, titles, self._select_preset)
        dropped_count, peak = run.task.data.dropped_row_count, run.unstable_peak
        instability = peak and (
            join_messages(
                " ",
                [
                    _(
                        "The loss rose to {training_loss} in epoch {epoch}, which is a sign of "
                        "unstable training.",
                        training_loss=format_number(peak.training_loss, 1),
                        epoch=peak.epoch,
                    ),
                    run.suggest_fix(),
                ],
            )
        )
        notes = [
            caption,
            dropped_count
            and _(
                "Rows left out because a value is missing: {dropped_count:,}.",
                dropped_count=dropped_count,
            ),
        ]
        warnings = [self._input_note, run.backward_error, None if self.error else instability]
        views = [Text(text, variant="note", plain=True) if text else None for text in notes] + [
            Column(Text(text, variant="note", plain=True), name="warning") if text else None
            for text in warnings
        ]
        extra = controls.speed, controls.filter_view("preset", menu)
        return [
            self.render_training_controls(epoch, *extra, ready=run.can_train),
            Column(*views, name="notes") if any(views) else None,
        ]

    def _render_network_panel(
        self, controls: Controls, net: fnn.Network, grid: ActivationGrid
    ) -> View:
        selected = self._selected_element
        diagram = Diagram(
            net,
            inputs=[FEATURES[name].label for name in self.settings.features],
            outputs=make_subscripted_labels("a", net.sizes[-1]),
            thumbnails=grid.compute_thumbnails(),
            highlighted=[selected] if selected else [],
            height=220,
            on_select=None if "edit" in self.settings.hide else self._select_element,
            on_hover=self.setter("_hovered_element"),
        )
        editor = selected and details.render_parameter_editor(
            net, selected, self._set_parameter, lambda: setattr(self, "_selected_element", None)
        )
        views = controls.layers, controls.activations, controls.features, diagram, editor
        return Column(*views, name="network")

    def _render_output_panel(self, controls: Controls, grid: ActivationGrid) -> View:
        hovered, task = self._hovered_element, self.run.task
        neuron = hovered if hovered and hovered.source is None else None
        toggle = Toggle(CONTROLS["add_points"], self._is_adding, self.setter("_is_adding"))
        undo = Button(_("Undo"), self._undo_stroke, disabled=not self._brush.strokes)
        return Column(
            render_output(self.run, grid, neuron, self._add_stroke if self._is_adding else None),
            Toolbar(
                *controls.display, controls.filter_view("add_points", toggle), name="checkboxes"
            ),
            Toolbar(
                *(self._brush.render_controls(task) if self._is_adding else []),
                undo,
                Button(_("Remove all"), self._remove_points, disabled=not self._brush.strokes),
                name="brush",
            )
            if self._is_adding or self._brush.strokes
            else None,
            name="output",
        )

    def _render_curves_panel(
        self, controls: Controls, checkpoints: list[Checkpoint], shown: Checkpoint
    ) -> View:
        epochs = [checkpoint.epoch for checkpoint in checkpoints]
        slider = Slider(
            CONTROLS["timeline"],
            shown.epoch,
            epochs,
            self._select_epoch,
            text=_("epoch {epoch} of {last_epoch}", epoch=shown.epoch, last_epoch=epochs[-1]),
            disabled=not epochs[-1],
        )
        timeline = controls.filter_view("timeline", slider)
        curves = evaluation.render_loss_curves(
            checkpoints,
            shown,
            self._previous_curves,
            log=self.settings.log_loss,
            on_select_epoch=self._select_epoch if timeline else None,
        )
        return Column(curves, Toolbar(timeline, controls.log_loss), name="curves")

    def _render_details_panel(self, net: fnn.Network, shown: Checkpoint) -> View:
        run = self.run
        match self._detail_panel:
            case "formulas":
                panel = details.render_formulas(run, net)
            case "gradients":
                panel = details.render_gradients(run, net)
            case "errors":
                panel = evaluation.render_test_errors(run, net)
            case "code":
                panel = details.render_code(run, net, shown.epoch, self.download)
            case _:
                panel = render_share_panel(
                    self._preset,
                    run.settings,
                    self._get_omissions(),
                    self._shared_hide,
                    self.setter("_shared_hide"),
                    has_url=self._uses_url,
                )
        on_select = self.setter("_detail_panel")
        tabs = Choice(CONTROLS["details"], self._detail_panel, DETAIL_PANELS, on_select)
        return Drawer(CONTROLS["details"], Column(tabs, panel, name="details"))

    def _get_omissions(self) -> list[str]:
        is_used = {"points": self.run.task.added_count, "backward": self._backward}
        return [name for name in is_used if is_used[name]]

    def _start_run(self, settings: Settings) -> None:
        brush = self._brushes[settings.dataset]
        self.run, self.running = Experiment(settings, brush.points, self._backward), False
        brush.limit_outputs(self.run.task)
        self._selected_source, self._input_note = settings.dataset, ""
        self._selected_epoch = None
        self._selected_element: DiagramElement | None = None
        self._hovered_element: DiagramElement | None = None
        self._grid = self._controls = None

    def _load_settings(self, preset: str, settings: Settings) -> None:
        """Start a run on another task, whose losses cannot be compared with the previous run's."""
        self._start_run(settings)
        self._preset, self._is_adding = preset, isinstance(settings.dataset, EmptyPlane)
        self._previous_curves: np.ndarray | None = None

    def _restart_run(self, settings: Settings) -> None:
        if self.run.epoch:
            self._previous_curves = evaluation.get_loss_curves(self.run.get_checkpoints())
        self._start_run(settings)

    def _change_settings(self, **changes: Any) -> None:
        settings = self.settings.apply_changes(changes)
        self._controls = None
        if "dataset" in changes:
            self._select_source(settings)
        elif changes.keys() & {"classes", "label_output"}:
            self._start_run(settings)
            self._previous_curves = None
        elif any(SCOPES[name] in ("data", "network") for name in changes):
            self._restart_run(settings)
        else:
            self._selected_source, self._input_note = settings.dataset, ""
            self.run.update_settings(settings)

    def _select_source(self, settings: Settings) -> None:
        """Switch data. A file's columns may be unusable, and then the current run is kept."""
        self._catalog.add_source(settings.dataset)
        try:
            self._load_settings(self._preset, settings)
        except ValueError as error:
            self._selected_source = settings.dataset
            self._input_note = join_messages(
                " ",
                [
                    _("These columns cannot be used, so the plots still show the previous data."),
                    str(error),
                ],
            )

    def _open_file(self, name: str, content: bytes) -> None:
        try:
            source = CsvSource.open_file(name, content)
        except ValueError as error:
            self._input_note = str(error)
        else:
            self._change_settings(dataset=source)

    def _select_preset(self, preset: str) -> None:
        if preset != CUSTOM:
            self._load_settings(preset, replace(PRESETS[preset].settings, hide=self.settings.hide))

    def _select_epoch(self, epoch: float) -> None:
        epochs = [checkpoint.epoch for checkpoint in self.run.get_checkpoints()]
        nearest = min(epochs, key=lambda other: abs(other - epoch))
        self.running = False
        self._selected_epoch = nearest if nearest < self.run.epoch else None

    def _select_element(self, element: DiagramElement) -> None:
        # The editor changes the current network, so the diagram must show that one.
        self.running, self._selected_epoch = False, None
        is_new = element.layer > 1 and element != self._selected_element
        self._selected_element = element if is_new else None

    def _set_parameter(self, layer: int, neuron: int, source: int | None, value: float) -> None:
        self._selected_epoch = None
        self.run.set_parameter(layer, neuron, source, value)

    def _add_stroke(self, stroke: Stroke) -> None:
        self._selected_epoch = None
        self.run.add_points(self._brush.add_stroke(stroke))

    def _undo_stroke(self) -> None:
        self._brush.strokes.pop()
        self.reset()

    def _remove_points(self) -> None:
        self._brush.strokes.clear()
        self.reset()
