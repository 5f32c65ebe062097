import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import enfilade
from conftest import duel, start_python

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals or ps")
ACTIONS = np.ones((4, 2))


def process_of(env):
    return env._session._engine.process


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state != "" and not state.startswith("Z")


def wait_for_end(pid):
    deadline = time.monotonic() + 30
    while is_running(pid):
        if time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL)
            pytest.fail("The engine outlived its client")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("kite-v9", {}, "kite-v0"),
        (duel(tickRate="fast"), {}, "tickRate: expected"),
        ("kite-v0", {"battles": 0, "evry": 2}, "(?s)battles.*evry|evry.*battles"),
        ("kite-v0", {"every": float("nan")}, "finite numbers"),
        ("kite-v0", {"policies": {"blue": print}}, "not plain data"),
        (3, {}, "source: expected"),
    ],
)
def test_input_errors_keep_their_message(source, options, message):
    with pytest.raises(enfilade.InputError, match=message):
        enfilade.vector_env(source, **options)


def test_without_node_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(enfilade.EngineError, match=r"Node\.js was not found.*nodejs\.org"):
        enfilade.parallel_env("kite-v0")


@posix
def test_an_old_node_is_named(monkeypatch, tmp_path):
    (tmp_path / "node").write_text("""#!/bin/sh\necho '["18.19.0", "node"]'""")
    (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(enfilade.EngineError, match=r"is Node\.js 18\.19\.0\. Enfilade needs"):
        enfilade.parallel_env("kite-v0")


def test_a_policy_may_print_throw_and_hang(policy_file, capfd):
    file = policy_file('console.log("at", tick); if (tick === 2) throw new Error("oops");')
    with enfilade.vector_env("kite-v0", opponent="policy", policies={"blue": file}) as env:
        env.reset(seed=1)
        env.step(ACTIONS)
        with pytest.raises(
            enfilade.PolicyError, match=r'"blue" failed at tick 2: it threw Error: oops, at .*policy\.js:1'
        ):
            env.step(ACTIONS)
        env.reset(seed=1)
    assert "at 1" in capfd.readouterr().err

    file = policy_file("while (tick === 1);")
    with enfilade.vector_env("kite-v0", opponent="policy", policies={"blue": file}, timeout=2) as env:
        env.reset(seed=1)
        with pytest.raises(enfilade.PolicyError, match="at tick 1: it gave no answer in 2 s"):
            env.step(ACTIONS)


def test_a_dead_child_is_an_error_and_reset_starts_another():
    with enfilade.vector_env("kite-v0") as env:
        first, _ = env.reset(seed=1)
        process_of(env).kill()
        for _ in range(2):
            with pytest.raises(enfilade.EngineError, match="The engine has ended"):
                env.step(ACTIONS)
        assert np.array_equal(env.reset(seed=1)[0], first)


@posix
@pytest.mark.parametrize("victim", ["engine", "client"])
def test_a_step_that_is_cut_short_gives_no_stale_answer(policy_file, victim):
    policies = {"blue": policy_file("for (;;);")}
    with enfilade.vector_env("kite-v0", opponent="policy", policies=policies, timeout=600) as env:
        env.reset(seed=1)
        process = process_of(env)
        interrupt = (signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, *((process.kill,) if victim == "engine" else interrupt)).start()
        with pytest.raises(enfilade.EngineError if victim == "engine" else KeyboardInterrupt):
            env.step(ACTIONS)
        signal.signal(signal.SIGINT, usual)
        assert process.poll() is not None
        with pytest.raises(enfilade.EngineError, match="Call reset to start another"):
            env.step(ACTIONS)


def test_a_forgotten_environment_ends_its_child():
    process = process_of(enfilade.parallel_env("kite-v0"))
    gc.collect()
    assert process.poll() == 0


@posix
@pytest.mark.parametrize(
    ("then", "ending"),
    [
        ("time.sleep(600)", "SIGINT"),
        ("env.step(env.action_space.sample())", "SIGKILL"),
        # The forked copy lives on, and must not keep the engine alive.
        ("time.sleep(600) if os.fork() else sys.stdin.read()", "SIGKILL"),
    ],
)
def test_no_child_outlives_its_parent(policy_file, then, ending):
    code = f"""if True:
        import enfilade, os, signal, sys, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        policies = {{"blue": {str(policy_file("for (;;);"))!r}}}
        env = enfilade.vector_env("kite-v0", 2, threads=2, opponent="policy", policies=policies, timeout=600)
        env.reset()
        print(env._session._engine.process.pid, flush=True)
        {then}"""
    with start_python(code, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        engine = int(parent.stdout.readline())
        time.sleep(0.2)
        assert is_running(engine)
        parent.send_signal(getattr(signal, ending))
        wait_for_end(engine)


@posix
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_forked_copy_refuses_to_step_until_it_has_its_own_engine():
    with enfilade.vector_env("kite-v0") as env:
        env.reset(seed=1)
        expected = env.step(ACTIONS)[0]
        env.reset(seed=1)
        if (pid := os.fork()) == 0:
            status = 1
            try:
                with pytest.raises(enfilade.EngineError, match="forked"):
                    env.step(ACTIONS)
                env.reset(seed=1)
                status = int(not np.array_equal(env.step(ACTIONS)[0], expected))
                env.close()
            finally:
                os._exit(status)
        assert os.waitpid(pid, 0)[1] == 0
        assert np.array_equal(env.step(ACTIONS)[0], expected)


def test_a_pickled_copy_is_a_new_environment_with_the_same_settings():
    with enfilade.parallel_env("kite-v0", actions="discrete") as env:
        env.reset(seed=1)
        with pickle.loads(pickle.dumps(env)) as copy:
            with pytest.raises(enfilade.EngineError, match="Call reset before step"):
                copy.step(dict.fromkeys(env.agents, 0))
            copy.reset()
            assert not np.array_equal(copy.state(), env.state())
            copy.reset(seed=1)
            assert np.array_equal(copy.state(), env.state())


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_engine_has_no_socket():
    with enfilade.vector_env("kite-v0", battles=2, threads=2) as env:
        env.reset()
        folder = f"/proc/{process_of(env).pid}/fd"
        # Standard error is whatever this process has.
        files = [os.readlink(f"{folder}/{name}") for name in os.listdir(folder) if name != "2"]
    assert any(file.startswith("pipe:") for file in files)
    assert not any(file.startswith("socket:") for file in files)
