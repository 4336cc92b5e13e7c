"""Every detector by name, and detectors as folders or zip files. Importing this loads none of them."""

import json
import zipfile
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from annotator.errors import GoldsiftError, InputError
from annotator.text.sentence import ENTITIES, NONSTANDARD, PHRASAL_VERBS
from ml.detectors.base import Detector

DEFAULT = "default"
MANIFEST = "detector.json"

DETECTORS = {
    PHRASAL_VERBS: {
        "gap": "ml.detectors.phrasal_verbs.gap:GapBaseline",
        "tagger": "ml.detectors.phrasal_verbs.tagger:GappyTagger",
        "svm": "ml.detectors.phrasal_verbs.svm:PaperSvm",
        DEFAULT: "ml.detectors.phrasal_verbs.default:DefaultVerbs",
        "encoder": "ml.detectors.phrasal_verbs.encoder:EncoderVerbs",
    },
    NONSTANDARD: {
        "dictionary": "ml.detectors.nonstandard.dictionary:DictionaryWords",
        "two-step": "ml.detectors.nonstandard.two_step:TwoStep",
        "three-way": "ml.detectors.nonstandard.three_way:ThreeWay",
        DEFAULT: "ml.detectors.nonstandard.default:DefaultWords",
    },
    ENTITIES: {
        "basic": "ml.detectors.entities.basic:BasicCrf",
        "pipeline": "ml.detectors.entities.pipeline:PipelineCrf",
        "joint": "ml.detectors.entities.joint:JointCrf",
        DEFAULT: "ml.detectors.entities.default:DefaultEntities",
        "encoder": "ml.detectors.entities.encoder:EncoderEntities",
    },
}


def detector_class(layer: str, name: str = DEFAULT) -> type[Detector]:
    if layer not in DETECTORS:
        raise GoldsiftError(f"There is no layer {layer!r}. Choose one of: {', '.join(DETECTORS)}.")
    if name not in DETECTORS[layer]:
        raise GoldsiftError(f"There is no detector {name!r} for {layer}. Choose one of: {', '.join(DETECTORS[layer])}.")
    return resolve_name(DETECTORS[layer][name])


def save_detector(detector: Detector, folder: Path) -> None:
    """Creates the folder if need be. The manifest comes last, so a folder that has one is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    detector.save(folder)
    (folder / MANIFEST).write_text(json.dumps({"layer": detector.layer, "name": detector.name}), encoding="utf-8")


def load_detector(path: Path | str) -> Detector:
    """Loads what `save_detector` wrote, or a zip file of it. Needs no database."""
    path = Path(path)
    try:
        if path.is_dir():
            return _load_folder(path)
        with zipfile.ZipFile(path) as archive, TemporaryDirectory() as unpacked:
            archive.extractall(unpacked)
            return _load_folder(Path(unpacked))
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        cause = f"not a whole Goldsift detector ({error}). Give the zip file from the Models page, or its folder."
        raise InputError(str(path), cause) from error


def _load_folder(folder: Path) -> Detector:
    """The manifest may be one level down, as in a zip file of the folder itself."""
    manifests = list(folder.glob(MANIFEST)) or list(folder.glob(f"*/{MANIFEST}"))
    if len(manifests) != 1:
        raise ValueError(f"it should hold one {MANIFEST}, and holds {len(manifests)}")
    named = json.loads(manifests[0].read_text(encoding="utf-8"))
    return detector_class(named["layer"], named["name"]).load(manifests[0].parent)
