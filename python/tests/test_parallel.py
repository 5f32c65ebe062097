import json

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import state_test
from pettingzoo.utils import parallel_to_aec

import enfilade
from conftest import TASKS, duel

STILL = np.array([0, 0, 0, -1])


@pytest.mark.parametrize("actions", ["continuous", "discrete"])
@pytest.mark.parametrize(
    "task", [task if task in ("kite-v0", "swarm-v0") else pytest.param(task, marks=pytest.mark.slow) for task in TASKS]
)
def test_pettingzoo_accepts_it(task, actions):
    with enfilade.parallel_env(task, actions=actions) as env:
        parallel_api_test(env, num_cycles=1000)
        state_test(parallel_to_aec(env), env, num_cycles=2)
    parallel_seed_test(lambda: enfilade.parallel_env(task, actions=actions))


def test_the_dead_leave_and_it_never_resets_by_itself():
    with enfilade.parallel_env(duel(), tallies=True) as env:
        assert env.roster[0] == enfilade.Agent("red_0", 0, "red", "red")
        env.reset(seed=1)
        while "red_0" in env.agents:
            observations, rewards, terminated, truncated, infos = env.step(dict.fromkeys(env.agents, STILL))
        assert terminated == {"red_0": True, "red_1": False}
        assert rewards["red_0"] < 0
        assert infos["red_0"]["death"] == 1
        assert not observations["red_0"].any()
        assert env.outcome is None

        while env.agents:
            observations, _, terminated, truncated, infos = env.step(dict.fromkeys(env.possible_agents, STILL))
            assert list(observations) == ["red_1"]
        assert (terminated, truncated) == ({"red_1": False}, {"red_1": True})
        assert (env.outcome.reason, env.outcome.tick) == ("time", 120)
        assert infos["red_1"]["won"] == (env.outcome.winner == "red")

        for _ in range(2):
            assert env.step({}) == ({}, {}, {}, {}, {})
        assert env.reset()[0].keys() == {"red_0", "red_1"}


def test_bad_actions_are_refused_and_change_nothing():
    with enfilade.parallel_env(duel()) as env:
        env.reset(seed=1)
        before = env.state()
        for actions, message in [
            ({"red_0": STILL}, "'red_1' is alive"),
            ({"red_0": STILL, "red_1": STILL, "blue_0": STILL}, "no agent 'blue_0'"),
            ({"red_0": STILL, "red_1": 1}, "throttle"),
            ({"red_0": STILL, "red_1": "left"}, "expected numbers"),
            ({"red_0": STILL, "red_1": [0, np.nan, 0, 0]}, "the turn of agent 1 of battle 0 is NaN"),
            ([STILL, STILL], "expected a dict"),
        ]:
            with pytest.raises(enfilade.InputError, match=message):
                env.step(actions)
        assert np.array_equal(env.state(), before)
        assert len(env.state_names) == len(before)


def test_a_path_is_read_with_its_own_files_and_options_are_in_snake_case(tmp_path):
    folder = tmp_path / "tëst folder"
    folder.mkdir()
    (folder / "flat.map").write_text("type octile\nheight 60\nwidth 200\nmap\n" + ("." * 200 + "\n") * 60)
    (folder / "duel.json").write_text(json.dumps(duel(map={"file": "flat.map"})))
    options = {"control": ["driving", "auto_drive"], "rewards": {"team_spirit": np.float32(1)}, "every": np.int64(3)}
    with enfilade.parallel_env(folder / "duel.json", **options) as env:
        assert env.action_names == ["throttle", "turn", "autoDrive"]


def test_render_shows_each_tank_in_its_place_and_colour():
    with enfilade.parallel_env(duel(), render_size=400) as env:
        env.reset(seed=1)
        picture = env.render()
    assert (picture.shape, picture.dtype) == ((120, 400, 3), np.uint8)
    _, red = np.nonzero((picture[..., 0] > 240) & (picture[..., 2] < 100))
    _, blue = np.nonzero((picture[..., 2] > 240) & (picture[..., 0] < 100))
    assert set(red // 100) == {0, 3}
    assert 12 <= blue.mean() <= 28
