"""The playground through its controls, with no browser."""

import itertools
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

import fnn_lib as fnn
from fnn_lib import labs
from fnn_lib.labs import lab as lab_module
from fnn_lib.labs.input_features import FEATURES
from fnn_lib.labs.playground.lab import DETAIL_PANELS
from fnn_lib.labs.playground.settings import CONTROLS, INITS, OPTIMIZERS
from fnn_lib.labs.playground.sources import DATASETS, BuiltInData
from fnn_lib.labs.playground.task import Point
from fnn_lib.labs.timeline import Timeline
from tests.labs.playground_helpers import (
    click_plane,
    get_notes,
    open_playground,
    run_displayed_program,
    train_epochs,
)

BUILT_IN = [name for name, source in DATASETS.items() if isinstance(source, BuiltInData)]


def test_initial_state_is_paused_with_an_even_split():
    driver = open_playground()
    driver.run_frames(3)
    assert driver.get_texts("epoch") == ["Epoch 0"]
    assert "on 250 training points" in driver.readout
    assert "on 250 test points" in driver.readout
    assert driver.get_props("surface")["values"].shape == (101, 101)


def test_train_pause_step_and_reset():
    driver = open_playground()
    first = driver.lab.network.parameters.copy()
    driver.click("Train")
    driver.run_frames(3)
    driver.click("Pause")
    driver.run_frames(3)
    driver.click("Step")
    assert driver.get_texts("epoch") == ["Epoch 4"]
    driver.click("Reset")
    assert driver.get_texts("epoch") == ["Epoch 0"]
    assert np.array_equal(driver.lab.network.parameters, first)
    assert driver.get_props("line", "previous run")["x"].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("dataset", BUILT_IN)
def test_every_dataset_trains_and_renders_every_panel(dataset):
    driver = open_playground(dataset=dataset, hidden=[8], optimizer="adam", lr=0.01)
    before = float(driver.stats["Training loss"])
    train_epochs(driver, 30)
    assert float(driver.stats["Training loss"]) < 0.9 * before
    driver.set("Hard output", True)
    for detail in DETAIL_PANELS:
        driver.set("Look inside", detail)
    driver.select_element(2, 7, action="hover")
    assert driver.find("surface", "layer 2, neuron 8")


@pytest.mark.parametrize("dataset", BUILT_IN)
def test_displayed_loss_and_score_match_the_network(dataset):
    driver = open_playground(dataset=dataset)
    train_epochs(driver, 3)
    net, test = driver.lab.network, driver.lab.run.task.test
    _, loss, score = (float(text.replace("−", "-")) for text in driver.stats.values())
    assert loss == pytest.approx(net.loss(test.X, test.Y), abs=5e-4)
    assert score == pytest.approx(net.score(test.X, test.Y), abs=5e-3)


def test_surface_is_the_network_output_with_row_0_at_the_bottom():
    driver = open_playground(dataset="moons", features=["x2", "sin_x1"])
    train_epochs(driver, 5)
    field = driver.get_props("surface")["values"] / 255
    x1, x2 = -3 + 0.06 * 70, -3 + 0.06 * 20
    expected = driver.lab.network.output([[x2, np.sin(x1)]]).item()
    assert field[20, 70] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    "settings",
    [
        *({"dataset": name} for name in BUILT_IN),
        {"features": list(FEATURES), "activation": "relu", "penalty": "l1", "train_share": 0.7},
        {"dataset": "spirals", "classes": 6, "optimizer": "momentum", "penalty": "l2", "seed": 4},
        {"dataset": "penguins_size", "features": ["x1_x2"], "optimizer": "adam", "data_seed": 3},
        {"dataset": "overlapping_discs", "classes": 4, "label_output": "softmax", "init": "small"},
        *({"optimizer": name, "dropout": 0.2} for name in OPTIMIZERS),
        *({"init": name, "activation": ["gelu", "softplus"]} for name in INITS),
        {"dataset": "penguins_size", "train_share": 1},
        {"hidden": [], "batch_size": 2000, "points": 77, "noise": 0.35},
    ],
    ids=str,
)
def test_generated_program_reproduces_the_weights_on_the_same_numpy(settings):
    driver = open_playground(**settings)
    train_epochs(driver, 4)
    driver.set("Look inside", "code")
    net = run_displayed_program(driver)["net"]
    assert np.array_equal(net.parameters, driver.lab.network.parameters)
    assert get_notes(driver).endswith("another loss.")


def test_settings_changed_before_the_first_epoch_are_in_the_code():
    driver = open_playground(penalty="l1")
    for label, value in {"Optimizer": "adam", "Regularization": "l2", "Dropout": 0.1}.items():
        driver.set(label, value)
    train_epochs(driver, 3)
    namespace = {}
    exec(driver.lab.code, namespace)
    assert np.array_equal(namespace["net"].parameters, driver.lab.network.parameters)


@pytest.mark.parametrize(
    "change",
    [
        ("Learning rate", 0.3),
        ("Optimizer", "adam"),
        ("Batch size", 50),
        ("Dropout", 0.2),
        ("Regularization", "l2"),
    ],
    ids=str,
)
def test_training_setting_applies_without_reset_and_is_reported(change):
    changed, plain = open_playground(), open_playground()
    for driver in (changed, plain):
        train_epochs(driver, 2)
    changed.set(*change)
    assert np.array_equal(changed.lab.network.parameters, plain.lab.network.parameters)
    for driver in (changed, plain):
        driver.click("Step")
    assert changed.get_texts("epoch") == ["Epoch 3"]
    assert not np.array_equal(changed.lab.network.parameters, plain.lab.network.parameters)
    changed.set("Look inside", "code")
    assert "latest settings" in " ".join(changed.get_texts("note"))


def test_run_is_independent_of_speed_and_timing(monkeypatch):
    slow = open_playground(speed=1)
    fast = open_playground(speed="max")
    with monkeypatch.context() as patch:
        clock = itertools.accumulate(itertools.cycle([0.00005, 0.0002, 0.00002]))
        patch.setattr(lab_module.time, "perf_counter", lambda: next(clock))
        fast.click("Train")
        fast.run_frames(3)
    assert fast.lab.run.epoch > 9
    slow.click("Train")
    slow.run_frames(fast.lab.run.epoch)
    assert np.array_equal(slow.lab.network.parameters, fast.lab.network.parameters)
    assert np.array_equal(slow.get_props("line", "test")["y"], fast.get_props("line", "test")["y"])


def test_layers_neurons_and_features_change_the_network():
    driver = open_playground()
    driver.set("Hidden layers", 99)
    driver.set("Layer 7 size", 99)
    driver.set("x₁x₂", True)
    assert driver.lab.network.sizes == (3, 4, 2, 2, 2, 2, 32, 1)
    assert driver.get_props("diagram")["thumbnails"].shape == (48, 26, 26)
    driver.set("Hidden layers", 0)
    for feature in ("x₁", "x₂", "x₁x₂"):
        driver.set(feature, False)
    assert driver.lab.network.sizes == (1, 1)


@pytest.mark.parametrize("speed", ["1", "max"])
def test_small_network_uses_a_coarser_grid_only_while_training(speed):
    driver = open_playground(speed=speed)
    driver.click("Train")
    driver.run_frames(1)
    assert driver.get_props("surface")["values"].shape == (51, 51)
    assert driver.get_props("diagram")["thumbnails"].shape[1:] == (26, 26)
    driver.click("Pause")
    assert driver.get_props("surface")["values"].shape == (101, 101)


def test_large_network_uses_the_fine_grid_when_idle():
    driver = open_playground(hidden=[32, 32])
    driver.click("Train")
    driver.run_frames(1)
    assert driver.get_props("surface")["values"].shape == (51, 51)
    driver.click("Pause")
    assert driver.replies[-1]["canRefine"]
    coarse = driver.get_props("diagram")["thumbnails"].astype(int)
    driver.lab.refresh()
    assert driver.get_props("surface")["values"].shape == (101, 101)
    assert not driver.replies[-1]["canRefine"]
    fine = driver.get_props("diagram")["thumbnails"]
    assert (coarse.shape, fine.shape) == ((67, 11, 11), (67, 26, 26))
    assert abs(coarse[:, ::2, ::2] - fine[:, ::5, ::5]).max() <= 1  # the points that they share


def test_cached_losses_and_scores_update_with_parameters_and_points():
    run = open_playground().lab.run
    net = run.network
    for change in (
        lambda: run.train_for_duration(np.inf),
        lambda: run.set_parameter(4, 0, None, 3.0),
        lambda: run.add_points([Point(0.0, 0.0, np.zeros(1))]),
        lambda: net.parameters.fill(0),
    ):
        change()
        training, test = run.task.training, run.task.test
        for part, loss in zip((training, test), run.get_checkpoints()[-1][2:], strict=True):
            assert loss == net.loss(part.X, part.Y)
            assert run.compute_score(net, part) == net.score(part.X, part.Y)


def test_weights_and_biases_can_be_edited():
    driver = open_playground()
    driver.select_element(3, 1)
    driver.set("$w^3_{2,4}$", -2.5)
    driver.set("$b^3_{2}$", 0.75)
    net = driver.lab.network
    assert (net.W[3][1, 3], net.b[3][1, 0]) == (-2.5, 0.75)
    driver.set("Look inside", "code")
    assert "your edit of a weight" in " ".join(driver.get_texts("note"))


def test_an_edit_made_from_python_is_also_reported():
    driver = open_playground()
    driver.set("Look inside", "code")
    driver.lab.network.W[2][0, 0] = 1
    driver.click("Step")
    assert "your edit of a weight" in " ".join(driver.get_texts("note"))


@pytest.mark.parametrize(
    ("dataset", "choice", "targets"),
    [
        ("circles", ("New point's class", 0), [0]),
        ("spirals", ("New point's class", 2), [0, 0, 1]),
        ("overlapping_discs", ("disc C", True), [1, 0, 1]),
        ("waves", None, [1, 0]),
    ],
)
def test_added_point_persists_until_it_is_removed(dataset, choice, targets):
    driver = open_playground(dataset=dataset)
    driver.click("Step")
    driver.set("Add points", True)
    if choice:
        driver.set(*choice)
    driver.draw_stroke([[0.5, -1]], [view.props["label"] for _, view in driver.find("plot")][1])
    training = driver.lab.run.task.training
    assert (training.xy[-1].tolist(), training.targets[-1].tolist()) == ([0.5, -1], targets)
    driver.click("Step")
    assert driver.get_texts("epoch") == ["Epoch 2"]
    driver.click("Reset")
    driver.set("Hidden layers", 1)
    assert "on 251 training points" in driver.readout
    driver.click("New data")
    driver.set("Data set", "moons")
    assert "on 250 training points" in driver.readout
    driver.set("Data set", dataset)
    assert "on 251 training points" in driver.readout
    driver.click("Remove all")
    assert "on 250 training points" in driver.readout


def test_timeline_restores_a_checkpoint_and_training_resumes_from_the_latest():
    driver = open_playground(lr=0.3)
    train_epochs(driver, 5)
    then = driver.get_props("surface")["values"], driver.stats
    train_epochs(driver, 15)
    driver.draw_stroke([[5.2, 0]], "The loss at each epoch")
    assert driver.get_texts("epoch") == ["Epoch 5"]
    assert np.array_equal(driver.get_props("surface")["values"], then[0])
    assert driver.stats == then[1]
    driver.click("Step")
    assert driver.get_texts("epoch") == ["Epoch 21"]


def test_timeline_is_bounded_and_evenly_spaced():
    timeline = Timeline(capacity=8)
    for epoch in range(101):
        timeline.record_epoch(epoch, lambda epoch=epoch: epoch)
    assert timeline.records == timeline.epochs.tolist() == [0, 16, 32, 48, 64, 80, 96]


def test_memory_is_bounded_in_a_long_run():
    lab = labs.Playground(points=20, hidden=[])
    tracemalloc.start()
    sizes = []
    for epochs in (1024, 3072):
        for _ in range(epochs):
            lab.step()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 30_000


def test_threshold_changes_predictions_but_not_the_loss():
    driver = open_playground("binary")
    train_epochs(driver, 20)
    before, counts = driver.stats, driver.get_props("table")["rows"]
    driver.move_slider("Threshold", 17)
    assert driver.get_props("contour")["levels"] == pytest.approx([np.log(9)])
    assert driver.stats["Test loss"] == before["Test loss"]
    assert int(driver.get_props("table")["rows"][1][2]) < int(counts[1][2])


def test_gradient_magnitudes_match_the_backward_pass():
    driver = open_playground(hidden=[4] * 4, activation="sigmoid")
    driver.set("Look inside", "gradients")
    net, training = driver.lab.network, driver.lab.run.task.training
    dW = net.backward(net.forward(training.X), training.Y).dW
    expected = [np.sqrt(np.mean(dW[l] ** 2)) for l in range(2, 7)]
    assert 10.0 ** (driver.get_props("bars")["values"] - 8) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("weight", "text"), [(0, "0"), (1e-4, "3e−5"), (10, "3e0"), (100, "3e1")])
def test_gradient_magnitude_formatting(weight, text):
    driver = open_playground(dataset="plane", features=["x1"], hidden=[1], init="zero")
    # The hidden activation is 0, so its gradient is proportional to the outgoing weight.
    net, training = driver.lab.network, driver.lab.run.task.training
    net.W[3][:] = weight * 0.3 / np.mean(training.X * training.Y)
    driver.set("Look inside", "gradients")
    assert driver.get_props("bars")["texts"] == [text, "0"]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"dataset": "plane", "lr": 1, "batch_size": 1, "activation": "identity"}, "learning rate"),
        ({"dataset": "waves", "lr": 1, "batch_size": 1}, "learning rate"),
        ({"lr": 0.3, "penalty": "l2", "penalty_rate": 10}, "L2 regularization"),
    ],
)
def test_divergence_message_names_a_control_and_reset_clears_it(settings, advice):
    driver = open_playground(allow_errors=True, **settings)
    driver.click("Train")
    driver.run_frames(20)
    assert "diverged in epoch" in driver.error
    assert advice in driver.error
    assert "standardi" not in driver.error
    assert not driver.lab.running
    assert np.isfinite(driver.lab.network.parameters).all()
    assert "nan" not in str(driver.stats)
    driver.click("Reset")
    assert not driver.error


def test_every_control_can_be_hidden():
    driver = open_playground(hide=list(CONTROLS))
    labels = [view.props["label"] for _, view in driver.find() if view.kind == "button"]
    assert labels == ["Train", "Pause", "Step", "Reset"]
    assert not {"select", "slider", "toggle", "counter", "choice"} & {
        view.kind for _, view in driver.find()
    }


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"dataset": "spiral"}, ValueError, "one of circles"),
        ({"preset": "nope"}, ValueError, "'overfitting'"),
        ({"hidden": [33]}, ValueError, "1 to 32"),
        ({"hidden": [2] * 7}, ValueError, "0 to 6"),
        ({"hidden": 8}, TypeError, "a list"),
        ({"hidden": [2.5]}, TypeError, "an integer"),
        ({"lr": -0.1}, ValueError, "lr must be"),
        ({"lr": float("nan")}, ValueError, "lr must be"),
        ({"features": []}, ValueError, "1 to 7"),
        ({"hide": ["noise", "sead"]}, ValueError, r"hide\[1\] must be one of .* got 'sead'"),
        ({"penalty_rate": 0.1}, ValueError, 'Set penalty to "l2"'),
        ({"activation": ["relu"] * 3}, ValueError, r"each hidden layer \(2\), got 3"),
        ({"activation": np.tanh}, TypeError, r"fnn.Activation\(name"),
        ({"dataset": np.ones((5, 2))}, TypeError, r"fnn.Dataset\(X"),
        ({"backward": 3}, TypeError, "must be a function"),
        ({"dropout": 1}, ValueError, "0 to 0.9"),
        ({"hard": "no"}, TypeError, "true or false"),
        ({"learning_rate": 0.1}, TypeError, "lr, batch_size"),
    ],
)
def test_invalid_argument_error_states_the_expected_value(arguments, error, message):
    with pytest.raises(error, match=message):
        labs.Playground(**arguments)


@pytest.mark.parametrize("dataset", BUILT_IN)
@pytest.mark.parametrize("train_share", [0.1, 0.9])
def test_minimum_size_datasets_train(dataset, train_share):
    driver = open_playground(
        dataset=dataset, points=20, classes=6, noise=0, train_share=train_share
    )
    driver.click("Step")
    driver.set("Look inside", "errors")
    assert isinstance(driver.lab.network, fnn.Network)
    assert driver.get_texts("epoch") == ["Epoch 1"]


@pytest.mark.parametrize(
    ("dataset", "label", "value", "kept"),
    [("blobs", "Hidden layers", 1, True), ("blobs", "Classes", 3, False)],
)
def test_previous_curves_are_kept_only_for_the_same_task(dataset, label, value, kept):
    driver = open_playground(dataset=dataset)
    lines = len(driver.find("line"))
    train_epochs(driver, 2)
    driver.set(label, value)
    assert (len(driver.find("line")) > lines) == kept


def test_frame_budget_limits_the_epochs_in_a_frame(monkeypatch):
    def count_frame_epochs(lab):
        clock = itertools.count(1, 0.001)
        monkeypatch.setattr(lab_module, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
        lab.running = True
        lab.advance()
        return lab.run.epoch

    default, longer = labs.Playground(speed="max"), labs.Playground(speed="max")
    longer.frame_budget = (0.028, 0.010)
    assert (count_frame_epochs(default), count_frame_epochs(longer)) == (6, 10)


def test_setting_changed_during_the_first_epoch_is_reported(monkeypatch):
    monkeypatch.setattr(lab_module, "MAX_TICK_SECONDS", -1)
    driver = open_playground()
    driver.click("Train")
    assert not driver.tick()
    driver.set("Optimizer", "momentum")
    driver.set("Look inside", "code")
    assert "latest settings from the first epoch" in get_notes(driver)


@pytest.mark.parametrize("dataset", ["circles", "penguins_size", "overlapping_discs"])
def test_downloads_reproduce_the_displayed_loss_after_any_intervention(dataset):
    driver = open_playground(dataset=dataset, activation=["relu", "tanh"], features=["x1_x2", "x2"])
    train_epochs(driver, 3)
    driver.set("Add points", True)
    click_plane(driver, 0.9, 0.1)
    driver.set("Learning rate", 0.1)
    driver.lab.network.b[2][0] = 2
    train_epochs(driver, 3)
    driver.set("Look inside", "code")
    for epoch in (6, 2):
        driver.move_slider("Look back", epoch)
        namespace = run_displayed_program(driver, index=1)
        net, data = namespace["net"], namespace["data"]
        losses = net.loss(data["X"], data["Y"]), net.loss(data["X_test"], data["Y_test"])
        assert [f"{loss:.3f}" for loss in losses] == list(driver.stats.values())[:2]


def test_code_note_does_not_promise_the_same_weights():
    driver = open_playground("rate")
    driver.set("Look inside", "code")
    assert "it can end with other weights" in get_notes(driver)


def test_checkpoint_losses_include_added_points():
    driver = open_playground(points=20, lr=0.3)
    train_epochs(driver, 30)
    driver.set("Add points", True)
    for x in (0.02, 0.98):
        click_plane(driver, x, 0.5)
    run = driver.lab.run
    training = run.task.training
    expected = [run.restore_network(c).loss(training.X, training.Y) for c in run.get_checkpoints()]
    assert driver.get_props("line", "training")["y"] == pytest.approx(expected, rel=1e-6)
    driver.move_slider("Look back", 20)
    assert driver.stats["Training loss"] == f"{expected[20]:.3f}"
    assert "on 12 training points" in driver.readout


def test_accuracy_with_one_error_is_not_rounded_to_1():
    driver = open_playground(lr=0.3, noise=0)
    train_epochs(driver, 60)
    assert "is 1.00 on 250 training points" in driver.readout
    driver.set("Add points", True)
    click_plane(driver, 0.5, 0.08)  # class 1 inside the ring of class 0
    assert "is 0.996 on 251 training points" in driver.readout


def test_unstable_run_is_reported_until_reset():
    driver = open_playground(dataset="waves", optimizer="momentum", lr=1)
    train_epochs(driver, 3)
    assert "unstable training. Try a learning rate smaller than 1," in get_notes(driver)
    driver.click("Reset")
    assert not get_notes(driver)


def test_large_loss_from_an_edit_is_not_reported_as_instability():
    driver = open_playground()
    driver.select_element(4, 0)
    driver.set("$b^4_{1}$", 100)
    train_epochs(driver, 2)
    assert float(driver.stats["Training loss"]) > 10
    assert not get_notes(driver)


def test_per_layer_activations_follow_the_number_of_layers():
    driver = open_playground()

    def get_names():
        return [item.name for item in driver.lab.network.activations.values()]

    driver.set("Activation", "per-layer")
    driver.set("Layer 3 activation", "gelu")
    assert get_names() == ["tanh", "gelu"]
    assert "$A^2 = tanh(Z^2)$" in driver.get_texts("formula")
    driver.set("Hidden layers", 3)
    assert get_names() == ["tanh", "gelu", "gelu"]
    driver.set("Hidden layers", 0)
    driver.set("Hidden layers", 2)
    assert get_names() == ["tanh", "tanh"]
    assert not driver.find("select", "Layer 2 activation")


def test_dropout_can_be_switched_off_during_a_run():
    switched, plain = open_playground(dropout=0.5), open_playground()
    train_epochs(switched, 1)
    train_epochs(plain, 1)
    assert not np.allclose(switched.lab.network.parameters, plain.lab.network.parameters)
    switched.set("Dropout", 0.0)
    for driver in (switched, plain):
        driver.lab.network.parameters[:] = np.linspace(-1, 1, 25)
        driver.click("Step")
    assert np.array_equal(switched.lab.network.parameters, plain.lab.network.parameters)
