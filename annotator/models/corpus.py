"""The corpus, its text, and where every instance stands."""

from typing import TYPE_CHECKING

from django.db import models

from annotator.layers.settings import Settings
from annotator.models.fields import PackedField, TokensField
from annotator.models.prepared import prepared

if TYPE_CHECKING:
    from annotator.models.queue import Item


class Corpus(models.Model):
    name = models.CharField(max_length=64, unique=True)
    options = models.JSONField(default=dict)  # the Settings that were set
    guidelines = models.JSONField(default=dict)  # layer -> Markdown, where edited
    size = models.PositiveIntegerField(default=0)
    # An import shows its file by raising this, in one step. Whatever belongs to a later sentence is still hidden.
    last_sentence_id = models.BigIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)  # counts changes to the settings and the lexicon
    triaged_revision = models.PositiveIntegerField(default=0)
    deletions = models.PositiveIntegerField(default=0)  # how many have begun; each one moves sentences' positions
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def fresh(corpus_id: int) -> "Corpus":
        """Like `objects.get`, for calls that must be quick."""
        if not (found := _corpora(corpus_id)):
            raise Corpus.DoesNotExist
        return found[0]

    @property
    def settings(self) -> Settings:
        return Settings(**self.options)

    @property
    def sentences(self) -> models.QuerySet["Sentence"]:
        return Sentence.objects.filter(corpus=self, id__lte=self.last_sentence_id)

    @property
    def instances(self) -> models.QuerySet["Instance"]:
        return Instance.objects.filter(corpus=self, sentence_id__lte=self.last_sentence_id)

    @property
    def items(self) -> models.QuerySet["Item"]:
        return self.item_set.filter(sentence_id__lte=self.last_sentence_id)

    @property
    def sources(self) -> models.QuerySet["Source"]:
        return Source.objects.filter(corpus=self, ready=True)


@prepared
def _corpora(corpus_id: int) -> models.QuerySet[Corpus]:
    return Corpus.objects.filter(id=corpus_id)


class Source(models.Model):
    """One imported file."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    name = models.TextField()
    kind = models.CharField(max_length=16)  # "treebank" or "tweets"
    digest = models.CharField(max_length=64)
    ready = models.BooleanField(default=False)
    leaving = models.BooleanField(default=False)  # while it is being deleted, and positions have gaps
    size = models.PositiveIntegerField(default=0)
    particle_pairs = PackedField(default=dict)  # phrase -> how often the trees mark it `prt`
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "digest"], name="source_once")]


class Sentence(models.Model):
    """A sentence or tweet. Only its position ever changes."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    source = models.ForeignKey(Source, models.CASCADE)
    position = models.PositiveIntegerField()
    name = models.TextField()  # the source's id for it
    tweet_id = models.TextField(null=True)  # noqa: DJ001 (see `services.sentences.identity`)
    fingerprint = models.BigIntegerField(null=True)  # equal for tweets with identical tokens
    document = models.TextField()
    text = models.TextField()
    tokens = PackedField()
    offsets = PackedField()
    meta = PackedField()
    imported = PackedField(null=True)  # layer -> the file's own spans
    syntax = PackedField(null=True)
    format = models.CharField(max_length=16)
    original = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "position"], name="sentence_order"),
            models.Index(
                fields=["fingerprint", "corpus"], condition=models.Q(fingerprint__isnull=False), name="sentence_twins"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["tweet_id", "corpus"], condition=models.Q(tweet_id__isnull=False), name="tweet_once"
            )
        ]


class Candidate(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False, related_name="candidates")
    phrase = models.TextField()
    separable = models.BooleanField(null=True)
    retired = models.BooleanField(default=False)
    from_labels = models.BooleanField(db_default=False)  # only imported labels name it, so scoring must not count on it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "phrase"], name="candidate_once")]


class Instance(models.Model):
    """A stored `layers.base.Finding`: a set of tokens and its decision. Only `services.settling` decides."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False)
    layer = models.CharField(max_length=16)
    tokens = TokensField()
    decision = models.BooleanField(null=True)
    origin = models.CharField(max_length=16)
    tag = models.TextField()
    normal = models.TextField(null=True)  # noqa: DJ001
    probability = models.FloatField(null=True)
    item_id = models.BigIntegerField(null=True)
    phrase = models.TextField()
    rule = models.SmallIntegerField(null=True)
    matched = models.BooleanField()
    by_rule = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "layer", "tokens"], name="instance_once")]
        indexes = [models.Index(fields=["corpus", "layer", "phrase"], name="instance_phrase")]


class Tally(models.Model):
    """A running count, changed together with what it counts, so that summaries cost the same at any size."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    topic = models.CharField(max_length=16)
    key = PackedField()
    count = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "topic", "key"], name="tally_once")]
