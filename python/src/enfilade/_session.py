"""What the two kinds of environment share: the engine's `createEnvironment`, with NumPy arrays."""

import json
import os
import re
import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from enfilade._engine import Bytes, Engine, Floats, Reply, to_json
from enfilade._errors import EngineError, InputError

FilePath = str | os.PathLike[str]
Source = FilePath | dict[str, Any]
Flags = NDArray[np.bool_]
Seeds = int | Sequence[int | None] | None

FLAG_COUNT = 5


class Agent(NamedTuple):
    """`id` is the tank's, or -1 for a seat that missiles take."""

    name: str
    id: int
    team: str
    policy: str


class Outcome(NamedTuple):
    """`winner` is a team's name, or None for a draw. `reason` is "elimination", "capture" or "time"."""

    winner: str | None
    reason: str
    tick: int


class Step(NamedTuple):
    """Each array has a row for each battle and agent. `outcomes` is for `read_outcomes`."""

    observations: Floats
    rewards: Floats
    terminated: Flags
    truncated: Flags
    active: Flags
    agent_terminated: Flags
    won: Flags
    masks: NDArray[np.int8]
    tallies: dict[str, Floats]
    outcomes: bytes

    def infos(self) -> dict[str, NDArray[Any]]:
        """The same keys in every step."""
        infos: dict[str, NDArray[Any]]
        infos = {"active": self.active, "agent_terminated": self.agent_terminated, "won": self.won, **self.tallies}
        return {**infos, "action_mask": self.masks} if self.masks.size else infos


def read_outcomes(text: bytes) -> dict[int, Outcome]:
    """By battle, for those that a step has ended."""
    return {battle: Outcome(**outcome) for battle, outcome in json.loads(text)} if text else {}


def _camel_case(name: object) -> object:
    return re.sub(r"_([a-z])", lambda match: match[1].upper(), name) if isinstance(name, str) else name


def _snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name)


def _engine_options(options: Mapping[str, Any]) -> dict[object, Any]:
    """The names of policies are the user's own, and stay as they are."""
    converted = {}
    for key, value in options.items():
        if isinstance(value, Mapping):
            value = dict(value) if key == "policies" else _engine_options(value)
        elif key == "control" and isinstance(value, list | tuple):
            value = [_camel_case(part) for part in value]
        if value is not None:
            converted[_camel_case(key)] = value
    return converted


def _named(agents: list[dict[str, Any]]) -> list[Agent]:
    """Tanks are numbered within their team, and missiles' seats within their team and weapon."""
    counts: dict[str, int] = {}
    named = []
    for agent in agents:
        prefix = agent["team"] if agent["id"] >= 0 else f"{agent['team']}_{agent['policy']}"
        counts[prefix] = counts.get(prefix, -1) + 1
        named.append(Agent(f"{prefix}_{counts[prefix]}", **agent))
    return named


def _or_random(seed: Any) -> Any:
    return secrets.randbits(31) if seed is None else seed


class Session:
    """Outlives its engine: a copy has none, and nor has one whose engine was lost, until `reset` starts another."""

    def __init__(self, source: Source, options: Mapping[str, Any], *, is_vector: bool) -> None:
        if isinstance(source, os.PathLike):
            source = os.path.abspath(source)
        elif not isinstance(source, str | dict):
            raise InputError(f"source: expected a task's name, a path or a dict, found {type(source).__name__}")
        self._opening = json.loads(
            to_json({"call": "open", "source": source, "options": _engine_options(options), "isVector": is_vector})
        )
        self._folder = os.getcwd()
        self._engine: Engine | None = None
        self._is_running = False
        self._is_closed = False
        self._tallies: list[str] = []
        description, low, others = self._open()
        self._bounds = [low.view(np.float32), others[: low.size].view(np.float32)]
        self._bounds += np.split(others[low.size :].view(np.float32), 2)
        self.battles: int = description["battles"]
        self.agents = _named(description["agents"])
        self.rows = self.battles * len(self.agents)
        self.spec: dict[str, Any] = description["spec"]
        self.observation_names: list[str] = description["observationNames"]
        self.action_names: list[str] = description["actionNames"]
        self.choice_names: list[str] = description["choiceNames"]

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_engine": None, "_is_running": False, "_is_closed": False}

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(self._bounds[0], self._bounds[1], dtype=np.float32)

    def state_space(self) -> spaces.Space[Any] | None:
        return spaces.Box(self._bounds[2], self._bounds[3], dtype=np.float32) if self._bounds[2].size else None

    def action_space(self) -> spaces.Space[Any]:
        if self.choice_names:
            return spaces.Discrete(len(self.choice_names))
        return spaces.Box(-1, 1, (len(self.action_names),), np.float32)

    @cached_property
    def state_names(self) -> list[str]:
        """Asked for only when wanted, as a large battle has millions."""
        return list(self._started().call(to_json({"call": "stateNames"}))[0]["names"])

    def reset(self, seed: Seeds) -> Step:
        engine = self._started()
        if not self._is_running:
            # As Gymnasium asks, so that unseeded copies do not all play the same episodes.
            seed = [_or_random(one) for one in seed] if isinstance(seed, list | tuple) else _or_random(seed)
        reply = engine.call(to_json({"call": "reset", "seed": seed}))
        self._tallies = [_snake_case(name) for name in reply[0]["tallies"]]
        self._is_running = True
        return self._step_of(reply)

    def step(self, actions: Floats) -> Step:
        return self._step_of(self._running("step").call(b"", actions.tobytes()))

    def state(self) -> Floats:
        _, state, _ = self._running("state").call(to_json({"call": "state"}))
        return state.view(np.float32).reshape(self.battles, -1)

    def render(self, battle: int, size: int) -> Bytes:
        reply, pixels, _ = self._running("render").call(to_json({"call": "render", "battle": battle, "size": size}))
        return pixels.reshape(reply["shape"])

    def record(self, path: FilePath, battle: int, overwrite: bool) -> None:
        request = {"call": "record", "battle": battle, "path": os.path.abspath(path), "overwrite": overwrite}
        self._running("record").call(to_json(request))

    def close(self) -> None:
        self._is_closed = True
        if self._engine:
            self._engine.close()

    def _open(self) -> Reply:
        engine = Engine(self._folder)
        try:
            reply = engine.call(to_json({**self._opening, "client": os.getpid()}))
        except BaseException:
            engine.close()
            raise
        self._engine, self._is_running = engine, False
        return reply

    def _started(self) -> Engine:
        if self._is_closed:
            raise EngineError("The environment is closed")
        if self._engine is None or self._engine.lost:
            self._open()
        assert self._engine
        return self._engine

    def _running(self, call: str) -> Engine:
        if self._is_closed:
            raise EngineError("The environment is closed")
        if self._engine and self._engine.lost:
            raise EngineError(f"{self._engine.lost}. Call reset to start another")
        if self._engine is None or not self._is_running:
            raise EngineError(f"Call reset before {call}")
        return self._engine

    def _step_of(self, reply: Reply) -> Step:
        """In the order in which src/bridge/session.ts sends them."""
        _, observations, others = reply
        rows = self.rows
        floats: Floats = np.ndarray((1 + len(self._tallies), rows), np.float32, others)
        flags: Flags = np.ndarray((FLAG_COUNT, rows), np.bool_, others, floats.nbytes)
        masks_at = floats.nbytes + flags.nbytes
        masks: NDArray[np.int8] = np.ndarray((rows, len(self.choice_names)), np.int8, others, masks_at)
        return Step(
            np.ndarray((rows, len(self.observation_names)), np.float32, observations),
            floats[0],
            flags[0],
            flags[1],
            flags[2],
            flags[3],
            flags[4],
            masks,
            dict(zip(self._tallies, floats[1:], strict=True)) if self._tallies else {},
            others[masks_at + masks.nbytes :].tobytes(),
        )


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: expected numbers: {error}") from None


class Common:
    """The attributes that both kinds of environment have beyond their standard's."""

    _session: Session
    render_mode: str | None
    render_size: int
    metadata: dict[str, Any]

    def _start(
        self, source: Source, options: Mapping[str, Any], mode: str | None, size: int, *, is_vector: bool
    ) -> Session:
        if mode not in (None, "rgb_array"):
            raise InputError(f'render_mode: expected "rgb_array" or None, found {mode!r}')
        self.render_mode, self.render_size = mode, size
        self._session = Session(source, options, is_vector=is_vector)
        spec = self._session.spec
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": spec["tickRate"] / spec["every"]}
        return self._session

    @property
    def roster(self) -> list[Agent]:
        """The agents of one battle, in the order of their rows."""
        return self._session.agents

    @property
    def observation_names(self) -> list[str]:
        return self._session.observation_names

    @property
    def action_names(self) -> list[str]:
        return self._session.action_names

    @property
    def choice_names(self) -> list[str]:
        """The discrete actions, by their number; none if actions are continuous."""
        return self._session.choice_names

    @property
    def state_names(self) -> list[str]:
        return self._session.state_names
