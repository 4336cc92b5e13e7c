"""Reading settings as users write them: text from the command line, or JSON values."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from annotator.errors import GoldsiftError
from annotator.layers.phrasal_verbs.rules import ROWS, SCHEMES, VERDICTS, rule_table
from annotator.layers.settings import Settings


class Kind(NamedTuple):
    expected: str
    read: Callable[[Any], Any]  # raises ValueError, TypeError or KeyError for a bad value


def _one_of(*choices: str) -> Kind:
    return Kind(" or ".join(choices), lambda value: choices[choices.index(str(value).lower())])


def _number(convert: type[int | float], low: float, high: float) -> Kind:
    def read(value: Any) -> float:
        if not low <= (number := convert(str(value))) <= high:
            raise ValueError
        return number

    return Kind(f"a {'whole ' * (convert is int)}number from {low:,} to {high:,}", read)


def _optional(kind: Kind) -> Kind:
    return Kind(f"{kind.expected}, or none", lambda value: None if value in (None, "", "none") else kind.read(value))


def _read_text(value: Any) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise ValueError
    return value


def _read_words(value: Any) -> list[str]:
    text = value if isinstance(value, str) else " ".join(value)
    return list(dict.fromkeys(map(_read_text, text.replace(",", " ").split())))


_TRUTH = dict.fromkeys(["yes", "true", "on", "1"], True) | dict.fromkeys(["no", "false", "off", "0"], False)
_SWITCH = Kind("yes or no", lambda value: _TRUTH[str(value).lower()])
_SHARE = _number(float, 0, 1)
_TEXT = Kind("one line of text", _read_text)
_WORDS = Kind("words with commas between them", _read_words)
_RULES = {f"rule{number}": number for number in ROWS}

OPTIONS: dict[str, Kind] = {
    "scheme": _one_of(*SCHEMES),
    **dict.fromkeys(_RULES, _one_of(*VERDICTS)),
    "routing": _one_of("rules", "adaptive"),
    "votes": _number(int, 1, 100),
    "overlap": _SHARE,
    "gold_share": _number(float, 0, 0.5),
    "rule_threshold": _SHARE,
    "target": _optional(_SHARE),
    "budget": _optional(_number(int, 1, 10**9)),
    "auto_train": _SWITCH,
    "encoder": _TEXT,
    "nsw_from": _TEXT,
    "entity_types": _WORDS,
    "slang_is_nonstandard": _SWITCH,
    "mentions_are_entities": _SWITCH,
    "hashtags_are_entities": _SWITCH,
    "words": _WORDS,
}


def current_values(settings: Settings) -> dict[str, Any]:
    """Every option, in the form that `change_options` takes."""
    table = rule_table(settings)
    values = asdict(settings) | {key: table[number] for key, number in _RULES.items()}
    return {key: values[key] for key in OPTIONS}


def change_options(stored: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """What a corpus stores after the changes. An edited verdict outlasts a change of scheme."""
    values = {key: _read(key, value) for key, value in changes.items()}
    before = Settings(**stored)
    options = {**stored, **{key: value for key, value in values.items() if key not in _RULES}}
    schemes_own = rule_table(Settings(scheme=options.get("scheme", before.scheme)))
    verdicts = before.verdicts | {str(_RULES[key]): value for key, value in values.items() if key in _RULES}
    options["verdicts"] = {row: verdict for row, verdict in verdicts.items() if verdict != schemes_own[int(row)]}
    if "entity_types" in values:
        former = {*before.former_entity_types, *before.entity_types} - set(values["entity_types"])
        options["former_entity_types"] = sorted(former)
    return options


def _read(key: str, value: Any) -> Any:
    if key not in OPTIONS:
        raise GoldsiftError(f"Unknown setting {key!r}. The settings are: {', '.join(OPTIONS)}.")
    try:
        return OPTIONS[key].read(value.strip() if isinstance(value, str) else value)
    except (ValueError, TypeError, KeyError):
        raise GoldsiftError(f"{key} must be {OPTIONS[key].expected}, not {value!r}.") from None
