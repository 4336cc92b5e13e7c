"""Import jobs: files in, triaged corpus out."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotator import limits
from annotator.errors import GoldsiftError, InputError
from annotator.formats.files import InputFile, input_files
from annotator.formats.lexicons import LEXICON_FORMATS, Skipped, read_lexicon
from annotator.formats.treebanks import TREEBANK_FORMATS, read_treebank
from annotator.formats.tweets import TWEET_FORMATS, read_tweets
from annotator.jobs.runner import Run, enqueue
from annotator.layers.base import TREEBANK, TWEETS
from annotator.layers.phrasal_verbs.lexicon import Entry
from annotator.models import Corpus, Job
from annotator.services.ingesting import Ingestion, discard_unfinished
from annotator.services.lexicon import store_entries
from annotator.services.triage import LANE, mark_stale, triage
from annotator.text.sentence import Sentence
from annotator.wording import counted

LEXICON = "lexicon"
FORMATS = {TREEBANK: list(TREEBANK_FORMATS), TWEETS: list(TWEET_FORMATS), LEXICON: list(LEXICON_FORMATS)}


@dataclass(frozen=True)
class ImportOptions:
    kind: str
    format: str | None = None
    encoding: str = "utf-8"
    text_column: str | None = None
    ignore_labels: bool = False

    def __post_init__(self) -> None:
        if self.format and self.format not in FORMATS[self.kind]:
            raise GoldsiftError(f"Unknown format {self.format!r}. Use one of: {', '.join(FORMATS[self.kind])}.")

    def read(self, file: InputFile) -> Iterator[Sentence]:
        is_treebank = self.kind == TREEBANK
        for sentence in (
            read_treebank(file, self.format) if is_treebank else read_tweets(file, self.format, self.text_column)
        ):
            if self.ignore_labels:
                sentence.labels = {}
            yield sentence


def request_import(
    *, corpus: Corpus, paths: Sequence[Path], options: ImportOptions, user: User | None = None, here: bool = False
) -> Job:
    title = f"Import {paths[0].name}" + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    arguments = {"paths": [str(path.absolute()) for path in paths], "options": asdict(options)}
    return enqueue(import_files, corpus, title, arguments, lane=LANE, user=user, here=here)


def keep_uploads(uploads: Iterable[UploadedFile]) -> list[Path]:
    """Put uploaded files where a worker finds them, each in its own folder so that names may repeat."""
    (settings.HOME / "uploads").mkdir(mode=0o700, exist_ok=True)
    paths = []
    for upload in uploads:
        if (upload.size or 0) > limits.UPLOAD_BYTES:
            raise InputError(str(upload.name), f"larger than {limits.UPLOAD_BYTES:,} bytes; import it by command")
        paths.append(Path(tempfile.mkdtemp(dir=settings.HOME / "uploads")) / str(upload.name))
        with paths[-1].open("wb") as copy:
            shutil.copyfileobj(upload, copy)
    return paths


def drop_uploads(paths: Iterable[str]) -> None:
    for path in map(Path, paths):
        if path.parent.parent == settings.HOME / "uploads":
            shutil.rmtree(path.parent, ignore_errors=True)


def import_files(run: Run, paths: list[str], options: dict[str, Any]) -> str:
    """A broken file is refused whole and fails the job; the other files still go in."""
    chosen = ImportOptions(**options)
    files = list(input_files(map(Path, paths), chosen.encoding))
    if not files:
        raise GoldsiftError(f"There are no files to import in {', '.join(Path(path).name for path in paths)}.")
    discard_unfinished(run)
    refused: list[InputError] = []
    notes = (_import_lexicons if chosen.kind == LEXICON else _import_texts)(run, files, chosen, refused)
    triage(run)
    if refused:
        raise GoldsiftError("\n".join([*map(str, refused), *(notes if len(refused) < len(files) else [])]))
    run.clean_ups.append(lambda: drop_uploads(paths))
    return "\n".join(notes)


def _import_texts(run: Run, files: list[InputFile], options: ImportOptions, refused: list[InputError]) -> list[str]:
    ingestion = Ingestion(run, options.kind)
    unit = "tweet" if options.kind == TWEETS else "sentence"
    bundled, repeated, total, done = len(ingestion.bundled), [], sum(file.size for file in files) or 1, 0
    for file in files:

        def report(count: int, file: InputFile = file, done: int = done) -> None:
            run.progress((done + file.size * file.fraction_read()) / total, f"{file.name}: {counted(count, unit)}")

        try:
            if run.corpus.sources.filter(digest=(digest := file.digest())).exists():
                repeated.append(file.name)
            else:
                ingestion.add(file.name, digest, options.read(file), report)
        except InputError as error:
            refused.append(error)
        done += file.size
    notes = [
        f"Imported {counted(ingestion.added, unit)} from {counted(len(files) - len(repeated) - len(refused), 'file')}."
    ]
    if repeated:
        notes.append(f"Skipped {counted(len(repeated), 'file')} that the corpus already has: {_some(repeated)}.")
    if ingestion.repeated_tweets:
        notes.append(f"Skipped {counted(ingestion.repeated_tweets, 'tweet')} whose id the corpus already has.")
    if bundled and not ingestion.bundled:
        notes.append(f"The corpus had no candidates, so it got the bundled lexicon of {bundled:,}.")
    if ingestion.new_candidates:
        notes.append(f"The labels added {counted(ingestion.new_candidates, 'candidate')}.")
    return notes


def _import_lexicons(run: Run, files: list[InputFile], options: ImportOptions, refused: list[InputError]) -> list[str]:
    added, skipped = 0, []
    for number, file in enumerate(files):
        lines: list[Entry | Skipped] = []
        try:
            for line in read_lexicon(file, options.format):
                lines.append(line)
                run.progress((number + file.fraction_read()) / len(files), f"{file.name}: {len(lines):,} read")
        except InputError as error:
            refused.append(error)
            continue
        with run.batch():
            if count := store_entries(run.corpus, [line for line in lines if isinstance(line, Entry)]):
                mark_stale(run.corpus)
        added += count
        skipped += [str(InputError(file.name, _why_skipped(s), s.line)) for s in lines if isinstance(s, Skipped)]
    notes = [f"Added {counted(added, 'candidate')}."]
    return [*notes, f"Skipped {counted(len(skipped), 'line')}:", *skipped] if skipped else notes


def _why_skipped(line: Skipped) -> str:
    return line.reason if line.text in line.reason else f"{line.text!r}: {line.reason}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (" and others" if len(names) > 5 else "")
