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
    "task", [task if task in ("kite-v1", "swarm-v1") else pytest.param(task, marks=pytest.mark.slow) for task in TASKS]
)
def test_pettingzoo_accepts_it(task, actions):
    options = {"actions": actions}
    if (task, actions) == ("signals-v1", "discrete"):
        options["observe"] = {"enemies": 2, "friends": 1}  # The task's own, less its radio.
    with enfilade.parallel_env(task, **options) as env:
        parallel_api_test(env, num_cycles=1000)
        state_test(parallel_to_aec(env), env, num_cycles=2)
    parallel_seed_test(lambda: enfilade.parallel_env(task, **options))


@pytest.mark.parametrize("make", [enfilade.parallel_env, enfilade.vector_env])
def test_discrete_actions_are_refused_with_a_radio(make):
    with pytest.raises(enfilade.InputError, match=r"no room for words; give an `observe` with no `radio`"):
        make("signals-v1", actions="discrete")


def launchers(fuel=1):
    """Missiles with no end of ammunition, so that seats are used again."""
    scenario = duel(weapons={"dart": {"base": "seeker", "guidance": "policy", "fuel": fuel, "reload": 1, "damage": 1}})
    scenario["types"] = {"frail": {"weapons": ["dart"], "sight": {"angle": 360}}, "post": {"weapons": []}}
    scenario["teams"][0]["groups"] = [{"type": "frail", "count": 1, "area": [20, 28, 4, 4], "behavior": "hold"}]
    return scenario


@pytest.mark.parametrize("source", [launchers(), "swarm-v1"], ids=["seats used again", "a seat each"])
def test_seats_are_agents_throughout_with_the_same_infos(source):
    """As SuperSuit's black_death_v3 and TorchRL's wrapper expect."""
    with enfilade.parallel_env(source, actions="discrete", tallies=True) as env:
        parallel_api_test(env, num_cycles=1000)
        observations, infos = env.reset(seed=1)
        keys = infos[env.agents[0]].keys()
        assert {"active", "won", "action_mask"} < keys
        flights = 0
        while env.agents:
            assert env.agents == list(observations) == env.possible_agents
            assert all(observations[seat].any() == infos[seat]["active"] for seat in env.agents)
            observations, _, terminated, truncated, infos = env.step({s: 0 for s in env.agents if infos[s]["active"]})
            assert all(info.keys() == keys for info in infos.values())
            flights += sum(info["agent_terminated"] for info in infos.values())
        is_on_time = env.outcome is not None and env.outcome.reason == "time"
        assert (set(terminated.values()), set(truncated.values())) == ({not is_on_time}, {is_on_time})
        assert flights > (len(env.possible_agents) if isinstance(source, dict) else 1)


def test_a_battle_with_no_launch_ends_in_its_first_step():
    with enfilade.parallel_env(launchers(fuel=0.1)) as env:
        env.reset(seed=1)
        assert env.agents == env.possible_agents
        assert (env.step({})[3], env.agents) == (dict.fromkeys(env.possible_agents, True), [])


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
