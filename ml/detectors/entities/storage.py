"""Dataclasses of plain values and arrays, as a JSON file and an .npz file."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

Part = TypeVar("Part")


def save_parts(folder: Path, *parts: Any) -> None:
    for part in parts:
        stem = folder / type(part).__name__
        values = {field.name: getattr(part, field.name) for field in fields(part)}
        arrays: dict[str, Any] = {
            name: values.pop(name) for name in list(values) if isinstance(values[name], np.ndarray)
        }
        stem.with_suffix(".json").write_text(json.dumps(values), encoding="utf-8")
        np.savez(stem.with_suffix(".npz"), **arrays)


def load_part(folder: Path, kind: type[Part]) -> Part:
    stem = folder / kind.__name__
    with np.load(stem.with_suffix(".npz")) as arrays:
        return kind(**json.loads(stem.with_suffix(".json").read_bytes()), **arrays)
