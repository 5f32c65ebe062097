"""MAgent2 and VMAS, under random actions. Each function gives another that takes a step, and counts its agents."""

import numpy as np

# Actions are drawn beforehand, and used in turn.
DRAWS = 16


def magent_parallel():
    """battle_v4 through PettingZoo's interface, as its own page shows it."""
    from magent2.environments import battle_v4

    env = battle_v4.parallel_env()
    env.reset(seed=1)
    draws = np.random.default_rng(1).integers(21, size=(DRAWS, len(env.agents))).tolist()

    def step(turn):
        if not env.agents:
            env.reset()
        count = len(env.agents)
        env.step(dict(zip(env.agents, draws[turn % DRAWS], strict=False)))
        return count

    return step


def magent_arrays():
    """The same battle through the GridWorld beneath, which has arrays in place of dicts."""
    from magent2.environments import battle_v4

    env = battle_v4.parallel_env()
    world = env.env
    draws = np.random.default_rng(1).integers(21, size=(DRAWS, 2, len(env.agents)), dtype=np.int32)

    def step(turn):
        if turn % env.max_cycles == 0:
            env.reset()
        counts = [world.get_num(team) for team in env.handles]
        for team, count, actions in zip(env.handles, counts, draws[turn % DRAWS], strict=True):
            world.get_observation(team)
            world.set_action(team, actions[:count])
        world.step()
        for team in env.handles:
            world.get_reward(team)
            world.get_alive(team)
        world.clear_dead()
        return sum(counts)

    return step


def vmas_batch(scenario, worlds, threads):
    """It is never reset, and keeps no gradients, both of which are in its favour."""
    import torch
    import vmas

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    env = vmas.make_env(scenario, num_envs=worlds, seed=1)
    draws = [env.get_random_actions() for _ in range(DRAWS)]

    def step(turn):
        env.step(draws[turn % DRAWS])
        return worlds * env.n_agents

    return step
