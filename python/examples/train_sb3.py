"""Trains kite-v1 with Stable-Baselines3's PPO: python train_sb3.py [STEPS] [OUT]"""

import os
import sys

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

import enfilade


class Rows(VecEnv):
    """Stable-Baselines3 has a vector interface of its own. It has no masks, so a dead row's steps are each done."""

    def __init__(self, env):
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self):
        observations, infos = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self.active = infos["active"]
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, _, truncated, infos = self.env.step(self.actions)
        dones = ~(self.active & infos["active"])
        self.active = infos["active"]
        ends = [{} for _ in dones]
        for row in np.flatnonzero(truncated):
            ends[row] = {"TimeLimit.truncated": True, "terminal_observation": observations[row]}
        return observations * self.active[:, None], rewards, dones, ends

    def close(self):
        self.env.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    set_attr = env_method = None


steps = int(float(sys.argv[1])) if len(sys.argv) > 1 else 1_000_000
out = sys.argv[2] if len(sys.argv) > 2 else "kite.safetensors"
if os.path.exists(out):
    sys.exit(f"{out} exists; name another file")

torch.set_num_threads(1)  # The network is too small to gain from more.
with enfilade.vector_env("kite-v1", battles=64) as env:
    model = PPO(
        "MlpPolicy",
        Rows(env),
        n_steps=64,
        batch_size=2048,
        n_epochs=4,
        learning_rate=lambda left: 2e-3 * left,
        seed=1_000_000,  # Far from the seeds that it is then tried on.
        device="cpu",
    )
    model.learn(steps)
    actor = torch.nn.Sequential(*model.policy.mlp_extractor.policy_net, model.policy.action_net)
    enfilade.save_network(out, actor, env)
print(f"Fight it: npx enfilade run kite-v1 --policy red={out}")
