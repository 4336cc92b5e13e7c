"""What the tweet layers share: each is answered for a whole tweet at once."""

from collections.abc import Mapping, Sequence

from annotator.layers.base import MODEL, REST, TWEETS, Answer, Finding, Layer, Matched, Question, fold
from annotator.layers.settings import Settings
from annotator.text.sentence import Sentence, Tokens

READ_IT = [Question((), "whole")]


class WholeTweetLayer(Layer):
    source_kind = TWEETS
    editor = "spans"

    def decide(
        self, sentence: Sentence, matched: Mapping[Tokens, Matched], answers: Sequence[Answer], settings: Settings
    ) -> tuple[list[Finding], list[Question]]:
        if not answers:
            return [Finding(REST)], READ_IT
        return list(fold(answers).values()), READ_IT if answers[-1].origin == MODEL else []

    def guidelines(self, settings: Settings) -> str:
        return self._document("guidelines.md")
