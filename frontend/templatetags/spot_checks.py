"""The estimate, as the dashboard and its own page show it."""

from typing import Any

from django import template

from annotator.layers.phrasal_verbs.rules import ROWS
from annotator.reports import estimate_words as words

register = template.Library()
register.filter("span", words.span)


@register.inclusion_tag("frontend/parts/estimate.html", takes_context=True)
def spot_check_summary(context: template.Context, layer: str, report: words.Report) -> dict[str, Any]:
    said = [words.headline(report), *words.caveats(report), words.advice(report)]
    return {**flagged_rules(context, report), "layer": layer, "report": report, "said": " ".join(said)}


@register.inclusion_tag("frontend/parts/flagged_rules.html", takes_context=True)
def flagged_rules(context: template.Context, report: words.Report) -> dict[str, Any]:
    flagged = [
        rule | {"warning": words.warning(rule, report["rule_threshold"]), "reason": ROWS[rule["rule"]].reason}
        for rule in report.get("rules", ())
        if rule["flagged"]
    ]
    return {"corpus": context["corpus"], "is_admin": context["is_admin"], "flagged": flagged}
