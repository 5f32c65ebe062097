"""Enfilade's battles as PettingZoo and Gymnasium environments. The engine runs in a Node child process."""

from enfilade._errors import EnfiladeError, EngineError, InputError, PolicyError
from enfilade._network import save_network
from enfilade._normalize import NormalizeObservation, NormalizeReward
from enfilade._parallel import ParallelEnv, parallel_env
from enfilade._session import Agent, Outcome
from enfilade._vector import VectorEnv, vector_env

__all__ = [
    "Agent",
    "EnfiladeError",
    "EngineError",
    "InputError",
    "NormalizeObservation",
    "NormalizeReward",
    "Outcome",
    "ParallelEnv",
    "PolicyError",
    "VectorEnv",
    "parallel_env",
    "save_network",
    "vector_env",
]
