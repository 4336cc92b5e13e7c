"""What a corpus chooses about its layers and its queue."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    scheme: str = "broad"
    verdicts: dict[str, str] = field(default_factory=dict)  # rule row -> verdict, where it differs from the scheme's
    routing: str = "rules"
    votes: int = 1
    overlap: float = 1.0  # the share of items that get `votes` votes; the others get one
    gold_share: float = 0.0  # the share of served items that are hidden gold questions
    rule_threshold: float = 0.8  # a rule whose accuracy is surely below this is flagged
    target: float | None = None  # the corpus F at which to stop
    budget: int | None = None  # the number of decisions at which to stop
    auto_train: bool = True
    encoder: str = ""  # a Hugging Face name or a folder
    nsw_from: str = ""  # the corpus whose non-standard word detector the entity detectors use
    entity_types: list[str] = field(default_factory=list)  # none: untyped
    former_entity_types: list[str] = field(default_factory=list)  # still accepted in late labels
    slang_is_nonstandard: bool = True  # "lol", "omg"
    mentions_are_entities: bool = False
    hashtags_are_entities: bool = False
    words: list[str] = field(default_factory=list)  # added to the dictionary
