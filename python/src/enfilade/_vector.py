"""Many battles, for Gymnasium."""

from typing import Any

import gymnasium.vector
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from enfilade._engine import Bytes, Floats
from enfilade._errors import InputError
from enfilade._session import Common, FilePath, Flags, Outcome, Seeds, Source, Step, as_floats, read_outcomes


class VectorEnv(Common, gymnasium.vector.VectorEnv[Floats, ArrayLike, Any]):
    """A row for each battle and agent, battle by battle.

    A row's episode is its battle's, since it can only start again with that. So a dead agent's row is masked by
    `infos["active"]`, with no observations or reward, and is terminated when the battle ends.
    """

    def __init__(
        self, source: Source, *, render_mode: str | None = "rgb_array", render_size: int = 512, **options: Any
    ) -> None:
        # Gymnasium 1.1 closes what is collected, and one that is refused has nothing to close.
        self.closed = True
        if options.get("autoreset") is False:
            raise InputError("autoreset: vector_env always starts an ended battle anew; parallel_env never does")
        session = self._start(source, options, render_mode, render_size, is_vector=True)
        self.closed = False
        self.metadata["autoreset_mode"] = gymnasium.vector.AutoresetMode.NEXT_STEP
        self.battles = session.battles
        self.num_envs = session.rows
        self.single_observation_space = session.observation_space()
        self.single_action_space = session.action_space()
        self.single_state_space = session.state_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._outcomes = b""
        size = len(session.action_names)
        ends = [(size,), ()] if size == 1 else [(size,)]
        starts = [(self.num_envs,), (self.battles, len(session.agents))]
        self._action_shapes = {start + end for start in starts for end in ends}

    @property
    def outcomes(self) -> dict[int, Outcome]:
        """By battle, for those that the last step ended. One that has only run out of agents has none."""
        return read_outcomes(self._outcomes)

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        """Battle `i` gets `seed + i`, or the `i`th of a list, where None goes on from its last seed.

        A list may also have a seed for each row. A battle then gets the first among its rows.
        """
        if options and "reset_mask" in options:
            raise InputError("options: reset_mask is not offered, as ended battles start anew by themselves")
        if isinstance(seed, list | tuple | np.ndarray) and len(seed) == self.num_envs:
            by_battle = np.array(seed, object).reshape(self.battles, -1)
            seed = [next((one for one in seeds if one is not None), None) for seeds in by_battle]
        step = self._session.reset(seed)
        if isinstance(seed, int) and seed >= 0:
            super().reset(seed=seed)
        return step.observations, self._infos(step)

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """The arrays are new ones each time. The actions of rows that are not active are ignored."""
        rows = as_floats(actions, "actions")
        if rows.shape not in self._action_shapes:
            raise InputError(f"actions: expected the shape {self.action_space.shape}, found {rows.shape}")
        step = self._session.step(rows)
        return step.observations, step.rewards, step.terminated, step.truncated, self._infos(step)

    def state(self) -> Floats:
        """Each whole battle without fog, a row for each. It needs the option `state`."""
        return self._session.state()

    def render(self) -> tuple[Any, ...]:
        """A picture for each row. The rows of a battle share one array."""
        return tuple(picture for picture in map(self.render_battle, range(self.battles)) for _ in self.roster)

    def render_battle(self, battle: int = 0) -> Bytes:
        """The whole map from above, as height x width x RGB."""
        return self._session.render(battle, self.render_size)

    def record(self, path: FilePath, battle: int = 0, *, overwrite: bool = False) -> None:
        """Writes a recording of one battle for the page, from now to the end of its episode."""
        self._session.record(path, battle, overwrite)

    def close_extras(self, **_: Any) -> None:
        self._session.close()

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _infos(self, step: Step) -> dict[str, Any]:
        self._outcomes = step.outcomes
        infos = step.infos()
        # Gymnasium's masks of the rows that have each key.
        return infos | dict.fromkeys([f"_{key}" for key in infos], np.ones(self.num_envs, np.bool_))


def vector_env(source: Source, battles: int = 1, **options: Any) -> VectorEnv:
    """Many battles as a Gymnasium `VectorEnv`, with a row for each battle and agent.

    `source` and the options are as for `parallel_env`.
    """
    return VectorEnv(source, battles=battles, **options)
