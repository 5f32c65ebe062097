"""One battle, for PettingZoo."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces

from enfilade._engine import Bytes, Floats
from enfilade._errors import InputError
from enfilade._session import Common, FilePath, Outcome, Source, Step, as_floats, read_outcomes

Infos = dict[str, dict[str, Any]]


class ParallelEnv(Common, pettingzoo.ParallelEnv[str, Floats, Any]):
    """Dead tanks leave `agents`, and only `reset` starts another episode.

    A seat for missiles is an agent from the reset to the battle's end, whether or not it has a missile, since wrappers
    take no agent that joins later or comes back.
    """

    def __init__(
        self, source: Source, *, render_mode: str | None = "rgb_array", render_size: int = 512, **options: Any
    ) -> None:
        if options.get("battles", 1) != 1 or options.get("autoreset"):
            raise InputError("parallel_env is one battle that never resets by itself; vector_env has many that do")
        options = {"state": True, **options, "autoreset": False}
        session = self._start(source, options, render_mode, render_size, is_vector=False)
        self.metadata |= {"name": "enfilade", "is_parallelizable": True}
        self.possible_agents = [agent.name for agent in session.agents]
        self.agents = []
        self.outcome: Outcome | None = None
        """How the battle ended; None while it goes on, or if it has only run out of agents."""
        self._rows = {name: row for row, name in enumerate(self.possible_agents)}
        self.observation_spaces = dict.fromkeys(self._rows, session.observation_space())
        self._acting: list[str] = []
        self.action_spaces = dict.fromkeys(self._rows, session.action_space())
        if (state_space := session.state_space()) is not None:
            self.state_space = state_space

    def observation_space(self, agent: str) -> spaces.Space[Floats]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Floats], Infos]:
        observations, _, _, _, infos = self._by_agent(self._session.reset(seed), self.possible_agents)
        # Also if the battle has ended before any launch, which the first step then tells.
        self.agents = self.possible_agents.copy()
        return observations, infos

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Every active agent needs an action. Those of the dead and of empty seats are ignored."""
        return self._by_agent(self._session.step(self._rows_of(actions)), self.agents)

    def state(self) -> Floats:
        """The whole battle without fog."""
        return self._session.state().reshape(-1)

    def render(self) -> Bytes:
        """The whole map from above, as height x width x RGB."""
        return self._session.render(0, self.render_size)

    def record(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes a recording for the page, from now to the end of this episode."""
        self._session.record(path, 0, overwrite)

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> "ParallelEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _rows_of(self, actions: Mapping[str, Any]) -> Floats:
        if not isinstance(actions, Mapping):
            raise InputError(f"actions: expected a dict by agent, found {type(actions).__name__}")
        if strangers := actions.keys() - self._rows.keys():
            raise InputError(f"actions: there is no agent {strangers.pop()!r}")
        size = len(self.action_names)
        rows = np.zeros((len(self._rows), size), np.float32)
        for name in self._acting:
            if actions.get(name) is None:
                raise InputError(f"actions: {name!r} is alive, and has none")
            action = as_floats(actions[name], f"actions[{name!r}]")
            if action.size != size:
                raise InputError(f"actions[{name!r}]: expected {self.action_names}, found the shape {action.shape}")
            rows[self._rows[name]] = action.ravel()
        return rows

    def _by_agent(
        self, step: Step, names: list[str]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        rows = np.array([self._rows[name] for name in names], np.intp)
        self.agents = list(itertools.compress(names, ~(step.terminated | step.truncated)[rows]))
        self._acting = list(itertools.compress(names, step.active[rows]))
        self.outcome = read_outcomes(step.outcomes).get(0)

        def by_name(values: Any) -> dict[str, Any]:
            return dict(zip(names, values, strict=True))

        columns = {key: array[rows] if array.ndim > 1 else array[rows].tolist() for key, array in step.infos().items()}
        return (
            by_name(step.observations[rows]),
            by_name(step.rewards[rows].tolist()),
            by_name(step.terminated[rows].tolist()),
            by_name(step.truncated[rows].tolist()),
            {name: {key: values[index] for key, values in columns.items()} for index, name in enumerate(names)},
        )


def parallel_env(source: Source, **options: Any) -> ParallelEnv:
    """One battle as a PettingZoo `ParallelEnv`.

    `source` is a task's name, a scenario's path or a scenario as a dict. The options are `createEnvironment`'s, in
    snake case, with `policies` as paths by name; and `tallies`, `timeout`, `render_mode` and `render_size`.
    """
    return ParallelEnv(source, **options)
