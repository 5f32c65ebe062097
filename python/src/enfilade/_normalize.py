"""Gymnasium's normalising wrappers for `vector_env`, with statistics of the rows that are active."""

from typing import Any

import numpy as np
from gymnasium.wrappers import vector
from numpy.typing import NDArray

from enfilade._engine import Floats

Infos = dict[str, Any]


class NormalizeObservation(vector.NormalizeObservation):
    """A row with no agent counts for nothing, and stays all 0."""

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Infos]:
        observations, infos = self.env.reset(seed=seed, options=options)
        return self._scaled(observations, infos), infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        observations, rewards, terminated, truncated, infos = self.env.step(actions)
        return self._scaled(observations, infos), rewards, terminated, truncated, infos

    def _scaled(self, observations: Floats, infos: Infos) -> Floats:
        if self.update_running_mean and infos["active"].any():
            self.obs_rms.update(observations[infos["active"]])
        scaled: NDArray[Any] = (observations - self.obs_rms.mean) / np.sqrt(self.obs_rms.var + self.epsilon)
        # A survivor's last observations are not active, but a value function needs them.
        scaled[~observations.any(axis=1)] = 0
        return scaled.astype(np.float32, copy=False)


class NormalizeReward(vector.NormalizeReward):
    """Each agent's return counts from its first action to its end."""

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Infos]:
        observations, infos = self.env.reset(seed=seed, options=options)
        self.accumulated_reward[:] = 0
        self._acting = infos["active"]
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        observations, rewards, terminated, truncated, infos = self.env.step(actions)
        returns = self.accumulated_reward * self.gamma + rewards
        if self.update_running_mean and self._acting.any():
            self.return_rms.update(returns[self._acting])
        self._acting = infos["active"]
        self.accumulated_reward = returns * self._acting
        return observations, rewards / np.sqrt(self.return_rms.var + self.epsilon), terminated, truncated, infos
