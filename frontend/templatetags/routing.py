"""What the dashboard's panel of adaptive routing shows."""

from django import template
from django.utils.safestring import SafeString

from annotator.models import Corpus
from frontend.charts import figure
from frontend.routing_form import RoutingForm
from ml.routing.state import chart
from ml.training.suggesting import is_adaptive

register = template.Library()


@register.simple_tag
def routing_form(corpus: Corpus) -> RoutingForm:
    target, budget = corpus.settings.target, corpus.settings.budget
    percent = None if target is None else f"{target * 100:g}"
    return RoutingForm(initial={"adaptive": is_adaptive(corpus), "target": percent, "budget": budget})


@register.simple_tag
def routing_chart(report: dict[str, object]) -> SafeString:
    return figure(chart(report))
