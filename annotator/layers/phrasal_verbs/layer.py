from collections.abc import Mapping, Sequence

from annotator.errors import GoldsiftError
from annotator.layers.base import IMPORTED, MODEL, REST, RULE, TREEBANK, Answer, Finding, Layer, Matched, Question, fold
from annotator.layers.phrasal_verbs.matching import describe
from annotator.layers.phrasal_verbs.rules import (
    ACCEPT,
    ASK,
    ROWS,
    SCHEMES,
    contested,
    default_tag,
    questions,
    rule_table,
)
from annotator.layers.settings import Settings
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span, Tokens

# A label may arrive after the scheme has changed, so either scheme's tags are understood.
ALL_TAGS = [tag for scheme in SCHEMES.values() for tag in scheme.tags]


class PhrasalVerbs(Layer):
    name = PHRASAL_VERBS
    title = "Phrasal verbs"
    source_kind = TREEBANK
    editor = "choice"

    def tags(self, settings: Settings) -> Sequence[str]:
        return SCHEMES[settings.scheme].tags

    def decide(
        self, sentence: Sentence, matched: Mapping[Tokens, Matched], answers: Sequence[Answer], settings: Settings
    ) -> tuple[list[Finding], list[Question]]:
        if not matched and not answers:
            return [], []
        known = fold(answers, matched)
        table = rule_table(settings)
        verdicts = {tokens: table[match.rule] for tokens, match in matched.items()}
        # What people call a phrasal verb competes with its neighbours, whatever its row says.
        groups = questions(verdicts | {tokens: ASK for tokens, finding in known.items() if finding.decision})
        undecidable = {tokens for group in groups for tokens in group if tokens not in known}
        if known:
            undecidable |= contested(verdicts)

        findings = [known[REST]] if REST in known else []
        for tokens, (phrase, rule, probability) in matched.items():
            by_rule = None if tokens in undecidable else verdicts[tokens] == ACCEPT
            decision, origin, tag, item_id = None, "", "", None
            if finding := known.get(tokens):
                decision, origin, tag, item_id = finding.decision, finding.origin, finding.tag, finding.item_id
            elif settings.routing == "adaptive" and probability is not None:
                decision, origin = probability >= 0.5, MODEL
            elif by_rule is not None:
                decision, origin = by_rule, RULE
            tag = tag_in_scheme(tag, origin, rule, settings)
            findings.append(
                Finding(tokens, decision, origin, tag, None, probability, item_id, phrase, rule, True, by_rule)
            )
        for tokens, finding in known.items():
            if tokens and tokens not in matched and finding.decision is not False:
                match = describe(sentence, tokens)
                tag = tag_in_scheme(finding.tag, finding.origin, match.rule, settings)
                findings.append(finding._replace(tag=tag, phrase=finding.phrase or match.phrase, rule=match.rule))

        return findings, [
            Question(tuple(group), "conflict" if len(group) > 1 else "rule")
            for group in groups
            if any(tokens not in known for tokens in group)
        ]

    def clean(self, spans: Sequence[Span], settings: Settings) -> list[Span]:
        for span in spans:
            self._check_tag(span, settings, also=ALL_TAGS)
            if len(span.tokens) < 2:
                raise GoldsiftError(f"A phrasal verb has a verb and a particle, but {list(span.tokens)} is one token.")
        return [Span(span.tokens, "PV" if settings.scheme == "broad" else span.tag) for span in spans]

    def guidelines(self, settings: Settings) -> str:
        return self._document(f"guidelines_{settings.scheme}.md")


def tag_in_scheme(tag: str, origin: str, rule: int, settings: Settings) -> str:
    """An imported category stays; any other tag is one of the scheme's."""
    if tag in SCHEMES[settings.scheme].tags or (origin == IMPORTED and tag not in ("", "PV")):
        return tag
    return default_tag(settings.scheme, ROWS[rule].label)
