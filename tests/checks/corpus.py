"""A corpus on which row 3 is always wrong, and rows 1 and 8 are always right."""

from tests.support.samples import BRING_UP, GO_OVER, OVER_THERE


def sentences(each):
    return [BRING_UP, GO_OVER, OVER_THERE] * each


def truth(item):
    return [option for option in item["options"] if option["phrase"] == "bring up"]


def do_checks(member, count, answer=truth, layer="phrasal_verbs"):
    items = member.lease(layer, count, queue="spot_checks")
    for item in items:
        member.answer(item, answer(item))
    return items
