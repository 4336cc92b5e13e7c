"""What annotators are told."""

from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from annotator.layers.base import Layer
from annotator.models import Corpus


def markdown_html(source: str) -> str:
    """HTML stays text and images are not shown. A table takes the focus, so that keys can scroll a wide one."""
    html = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(source)
    return mark_safe(html.replace("<table>", '<table tabindex="0">'))


def guidelines_source(corpus: Corpus, layer: Layer) -> str:
    return corpus.guidelines.get(layer.name) or layer.guidelines(corpus.settings)


def guidelines_html(corpus: Corpus, layer: Layer) -> str:
    """The corpus's settings, then its guidelines. HTML in either stays text."""
    conventions = format_html_join("", "<li>{}</li>", ([line] for line in layer.conventions(corpus.settings)))
    heading = f"<h2>In this corpus</h2><ul>{conventions}</ul>" if conventions else ""
    return mark_safe(heading + markdown_html(guidelines_source(corpus, layer)))
