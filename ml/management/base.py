"""What this app's commands share."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from ml.inputs import INPUT_FORMATS, Inputs


def add_input_options(parser: CommandParser) -> None:
    parser.add_argument("--input-format", choices=INPUT_FORMATS, help="by default, told from the content")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--text-column", help="the header of a table's column of text")


def inputs_from(paths: list[Path], given: dict[str, Any]) -> Inputs:
    names = [str(path.absolute()) for path in paths]
    return Inputs(names, given["input_format"], given["encoding"], given["text_column"])
