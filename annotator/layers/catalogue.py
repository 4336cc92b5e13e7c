"""The layers that Goldsift has."""

from annotator.errors import GoldsiftError
from annotator.layers.base import Layer
from annotator.layers.entities.layer import Entities
from annotator.layers.nonstandard.layer import NonstandardWords
from annotator.layers.phrasal_verbs.layer import PhrasalVerbs

LAYERS: dict[str, Layer] = {layer.name: layer for layer in (PhrasalVerbs(), NonstandardWords(), Entities())}


def get_layer(name: str) -> Layer:
    if name not in LAYERS:
        raise GoldsiftError(f"Unknown layer {name!r}. Use one of: {', '.join(LAYERS)}.")
    return LAYERS[name]


def layers_of(source_kind: str) -> list[Layer]:
    return [layer for layer in LAYERS.values() if layer.source_kind == source_kind]
