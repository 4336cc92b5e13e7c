"""CoNLL-U, with labels in MISC as STREUSLE has them."""

from collections.abc import Iterator

from annotator.formats import streusle_misc
from annotator.formats.conll import COLUMNS, DEPREL, MISC, Block, Table, add_misc, blocks, split_comment
from annotator.formats.conll_sentences import ANNOTATED, NEW_DOCUMENT, sentences
from annotator.formats.expressions import Expression, Source, current_expressions, is_phrasal
from annotator.formats.files import InputFile
from annotator.layers.phrasal_verbs.matching import verb_of
from annotator.text.lemmas import verb_lemmas
from annotator.text.sentence import Sentence

_SIGNS_OF_LABELS = ("MWECat", "Supersense=", "Supersense[", ANNOTATED)


def read(file: InputFile) -> Iterator[Sentence]:
    annotated = _annotated_documents(file)

    def labels(table: Table, document: int) -> list[Expression] | None:
        return _expressions(table) if document in annotated else None

    return sentences(file, "conllu", (Table.of(block, COLUMNS) for block in blocks(file)), labels)


def _annotated_documents(file: InputFile) -> set[int]:
    """The numbers of the documents that carry labels. Their first sentences may have none, so this reads ahead."""
    tail = ""
    for chunk in file.chunks():
        if _has_labels(tail + chunk):
            break
        tail = chunk[-len(ANNOTATED) :]
    else:
        return set()
    annotated, document = set(), 0
    for block in blocks(file):
        document += any(split_comment(comment)[0] in NEW_DOCUMENT for comment in block.comments if "newdoc" in comment)
        if ANNOTATED in map(str.rstrip, block.comments) or (
            _has_labels(block.body) and _has_labels("|".join(Table.of(block, COLUMNS).column("MISC")))
        ):
            annotated.add(document)
    return annotated


def _has_labels(text: str) -> bool:
    return any(sign in text for sign in _SIGNS_OF_LABELS)


def _expressions(table: Table) -> list[Expression]:
    return [expression for expression, _ in streusle_misc.read_labels(table.column("MISC"), table.column("DEPREL"))]


def restore(sentence: Sentence) -> Source:
    table = Table.of(Block.of(sentence.original), COLUMNS)
    source = table.source()
    source.expressions = _expressions(table)
    return source


def clear_labels(sentence: Sentence, source: Source, keep: list[Expression]) -> list[Expression]:
    """Takes out of MISC the phrasal verbs that are not to be kept. Returns the expressions that stay there."""
    words, staying = source.words, []
    for expression, suffix in streusle_misc.read_labels([row[MISC] for row in words], [row[DEPREL] for row in words]):
        if expression in keep or not is_phrasal(sentence, expression):
            staying.append(expression)
        else:
            streusle_misc.remove_label(words[expression.tokens[0]], suffix)
    return staying


def render(sentence: Sentence, source: Source, opens_document: bool) -> str:
    words, expressions = source.words, current_expressions(sentence, source)
    present = clear_labels(sentence, source, keep=expressions)
    missing = [found for found in expressions if found not in present and found.category != "NotMWE"]
    for weak, group in ((False, missing), (True, source.weak_expressions)):
        for expression in group:
            streusle_misc.add_label(words[expression.tokens[0]], expression, _lemmas(sentence, expression), weak)
    for index, senses in source.supersenses.items():
        keys = ("Supersense[scene]", "Supersense[coding]") if len(set(senses)) > 1 else ("Supersense",)
        add_misc(words[index], *(f"{key}={sense}" for key, sense in zip(keys, senses, strict=False)))
    if opens_document and ANNOTATED not in source.comments:
        source.comments.append(ANNOTATED)
    return "\n".join([*source.comments, *map("\t".join, source.rows)]) + "\n\n"


def _lemmas(sentence: Sentence, expression: Expression) -> list[str]:
    assert sentence.syntax
    lemmas = {index: sentence.syntax.lemmas[index] or sentence.tokens[index].lower() for index in expression.tokens}
    if is_phrasal(sentence, expression):
        verb = verb_of(sentence, expression.tokens)
        lemmas[verb] = verb_lemmas(sentence, verb)[0]
    return list(lemmas.values())
