"""Where routing stands, in figures and in words. It reads one row and the tallies, and imports no learner."""

from typing import Any, NamedTuple

from annotator.models import Corpus, Item
from annotator.reports.estimate_words import span
from annotator.services import tallies
from annotator.wording import counted
from ml.charts import Chart, Point, Series
from ml.models import Route
from ml.routing.stopping import CHECK, EXHAUSTED, GO_ON, LIMITED, REACHED, SPENT, Look, advise, checks_to_go


class Progress(NamedTuple):
    """A layer's items."""

    decisions: int  # answered in the main queue
    waiting: int  # open in the main queue
    checks: int  # answered spot checks
    answered: int  # of any purpose

    @classmethod
    def of(cls, corpus: Corpus, layer: str) -> "Progress":
        counts = {key[1:]: count for key, count in tallies.read(corpus, "items").items() if key[0] == layer}
        return cls(
            decisions=sum(counts.get((Item.QUEUE, state), 0) for state in (Item.DONE, Item.DISPUTED)),
            waiting=counts.get((Item.QUEUE, Item.OPEN), 0),
            checks=counts.get((Item.SPOT_CHECKS, Item.DONE), 0),
            answered=sum(count for (_, state), count in counts.items() if state == Item.DONE),
        )


def last_look(state: Route) -> Look | None:
    return Look(*state.looks[-1]) if state.looks else None


def report(corpus: Corpus, layer: str) -> dict[str, Any]:
    """`advice` is one of `stopping.ADVICE`, or None while adaptive routing is off or starting."""
    settings, progress = corpus.settings, Progress.of(corpus, layer)
    state = Route.objects.filter(corpus=corpus, layer=layer).first() or Route()
    last = last_look(state) if state.looked_at and settings.routing == "adaptive" else None
    found: dict[str, Any] = {
        "routing": settings.routing,
        "target": settings.target,
        "budget": settings.budget,
        "decisions": progress.decisions,
        "advice": None,
        "model_estimate": None,
        "checked": last and last._asdict(),
        "checks_to_go": checks_to_go(progress.checks, last_look(state)),
        "history": [{"decisions": decisions, "model_estimate": f} for decisions, f in state.history],
        "rounds": [Look(*look)._asdict() for look in state.looks],
    }
    if settings.routing == "adaptive" and state.active and state.history:
        found["model_estimate"] = expected = state.history[-1][1]
        goals: dict[str, Any] = {"target": settings.target, "budget": settings.budget}
        advice = advise(
            **goals, decisions=progress.decisions, expected=expected, last=last, to_go=found["checks_to_go"]
        )
        found["advice"] = EXHAUSTED if advice == GO_ON and not progress.waiting else advice
    return found | {"can_stop": found["advice"] in (REACHED, SPENT), "message": _message(found)}


def _message(found: dict[str, Any]) -> str:
    advice, target, budget, checked = found["advice"], found["target"], found["budget"], found["checked"]
    if found["routing"] != "adaptive":
        return "Adaptive routing is off."
    if advice is None:
        return "Adaptive routing is starting."
    if advice == REACHED:
        said = f"spot checks put F at {checked['value']:.1%} ({span(checked)}), "
        said += f"so the target of {_percent(target)} is very likely met"
        if checked["lexicon_only"]:
            return (
                f"You can stop, as far as the lexicon goes: among its matches, {said} there. Verbs that it lacks "
                "lower F further. To count them, an admin draws whole sentences to read, under “More about accuracy”."
            )
        return f"You can stop: {said}."
    if advice == LIMITED:
        return (
            f"More answers cannot confirm the target of {_percent(target)}: verbs that the lexicon lacks may hold F to "
            f"{checked['ceiling']:.0%}. Add to the lexicon, read more whole sentences, or lower the target."
        )
    if advice == SPENT:
        return f"You can stop: the budget of {counted(budget, 'decision')} is spent."
    if advice == CHECK:
        said, more = f"the model expects that the target of {_percent(target)} is met.", found["checks_to_go"]
        if more:
            return f"Time to spot-check: {said} {counted(more, 'more check')} will tell."
        return f"The spot checks will be counted in a moment: {said}"
    if advice == EXHAUSTED:
        said = "" if target is None else f", and the target of {_percent(target)} is not confirmed"
        return f"The model has no useful questions left{said}. Spot checks tell how accurate its decisions are."
    made = (
        f"{found['decisions']:,} of {counted(budget, 'decision')}"
        if budget
        else counted(found["decisions"], "decision")
    )
    said = f"Adaptive routing is on: {made} so far."
    if target is None and not budget:
        said += " With a target or a budget, Goldsift says when to stop."
    if target is not None:
        verdict = "confirmed" if checked and checked["value"] >= target else "met"
        said += f" Keep going: the target of {_percent(target)} is not {verdict} yet."
    return said


def _percent(share: float) -> str:
    return f"{share * 100:g}%"


def chart(found: dict[str, Any]) -> Chart:
    """Of a `report`."""
    own = [Point(point["decisions"], point["model_estimate"]) for point in found["history"]]
    checked = {look["decisions"]: (look["value"], look["low"], look["high"]) for look in found["rounds"]}
    series = [Series("The model's own guess", own)]
    if checked:
        series.append(Series("Spot checks, with 95% interval", [Point(at, *checked[at]) for at in sorted(checked)]))
    goal = None if found["target"] is None else ("Target", found["target"])
    return Chart("Estimated F against decisions", "Decisions", "Estimated F", series, goal)
