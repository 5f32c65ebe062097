"""From NumPy's or PyTorch's layers to a network file. The engine checks the network, and makes the file's bytes."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.wrappers.vector import NormalizeObservation

from enfilade._engine import Engine, Floats, to_json
from enfilade._errors import InputError
from enfilade._session import Common, FilePath, as_floats

Layer = tuple[Floats, Floats]

# PyTorch's modules go by their names here, so that it need not be installed.
ACTIVATIONS = {"Tanh": "tanh", "ReLU": "relu"}
INERT = {"Identity", "Flatten", "Dropout"}


def _floats(values: Any) -> Floats:
    return as_floats(values.detach().cpu().float() if hasattr(values, "detach") else values, "layers")


def _layer(weights: Any, biases: Any) -> Layer:
    weights = _floats(weights)
    if weights.ndim != 2:
        raise InputError(f"layers: expected weights of the shape (outputs, inputs), found {weights.shape}")
    biases = np.zeros(len(weights), np.float32) if biases is None else _floats(biases)
    if biases.shape != weights.shape[:1]:
        raise InputError(
            f"layers: weights are (outputs, inputs), so those of the shape {weights.shape} "
            f"need {len(weights)} biases; found the shape {biases.shape}"
        )
    return weights, biases


def _parts(items: Iterable[Any]) -> Iterator[Layer | str]:
    """The dense layers, and the names of the activations among them."""
    items = iter(items)
    for item in items:
        kind = type(item).__name__
        if kind == "Sequential":
            yield from _parts(item)
        elif kind == "Linear":
            yield _layer(item.weight, item.bias)
        elif kind in ACTIVATIONS:
            yield ACTIVATIONS[kind]
        elif isinstance(item, tuple | list) and len(item) == 2:
            yield _layer(*item)
        elif hasattr(item, "shape"):
            yield _layer(item, next(items, None))
        elif kind not in INERT:
            raise InputError(f"layers: expected (weights, biases), Linear, Tanh or ReLU; found {kind}")


def _read(items: Any, activation: str | None) -> tuple[list[Layer], str]:
    items = list(items) if isinstance(items, Iterable) else [items]
    parts = list(_parts(items))
    layers = [part for part in parts if not isinstance(part, str)]
    names = {part for part in parts if isinstance(part, str)}
    if names or any(type(item).__name__ in ("Linear", "Sequential") for item in items):
        if [isinstance(part, str) for part in parts] != [False, *[True, False] * (len(layers) - 1)]:
            raise InputError("layers: expected one activation between each two layers, and none before or after")
    if len(names | ({activation} if activation else set())) > 1:
        raise InputError("layers: a network has one kind of activation, and this has two")
    return layers, activation or next(iter(names), "tanh")


def _without_normalizing(layer: Layer, wrapper: Any) -> Layer:
    """The same layer, for observations that the wrapper has not scaled."""
    weights, biases = layer
    if weights.shape[1:] != wrapper.obs_rms.mean.shape:
        return layer  # The engine says what is wrong with it.
    scaled = weights / np.sqrt(wrapper.obs_rms.var.astype(np.float64) + wrapper.epsilon)
    return _floats(scaled), _floats(biases - scaled @ wrapper.obs_rms.mean)


def _write(path: Path, contents: bytes, overwrite: bool) -> None:
    """The file gets its name only once it is whole, so a full disk leaves the old one."""
    if path.exists() and not overwrite:
        raise InputError(f"{path}: it exists; to replace it, give overwrite=True")
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_network(
    path: FilePath, layers: Any, env: Any, *, activation: str | None = None, overwrite: bool = False
) -> None:
    """Writes a `.safetensors` network that observes and acts as the agents of `env` do.

    `layers` is a PyTorch `Sequential`, or a list of `(weights, biases)` with weights of the shape (outputs, inputs).
    For arrays, `activation` is "tanh", the default, or "relu". `env` may be closed or wrapped, and the statistics of a
    `NormalizeObservation` around it are folded into the first layer. Only `overwrite` lets it replace a file.
    """
    inner = getattr(env, "unwrapped", None)
    if not isinstance(inner, Common):
        raise InputError(f"env: expected the result of parallel_env or vector_env, found {type(env).__name__}")
    dense, activation = _read(layers, activation)
    while dense and env is not None:
        if isinstance(env, NormalizeObservation):
            dense[0] = _without_normalizing(dense[0], env)
        env = getattr(env, "env", None)
    network = {**inner._session.spec, "activation": activation}
    request = to_json({"call": "network", "network": network, "shapes": [weights.shape for weights, _ in dense]})
    with contextlib.closing(Engine()) as engine:
        _, file, _ = engine.call(request, b"".join(array.tobytes() for layer in dense for array in layer))
    _write(Path(path).resolve(), file.tobytes(), overwrite)
