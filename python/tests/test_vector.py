import hashlib
import os
import sys

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, NormalizeObservation, NormalizeReward, RecordEpisodeStatistics

import enfilade
from conftest import command, duel, node


@pytest.mark.parametrize("way", ["files", "pipe", "full files"])
def test_it_gives_the_library_s_very_numbers(way, monkeypatch):
    if way == "pipe":
        monkeypatch.setattr(enfilade._engine, "create_files", list)
    if way == "full files" and sys.platform != "linux":
        pytest.skip("needs prlimit")
    # The replies are larger than a pipe.
    expected = node("""
        import { createHash } from "node:crypto";
        const environment = await enfilade.createEnvironment("swarm-v0", { battles: 70, actions: "discrete" });
        const hash = createHash("sha256");
        await environment.reset(5);
        for (let turn = 0; turn < 30; turn++) {
          const step = await environment.step(Array(70 * environment.agents.length).fill(turn % 3));
          for (const name of ["observations", "rewards", "active", "masks"]) hash.update(step[name]);
        }
        console.log(JSON.stringify(hash.digest("hex")));""")
    with enfilade.vector_env("swarm-v0", battles=70, actions="discrete", threads=2) as env:
        if way == "full files":
            import resource

            resource.prlimit(env._session._engine.process.pid, resource.RLIMIT_FSIZE, (2**16, 2**16))
        env.reset(seed=5)
        # Hashed at the end, so that an array that was overwritten would show.
        steps = [env.step(np.full(env.num_envs, turn % 3)) for turn in range(30)]
        if way == "full files":
            assert not any(os.fstat(file.fileno()).st_size for file in env._session._engine._files)
    digest = hashlib.sha256()
    for observations, rewards, _, _, infos in steps:
        for array in (observations, rewards, infos["active"], infos["action_mask"]):
            digest.update(array.tobytes())
    assert digest.hexdigest() == expected


def test_observations_last_as_long_as_any_view_of_them():
    with enfilade.vector_env("kite-v0", battles=80) as env:
        env.reset(seed=1)
        held = []
        for turn in range(40):
            observations = env.step(env.action_space.sample())[0]
            view = [observations[3:, ::2].T, memoryview(observations), observations.view(np.int32)][turn % 3]
            observations[-1] = turn
            held = [*held[len(held) - turn % 4 :], (view, np.array(view))]
            del observations, view
            assert all(np.array_equal(*pair) for pair in held)
    assert all(np.array_equal(*pair) for pair in held)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_later_steps_leave_a_forked_process_s_observations_alone():
    with enfilade.vector_env("kite-v0", battles=80) as env:
        env.reset(seed=1)
        observations = env.step(env.action_space.sample())[0]
        expected = observations.copy()
        waiting, stepped = os.pipe()
        if (pid := os.fork()) == 0:
            os.close(stepped)
            os.read(waiting, 1)
            os._exit(int(not np.array_equal(observations, expected)))
        del observations
        for _ in range(5):
            env.step(env.action_space.sample())
        os.close(stepped)
        os.close(waiting)
        assert os.waitpid(pid, 0)[1] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork")
@pytest.mark.parametrize("is_closed", [False, True])
def test_a_forked_process_changes_only_its_own_observations(is_closed):
    with enfilade.vector_env("kite-v0", battles=200) as env:
        env.reset(seed=1)
        observations = env.step(env.action_space.sample())[0]
        observations[0] = 7
        expected = observations.copy()
        if is_closed:
            env.close()
        if (pid := os.fork()) == 0:
            status = int(not np.array_equal(observations, expected))
            observations[:] = -1
            os._exit(status)
        assert os.waitpid(pid, 0)[1] == 0
        assert np.array_equal(observations, expected)


def test_normalising_counts_only_active_rows():
    with enfilade.vector_env(duel(), battles=2, control="driving") as inner:

        def play(env):
            return [env.reset(seed=1), *(env.step(np.zeros((4, 2))) for _ in range(30))]

        plain = play(inner)
        rewarding = enfilade.NormalizeReward(inner, gamma=0)
        env = enfilade.NormalizeObservation(rewarding)
        scaled = play(env)
    observations, active = np.array([step[0] for step in plain]), np.array([step[-1]["active"] for step in plain])
    assert 0.5 < active.mean() < 0.9
    assert env.obs_rms.mean == pytest.approx(observations[active].mean(axis=0), abs=1e-4)
    assert env.obs_rms.var == pytest.approx(observations[active].var(axis=0), abs=1e-4, rel=1e-4)
    assert np.array_equal(np.array([step[0] for step in scaled]).any(axis=2), observations.any(axis=2))
    rewards = np.array([step[1] for step in plain[1:]])
    assert rewarding.return_rms.var == pytest.approx(rewards[active[:-1]].var(), rel=0.01)


def test_a_seed_of_none_goes_on_from_that_battle_s_last():
    with enfilade.vector_env(duel(), battles=2, state=True) as env:

        def start(seed):
            env.reset(seed=seed)
            return env.state().tolist()

        first, both = start([1, None]), start([1, 2])
        assert (first[0] == both[0], first[1] == both[1]) == (True, False)
        later = start(None)
        assert start([None, 1, 2, None]) == both
        assert start([None] * env.num_envs) == later != both


def test_a_dead_row_is_masked_and_ends_with_its_battle():
    with enfilade.vector_env(duel(), battles=2, control="driving", state=True) as inner:
        env = RecordEpisodeStatistics(inner)
        assert env.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
        env.reset(seed=1)
        assert inner.state().shape == (2, *inner.single_state_space.shape)
        for _ in range(2):
            steps = [env.step(np.zeros((4, 2))) for _ in range(20)]
            observations, rewards, terminated, truncated, infos = zip(*steps, strict=True)
            (death,) = [turn for turn, info in enumerate(infos) if info["agent_terminated"][0]]
            assert death < 15
            assert [info["active"][0] for info in infos] == [turn < death for turn in range(20)]
            assert not np.array(observations)[death:, 0].any()
            assert not np.array(rewards)[death + 1 :, 0].any()
            assert not np.any(terminated[:-1] + truncated[:-1])
            assert terminated[-1].tolist() == [True, False] * 2
            assert truncated[-1].tolist() == [False, True] * 2
            assert infos[-1]["episode"]["l"].tolist() == [20] * 4
            assert infos[-1]["episode"]["r"] == pytest.approx(np.sum(rewards, axis=0))
            assert [outcome.reason for outcome in inner.outcomes.values()] == ["time"] * 2

            _, rewards, terminated, truncated, infos = env.step(np.full((4, 2), np.nan))
            assert infos["active"].all()
            assert not (rewards.any() or terminated.any() or truncated.any() or inner.outcomes)


def test_gymnasium_s_wrappers_work_on_it():
    with enfilade.vector_env("kite-v0", battles=3, actions="discrete") as inner:
        assert inner.reset(seed=[3, 1, 2])[0] in inner.observation_space
        env = NormalizeReward(NormalizeObservation(RecordEpisodeStatistics(inner)))
        env.reset(seed=1)
        env.action_space.seed(1)
        episodes = 0
        for _ in range(230):
            observations, rewards, _, _, infos = env.step(env.action_space.sample())
            assert observations.shape == env.observation_space.shape
            assert np.isfinite(observations).all()
            assert np.isfinite(rewards).all()
            episodes += np.sum(infos.get("_episode", 0))
        assert episodes >= env.num_envs
        listing = DictInfoToList(inner)
        assert all({"active", "won", "action_mask"} <= info.keys() for info in listing.reset()[1])
        assert [picture.shape for picture in env.render()] == [(512, 512, 3)] * env.num_envs
        assert env.metadata["render_fps"] == 5
        infos = inner.reset()[1]
        assert all(infos[f"_{key}"].tolist() == [True] * env.num_envs for key in infos if key[0] != "_")


def test_bad_calls_are_refused_and_it_goes_on():
    with enfilade.vector_env("kite-v0", battles=2) as env:
        with pytest.raises(enfilade.EngineError, match="Call reset before step"):
            env.step(np.zeros((8, 2)))
        first, _ = env.reset(seed=1)
        for call, message in [
            (lambda: env.step(np.zeros((2, 8))), r"expected the shape \(8, 2\), found \(2, 8\)"),
            (lambda: env.reset(seed=[1, 2, 3]), "one for each of the 2 battles"),
            (lambda: env.reset(seed=1.5), "seed"),
            (lambda: env.render_battle(2), "there is no battle 2"),
            (lambda: env.record("no/such/folder/a.recording"), "no such file or folder"),
            (env.state, "state=True"),
        ]:
            with pytest.raises(enfilade.InputError, match=message):
                call()
        assert not np.array_equal(env.step(np.ones((2, 4, 2)))[0], first)
    with pytest.raises(enfilade.EngineError, match="closed"):
        env.reset()


def test_a_recording_plays_back_to_the_episode_s_end(tmp_path):
    whole, cut = tmp_path / "whole.recording", tmp_path / "cut.recording"
    with enfilade.vector_env(duel(), battles=2) as env:
        env.reset(seed=1)
        env.action_space.seed(1)
        env.record(whole, battle=1)
        while 1 not in env.outcomes:
            env.step(env.action_space.sample())
        outcome = env.outcomes[1]
        env.reset()
        with pytest.raises(enfilade.InputError, match="it exists; to replace it, give overwrite=True"):
            env.record(whole)
        cut.write_text("old")
        env.record(cut, overwrite=True)
        env.step(env.action_space.sample())
    assert command("replay", whole)["outcome"] == outcome._asdict()
    assert command("replay", cut)["tick"] == 6
