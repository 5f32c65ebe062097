import itertools

import numpy as np
import pytest
from gymnasium.wrappers.vector import NormalizeObservation

import enfilade
from conftest import command, node

# One step of a battle under the network, and of an environment under the given actions.
POSITIONS = """
    const [file, actions, task] = process.argv.slice(1);
    const network = await enfilade.loadPolicy(file);
    const battle = await enfilade.createBattle({ ...(await enfilade.loadScenario(task)), seed: 4 }, {
      policies: { red: network },
    });
    const environment = await enfilade.createEnvironment(task);
    await environment.reset(4);
    for (const step of JSON.parse(actions)) {
      battle.step(network.every);
      await environment.step(step.flat());
    }
    const poseOf = ({ tanks }) => [...tanks.x, ...tanks.y, ...tanks.heading];
    console.log(JSON.stringify([poseOf(battle), poseOf(environment.battle(0))]));"""


def random_layers(*widths):
    random = np.random.default_rng(1)
    return [
        (random.normal(0, inputs**-0.5, (outputs, inputs)), random.normal(0, 0.2, outputs))
        for inputs, outputs in itertools.pairwise(widths)
    ]


@pytest.fixture
def env():
    with enfilade.vector_env("kite-v0") as env:
        yield env


@pytest.mark.parametrize(
    ("task", "activation", "wrapper"),
    [
        ("kite-v0", "tanh", None),
        ("kite-v1", "relu", None),
        ("kite-v0", "tanh", NormalizeObservation),
        ("kite-v1", "tanh", enfilade.NormalizeObservation),
    ],
)
def test_the_kernel_acts_as_numpy_does(request, tmp_path, task, activation, wrapper):
    env = enfilade.vector_env(task)
    request.addfinalizer(env.close)
    layers = random_layers(len(env.observation_names), 16, 8, len(env.action_names))
    if wrapper:
        env = wrapper(env, epsilon=0.1)
        env.reset(seed=1)
        env.update_running_mean = False
    enfilade.save_network(tmp_path / "n.safetensors", layers, env, activation=activation)
    values, _ = env.reset(seed=4)
    actions = []
    for _ in range(10):
        for weights, biases in layers[:-1]:
            values = values @ weights.T + biases
            values = np.tanh(values) if activation == "tanh" else np.maximum(values, 0)
        actions.append((values @ layers[-1][0].T + layers[-1][1]).tolist())
        values = env.step(actions[-1])[0]
    assert np.abs(actions).mean() > 0.05
    by_network, by_numpy = node(POSITIONS, tmp_path / "n.safetensors", actions, task)
    assert by_network == pytest.approx(by_numpy, abs=1e-4)


# What save_network uses of PyTorch's modules, which CI does without.
class Sequential(list):
    pass


class Linear:
    def __init__(self, weight, bias):
        self.weight, self.bias = weight, bias


ReLU, Tanh, LayerNorm = (type(name, (), {}) for name in ("ReLU", "Tanh", "LayerNorm"))


def test_a_sequential_gives_the_same_file_and_it_fights(env, tmp_path):
    first, last = random_layers(len(env.observation_names), 4, 2)
    enfilade.save_network(tmp_path / "a.safetensors", [*first, *last], env, activation="relu")
    model = Sequential([Sequential([Linear(*first), ReLU()]), Linear(*last)])
    enfilade.save_network(tmp_path / "b.safetensors", model, env)
    assert (tmp_path / "a.safetensors").read_bytes() == (tmp_path / "b.safetensors").read_bytes()
    assert command("run", "kite-v0", "--policy", f"red={tmp_path / 'b.safetensors'}")["outcome"]


def test_a_network_that_would_act_otherwise_is_refused_and_the_old_file_stays(env, tmp_path):
    path = tmp_path / "n.safetensors"
    path.write_text("old")
    first, middle, last = (Linear(*layer) for layer in random_layers(len(env.observation_names), 4, 4, 2))
    for layers, message in [
        (Sequential([first, Tanh(), last, Tanh()]), "none before or after"),
        (Sequential([first, last]), "one activation between"),
        (Sequential([first, Tanh(), middle, ReLU(), last]), "one kind of activation"),
        (Sequential([first, LayerNorm(), last]), "found LayerNorm"),
        ([(first.weight.T, first.bias)], r"weights are \(outputs, inputs\)"),
        (random_layers(5, 2), "it takes 5 inputs, but its observations are"),
        ([(first.weight[:2] * np.inf, None)], "expected a finite number"),
    ]:
        with pytest.raises(enfilade.InputError, match=message):
            enfilade.save_network(path, layers, env, overwrite=True)
    sound = Sequential([first, Tanh(), last])
    with pytest.raises(enfilade.InputError, match="it exists; to replace it, give overwrite=True"):
        enfilade.save_network(path, sound, env)
    assert path.read_text() == "old"
    enfilade.save_network(path, sound, env, overwrite=True)
    assert [file.stat().st_size > 100 for file in tmp_path.iterdir()] == [True]
