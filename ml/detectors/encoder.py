"""A pretrained Hugging Face encoder, read a word at a time. It needs the optional extra `goldsift[encoder]`."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from annotator.errors import GoldsiftError

if TYPE_CHECKING:
    import torch

DEFAULT_ENCODER = "FacebookAI/roberta-base"
BATCH_PIECES = 1024
WINDOW_PIECES = 256
WORD_PIECES = 6  # the tail of a longer word, such as a link, costs time and says little


class Window(NamedTuple):
    """A sentence, or as much of one as the model reads at once."""

    sentence: int
    pieces: list[int]
    starts: list[int]  # where each word begins in `pieces`


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise GoldsiftError(
            "The encoder detector needs PyTorch and Transformers, which are not installed. "
            "Run pip install 'goldsift[encoder]', or choose the default detector."
        )


class Encoder:
    """`name` is a model on the Hugging Face hub or a folder; "" stands for DEFAULT_ENCODER."""

    def __init__(self, name: str = "", cache: Path | None = None) -> None:
        require_extra()
        folder = Path(name).expanduser()
        self.name = str(folder.resolve()) if name and folder.is_dir() else name or DEFAULT_ENCODER
        self.cache = cache

    def _load(self, loader: Any, **options: Any) -> Any:
        try:
            return loader.from_pretrained(self.name, trust_remote_code=False, **options)
        except (OSError, ValueError) as error:
            raise GoldsiftError(
                f"Cannot load the encoder {self.name!r}. Give a Hugging Face name such as {DEFAULT_ENCODER}, or a "
                f"folder with a model's safetensors and tokeniser. The cause: {str(error).splitlines()[0]}"
            ) from error

    @cached_property
    def config(self) -> Any:
        from transformers import AutoConfig

        return self._load(AutoConfig)

    @cached_property
    def tokeniser(self) -> Any:
        from transformers import AutoTokenizer

        return self._load(AutoTokenizer)

    @cached_property
    def model(self) -> Any:
        from transformers import AutoModel, logging

        logging.set_verbosity_error()  # it would list the language-model head that goes unused
        logging.disable_progress_bar()
        return self._load(AutoModel, use_safetensors=True).float().to(self.device).eval().requires_grad_(False)

    @cached_property
    def device(self) -> "torch.device":
        import torch

        return torch.device(
            "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        )

    @property
    def depth(self) -> int:
        return self.config.num_hidden_layers

    @cached_property
    def has_bfloat16(self) -> bool:
        """Without support in the hardware, bfloat16 is slower than float32."""
        import torch

        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()

    def autocast(self) -> AbstractContextManager:
        import torch

        return torch.autocast(self.device.type, torch.bfloat16) if self.has_bfloat16 else nullcontext()

    def windows(self, sentences: Sequence[Sequence[str]]) -> list[Window]:
        """Every word is in exactly one window, in order."""
        words = list({word for sentence in sentences for word in sentence})
        if not words:
            return []
        split = self.tokeniser([" " + word for word in words], add_special_tokens=False)["input_ids"]
        pieces = {
            word: ids[:WORD_PIECES] or [self.tokeniser.unk_token_id] for word, ids in zip(words, split, strict=True)
        }
        frame = self.tokeniser("")["input_ids"]
        opening, closing_ = frame[:-1], frame[-1:]
        windows: list[Window] = []
        for index, sentence in enumerate(sentences):
            for position, word in enumerate(sentence):
                if position == 0 or len(windows[-1].pieces) + len(pieces[word]) >= WINDOW_PIECES:
                    windows.append(Window(index, list(opening), []))
                windows[-1].starts.append(len(windows[-1].pieces))
                windows[-1].pieces.extend(pieces[word])
        for window in windows:
            window.pieces.extend(closing_)
        return windows

    def inputs(self, batch: Sequence[Window]) -> dict[str, "torch.Tensor"]:
        """The model's arguments for a batch."""
        import torch

        lengths = torch.tensor([len(window.pieces) for window in batch])
        ids = torch.nn.utils.rnn.pad_sequence(
            [torch.tensor(window.pieces) for window in batch], True, self.tokeniser.pad_token_id or 0
        )
        mask = torch.arange(ids.shape[1]) < lengths[:, None]
        return {"input_ids": ids.to(self.device), "attention_mask": mask.long().to(self.device)}

    def embed(self, sentences: Sequence[Sequence[str]], layers: Sequence[int]) -> list[np.ndarray]:
        """A float16 array (words, layers, width) a sentence, of each word's first piece. Layers run 0 to `depth`."""
        keys = [hashlib.sha256(repr((list(layers), list(words))).encode()).digest() for words in sentences]
        with closing(self._store()) as store:
            known = {key: row[0] for key in keys for row in store.execute("SELECT v FROM words WHERE k = ?", [key])}
            missing = {key: words for key, words in zip(keys, sentences, strict=True) if key not in known}
            fresh = dict(zip(missing, self._compute(list(missing.values()), layers), strict=True))
            with store:
                store.executemany("INSERT OR IGNORE INTO words VALUES (?, ?)", fresh.items())
        known |= fresh
        return [np.frombuffer(known[key], np.float16).reshape(-1, len(layers), self.config.hidden_size) for key in keys]

    def _compute(self, sentences: Sequence[Sequence[str]], layers: Sequence[int]) -> list[bytes]:
        import torch

        windows = self.windows(sentences)
        vectors: dict[int, bytes] = {}
        with torch.no_grad(), self.autocast():
            for batch in batches(windows, BATCH_PIECES):
                states = self.model(**self.inputs([windows[i] for i in batch]), output_hidden_states=True).hidden_states
                chosen = torch.stack([states[layer] for layer in layers], dim=2).half().cpu().numpy()
                vectors |= {i: rows[windows[i].starts].tobytes() for i, rows in zip(batch, chosen, strict=True)}
        joined = [b""] * len(sentences)
        for i, window in enumerate(windows):
            joined[window.sentence] += vectors[i]
        return joined

    def _store(self) -> sqlite3.Connection:
        """One file a model. A model in a folder gets a new one whenever its files change."""
        path: Path | str = ":memory:"
        if self.cache:
            files = sorted((file.name, file.stat().st_mtime_ns) for file in Path(self.name).glob("*"))
            version = (self.name, getattr(self.config, "_commit_hash", None), files)
            self.cache.mkdir(parents=True, exist_ok=True)
            path = self.cache / f"{hashlib.sha256(repr(version).encode()).hexdigest()[:16]}.sqlite3"
        store = sqlite3.connect(path, timeout=60)
        store.execute("CREATE TABLE IF NOT EXISTS words (k BLOB PRIMARY KEY, v BLOB)")
        return store


def batches(windows: Sequence[Window], pieces: int) -> Iterator[list[int]]:
    """Indices of windows of like length, at most `pieces` a batch with padding."""
    batch: list[int] = []
    for index in sorted(range(len(windows)), key=lambda i: len(windows[i].pieces)):
        if batch and (len(batch) + 1) * len(windows[index].pieces) > pieces:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
