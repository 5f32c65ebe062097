"""Times vector_env beside the library, MAgent2 and VMAS, on the same cores, in living agents' steps a second.

After `npm run build` and `pip install ./python magent2 vmas`: python bench/python/compare.py
"""

import argparse
import itertools
import json
import multiprocessing
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import peers

import enfilade

# As battle_v4: two blocks of 81 agents, a step for each tick, and discrete actions.
BLOCKS = {
    "map": {"size": [135, 135]},
    "teams": [
        {"name": name, "groups": [{"count": 81, "area": [x, 40, 54, 54], "behavior": "policy"}]}
        for name, x in [("red", 4), ("blue", 77)]
    ],
    "end": {"ticks": 1000},
}
BLOCK_OPTIONS = {"battles": 16, "every": 1, "actions": "discrete"}
WORKLOADS = {
    "81 against 81, 16 battles": (BLOCKS, BLOCK_OPTIONS),
    "kite-v1, 16 battles": ("kite-v1", {"battles": 16}),
    "kite-v1, 128 battles": ("kite-v1", {"battles": 128}),
    "swarm-v1, 64 battles": ("swarm-v1", {"battles": 64}),
    "army-v1, 4 battles": ("army-v1", {"battles": 4}),
}
STEPS = 250
ROUNDS = 3
PEER_SECONDS = 2


def beside_library(source, options):
    """Both play the very same steps, in turns. The ratio is the median of the rounds' ratios."""
    with enfilade.vector_env(source, **options) as env, tempfile.TemporaryDirectory() as folder:
        env.action_space.seed(1)
        actions = np.array([env.action_space.sample() for _ in range(STEPS)])
        file = os.path.join(folder, "actions")
        actions.astype(np.float32).tofile(file)
        settings = json.dumps({"source": source, "options": options, "steps": STEPS, "file": file})
        command = ["node", Path(__file__).with_name("library.mjs"), settings]

        def time_python():
            env.reset(seed=1)
            start = time.perf_counter()
            for rows in actions:
                # A trainer holds each step's arrays while it takes the next.
                _ = env.step(rows)
            return time.perf_counter() - start

        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as library:

            def time_library():
                print(file=library.stdin, flush=True)
                return float(library.stdout.readline())

            # These two passes also warm both up.
            time_library()
            living = env.reset(seed=1)[1]["active"].sum()
            living += sum(env.step(rows)[4]["active"].sum() for rows in actions[:-1])
            rounds = [(time_library(), time_python()) for _ in range(ROUNDS)]
    library_rate, python_rate = (living / statistics.median(times) for times in zip(*rounds, strict=True))
    return library_rate, python_rate, statistics.median(ours / theirs for ours, theirs in rounds)


def blocks_alone():
    """As the peers are used: a process a core, each with an environment on one thread."""
    env = enfilade.vector_env(BLOCKS, **BLOCK_OPTIONS, threads=1)
    env.action_space.seed(1)
    draws = [env.action_space.sample() for _ in range(peers.DRAWS)]
    results = env.reset(seed=1)

    def step(turn):
        nonlocal results
        count = int(results[-1]["active"].sum())
        results = env.step(draws[turn % peers.DRAWS])
        return count

    return step


def keep_barrier(given):
    global barrier
    barrier = given


def time_peer(make, arguments):
    step = make(*arguments)
    turns = itertools.count()

    def rate_over(limit):
        start, count = time.perf_counter(), 0
        while (seconds := time.perf_counter() - start) < limit:
            count += step(next(turns))
        return count / seconds

    rate_over(PEER_SECONDS / 2)
    barrier.wait(300)
    return rate_over(PEER_SECONDS)


def time_peers(processes, settings):
    """Each setting runs in all the processes at once, and their rates are summed."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(processes, context, keep_barrier, (context.Barrier(processes),)) as pool:
        for name, make, *arguments in settings:
            rate = sum(pool.map(time_peer, [make] * processes, [arguments] * processes))
            print(f"{name:<62}{rate:>12,.0f}", flush=True)
            yield rate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    cores = args.cores

    print(f"{f'On {cores} cores':<38}{'library':>12}{'vector_env':>12}{'kept':>12}")
    ours = {}
    for name, (source, options) in WORKLOADS.items():
        library, ours[name], kept = beside_library(source, {**options, "threads": cores})
        print(f"{name:<38}{library:>12,.0f}{ours[name]:>12,.0f}{kept:>12.0%}", flush=True)
    if args.no_peers:
        return

    def vmas(scenario, worlds, threads=1):
        how = "a process a core" if threads == 1 else "a thread a core"
        return (f"VMAS {scenario}, {worlds:,} worlds, {how}", peers.vmas_batch, scenario, worlds, threads)

    alone = "81 against 81, a process a core"
    apart = [
        (f"Enfilade, {alone}", blocks_alone),
        ("MAgent2 battle_v4, parallel_env, a process a core", peers.magent_parallel),
        ("MAgent2 battle_v4, GridWorld's arrays, a process a core", peers.magent_arrays),
        vmas("navigation", 2_000),
        vmas("navigation", 8_000),
        vmas("balance", 8_000),
    ]
    together = [vmas("balance", 30_000, cores)]
    print()
    ours[alone], parallel, arrays, *batches = *time_peers(cores, apart), *time_peers(1, together)
    print(f"\n{'vector_env, as a multiple of':<38}{'battle_v4':>12}{'GridWorld':>12}{'best VMAS':>12}")
    for name, rate in ours.items():
        print(f"{name:<38}" + "".join(f"{rate / theirs:>12.2f}" for theirs in (parallel, arrays, max(batches))))


if __name__ == "__main__":
    main()
