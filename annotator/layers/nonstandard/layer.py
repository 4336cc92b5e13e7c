from collections.abc import Sequence

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from annotator.layers.whole import WholeTweetLayer
from annotator.text.sentence import NONSTANDARD, Span


class NonstandardWords(WholeTweetLayer):
    name = NONSTANDARD
    title = "Non-standard words"

    def tags(self, settings: Settings) -> Sequence[str]:
        return ["ill-OOV"]

    def clean(self, spans: Sequence[Span], settings: Settings) -> list[Span]:
        for span in spans:
            self._check_tag(span, settings)
            if len(span.tokens) > 1:
                raise GoldsiftError(f"A non-standard word is one token. Send {list(span.tokens)} as separate spans.")
        return [Span(span.tokens, span.tag, span.normal and " ".join(span.normal.split())) for span in spans]

    def conventions(self, settings: Settings) -> list[str]:
        verdict = "are non-standard: mark them" if settings.slang_is_nonstandard else "are standard: leave them"
        return [f"Words like “lol” and “omg” {verdict}."]

    def suggest(self, tokens: list[str], settings: Settings) -> list[Span]:
        from annotator.layers.nonstandard.suggest import suggest

        return suggest(tokens, settings)
