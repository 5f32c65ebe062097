class EnfiladeError(Exception):
    """The base of this package's exceptions."""


class InputError(EnfiladeError, ValueError):
    """A fault in a scenario, an option, a seed, an action or a network. The message has one line a problem."""


class PolicyError(EnfiladeError, RuntimeError):
    """A fixed policy's code threw, or gave no answer in time."""


class EngineError(EnfiladeError, RuntimeError):
    """The engine could not start, has ended, or cannot take this call now."""
