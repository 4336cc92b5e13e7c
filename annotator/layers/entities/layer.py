from collections.abc import Sequence
from itertools import pairwise

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from annotator.layers.whole import WholeTweetLayer
from annotator.text.sentence import ENTITIES, Span

UNTYPED = "ENT"


class Entities(WholeTweetLayer):
    name = ENTITIES
    title = "Named entities"

    def tags(self, settings: Settings) -> Sequence[str]:
        return settings.entity_types or [UNTYPED]

    def clean(self, spans: Sequence[Span], settings: Settings) -> list[Span]:
        for span in spans:
            self._check_tag(span, settings, also=[UNTYPED, *settings.former_entity_types])
            if span.tokens[-1] - span.tokens[0] >= len(span.tokens):
                raise GoldsiftError(f"An entity has no gaps, but tokens {list(span.tokens)} have one.")
        for first, second in pairwise(spans):
            if second.tokens[0] <= first.tokens[-1]:
                raise GoldsiftError(f"Entities cannot overlap, but {list(first.tokens)} and {list(second.tokens)} do.")
        return [Span(span.tokens, span.tag) for span in spans]

    def conventions(self, settings: Settings) -> list[str]:
        def rule(things: str, counted: bool) -> str:
            return f"{things} are entities when they name one." if counted else f"{things} are never entities."

        types = ", ".join(settings.entity_types)
        return [
            rule("@mentions", settings.mentions_are_entities),
            rule("#hashtags", settings.hashtags_are_entities),
            f"The types are: {types}." if types else "Entities have no types.",
        ]

    def suggest(self, tokens: list[str], settings: Settings) -> list[Span]:
        from annotator.layers.entities.suggest import suggest

        return suggest(tokens, settings)
