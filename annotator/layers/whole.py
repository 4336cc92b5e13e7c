"""What the tweet layers share: each is answered for a whole tweet at once."""

from collections.abc import Mapping, Sequence

from annotator.layers.base import IMPORTED, REST, TWEETS, Answer, Finding, Layer, Matched, Question, fold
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
        known = fold(answers)
        rest = known.pop(REST, Finding(REST))
        # A ruling on one span displaces the weaker spans that overlap it.
        findings, taken = [rest], set[int]()
        for finding in reversed(known.values()):
            if not finding.decision or taken.isdisjoint(finding.tokens):
                findings.append(finding)
                taken.update(finding.tokens if finding.decision else ())
        return findings, READ_IT if rest.item_id is None and rest.origin != IMPORTED else []

    def guidelines(self, settings: Settings) -> str:
        return self._document("guidelines.md")
