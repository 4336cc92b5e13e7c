"""A labelled corpus with its labels hidden, and a simulated annotator who gives them back."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from random import Random

import numpy as np

from annotator.layers.base import Matched
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ACCEPT, REJECT, questions, rule_table
from annotator.layers.settings import Settings
from annotator.text.sentence import Span, Tokens
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.catalogue import detector_class
from ml.detectors.evaluation import cross_validate
from ml.detectors.scoring import Counts, count
from ml.routing.order import HEAD
from ml.routing.tweets import learn, reader, tweet_ranks
from ml.routing.verb_instances import UNKNOWN, Instances
from ml.routing.verbs import Opinion

PAPER, RANDOM, ADAPTIVE = STRATEGIES = ("paper", "random", "adaptive")


class Replay(ABC):
    growth: float
    """A batch is at least this share of the decisions so far, which bounds the number of updates."""
    paper_size: int
    """Questions in the paper's queue."""

    def start(self, strategy: str, seed: int, error_rate: float = 0.0) -> None:
        """Forget every answer. The annotator misjudges each thing in a question at `error_rate`."""
        self.strategy, self.seed, self.random, self.error_rate = strategy, seed, Random(seed), error_rate
        self._forget()

    @abstractmethod
    def _forget(self) -> None: ...

    @abstractmethod
    def update(self, wanted: int) -> tuple[Counts, list[int]]:
        """Learn from the answers. Returns how the corpus stands against the labels, and the next questions."""

    @abstractmethod
    def answer(self, numbers: Collection[int]) -> None: ...

    def _errs(self) -> bool:
        return self.random.random() < self.error_rate


class VerbReplay(Replay):
    """Of an example that is not complete, only the instances that have a label take part."""

    growth = 0.08

    def __init__(self, examples: Sequence[Example], lexicon: Lexicon, settings: Settings) -> None:
        self.table, self.gold_count = rule_table(settings), sum(len(example.spans) for example in examples)
        self.places: list[tuple[int, Tokens]] = []  # each instance's example and tokens
        self.members: dict[int, list[int]] = {}  # each question's instances, by the first of them
        self.asked: list[int] = []  # the paper's queue
        sentences = []
        gold: list[bool] = []
        for at, example in enumerate(examples):
            marked = {span.tokens for span in example.spans}
            matched = {
                match.tokens: Matched(match.phrase, match.rule)
                for match in sorted(find_matches(example.sentence, lexicon), key=lambda match: match.tokens)
                if example.complete or match.tokens in marked | example.negatives
            }
            index = {tokens: len(gold) + offset for offset, tokens in enumerate(matched)}
            for group in questions({tokens: self.table[match.rule] for tokens, match in matched.items()}):
                self.asked.append(first := index[group[0]])
                self.members[first] = [index.pop(tokens) for tokens in group]
            self.members |= {alone: [alone] for alone in index.values()}
            self.places += [(at, tokens) for tokens in matched]
            gold += [tokens in marked for tokens in matched]
            sentences += [(example.sentence, matched)] * bool(matched)
        self.instances, self.gold, self.paper_size = Instances.of(sentences), np.array(gold, bool), len(self.asked)
        self.questions = np.zeros(len(gold), int)
        for number, members in self.members.items():
            self.questions[members] = number
        self.verdicts = np.array([self.table[rule] for rule in self.instances.rules.tolist()], str)

    def _forget(self) -> None:
        self.answers = np.full(len(self.gold), UNKNOWN)
        self.queue = self.asked
        if self.strategy == RANDOM:
            self.queue = np.unique(self.questions[self.verdicts != REJECT]).tolist()
            self.random.shuffle(self.queue)

    def update(self, wanted: int) -> tuple[Counts, list[int]]:
        unknown, queue = self.answers == UNKNOWN, self.queue
        if self.strategy == PAPER:
            marked = np.where(unknown, (self.verdicts == ACCEPT) & ~np.isin(self.questions, self.asked), self.answers)
        else:
            instances = self.instances._replace(answers=self.answers)
            self.opinion = Opinion(instances, instances.labelled(), self.table)
            marked = self.opinion.probabilities >= 0.5
        if self.strategy == ADAPTIVE:
            ranks = self.opinion.ranks(self.questions, min(wanted, HEAD))
            queue = np.argsort(ranks, kind="stable").tolist()
        waiting = set(self.questions[unknown].tolist())
        counts = Counts(int((marked * self.gold).sum()), int(marked.sum()), self.gold_count)
        return counts, [number for number in queue if number in waiting][:wanted]

    def answer(self, numbers: Collection[int]) -> None:
        for index in (index for number in numbers for index in self.members[number]):
            self.answers[index] = self.gold[index] != self._errs()


class TweetReplay(Replay):
    """With `folds`, each tweet is read by a detector that learned from the other folds, and by no later one."""

    def __init__(
        self, layer: str, examples: Sequence[Example], context: Context, folds: int | None = None, typed: bool = False
    ) -> None:
        self.layer, self.examples, self.context, self.folds, self.typed = layer, examples, context, folds, typed
        self.paper_size, self.growth = len(examples), 0.03 if folds else 0.3
        self._given: dict[int, list[Prediction]] = {}  # by seed

    def _forget(self) -> None:
        self.answers: dict[int, list[Span]] = {}
        self.queue = list(range(len(self.examples)))
        if self.strategy == RANDOM:
            self.random.shuffle(self.queue)

    def update(self, wanted: int) -> tuple[Counts, list[int]]:
        queue = [number for number in self.queue if number not in self.answers]
        self.guesses = dict(zip(queue, self._predict(queue), strict=True))
        standing = self.guesses | {number: Prediction(spans) for number, spans in self.answers.items()}
        counts = sum((count(self.examples[number], each, self.typed) for number, each in standing.items()), Counts())
        if self.strategy == ADAPTIVE:
            tokens = [self.examples[number].sentence.tokens for number in queue]
            ranks = tweet_ranks(tokens, [guess.risk for guess in self.guesses.values()], min(wanted, HEAD))
            queue = [queue[at] for at in np.argsort(ranks, kind="stable")]
        return counts, queue[:wanted]

    def _predict(self, queue: list[int]) -> list[Prediction]:
        if self.strategy == PAPER or not queue:
            return [Prediction([]) for _ in queue]
        if self.folds:
            if self.seed not in self._given:
                kind = detector_class(self.layer)
                found = cross_validate(kind, self.examples, self.context, self.folds, seed=self.seed)
                self._given[self.seed] = found.predictions
            return [self._given[self.seed][number] for number in queue]
        taught = [Example(self.examples[number].sentence, spans) for number, spans in sorted(self.answers.items())]
        read = reader(self.layer, learn(self.layer, taught, self.context), self.context.settings)
        return read([self.examples[number].sentence for number in queue])

    def answer(self, numbers: Collection[int]) -> None:
        """An erring annotator overlooks true spans, and lets false suggestions stand."""
        for number in numbers:
            true = self.examples[number].spans
            covered = {index for span in true for index in span.tokens}
            false = [span for span in self.guesses[number].spans if covered.isdisjoint(span.tokens)]
            kept = [span for span in true if not self._errs()] + [span for span in false if self._errs()]
            self.answers[number] = sorted(kept, key=lambda span: span.tokens)
