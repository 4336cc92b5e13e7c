"""The annotator's screen in a real browser, and a few sentences to ask about."""

from playwright.sync_api import expect

LEXICON = "catch up\ncatch up with\nrely on\n"

RELY = "{0}/PRP/2/nsubj rely/VBP/0/root heavily/RB/2/advmod on/IN/2/prep {1}/NN/4/pobj"
TWO_VERBS = RELY.format("They", "luck") + " and/CC/2/cc muddle/VBP/2/conj it/PRP/7/dobj out/RP/7/prt"


def rely(*things):
    """Sentences that each ask one yes-or-no question, about tokens 1 and 3."""
    return [RELY.format("We", thing) for thing in things]


class Screen:
    def __init__(self, page, address=None):
        self.page, self.stage = page, page.locator("#stage")
        if address:
            page.goto(address)

    def shows(self, words):
        expect(self.stage.locator(".sentence")).to_contain_text(words, timeout=30_000)
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def token(self, index):
        return self.stage.locator(f'[data-token="{index}"]').first

    def swipe(self, first, last):
        """Drag a finger from one token to another."""
        device = self.page.context.new_cdp_session(self.page)
        boxes = [self.token(index).bounding_box() for index in (first, last)]
        start, end = ([{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}] for box in boxes)
        for kind, points in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def says(self, words):
        expect(self.page.get_by_text(words).first).to_be_visible(timeout=30_000)
        return self

    def is_saved(self):
        return self.says("All saved")
