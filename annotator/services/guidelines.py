from django.db import transaction

from annotator.layers.base import Layer
from annotator.models import Corpus


@transaction.atomic
def save_guidelines(corpus: Corpus, layer: Layer, markdown: str) -> None:
    """Empty or unedited text leaves the default in force, which follows the scheme."""
    corpus.refresh_from_db(from_queryset=Corpus.objects.select_for_update(no_key=True))
    markdown = markdown.replace("\r\n", "\n").strip()
    corpus.guidelines[layer.name] = "" if markdown == layer.guidelines(corpus.settings).strip() else markdown
    corpus.save(update_fields=["guidelines"])
