/** How the span editor looks and sounds. */
import { button, classes, h } from "./dom.js";
import { ADVANCES, numberCap } from "./input.js";
import { NO_FORM, act, hasNormalForms, isUnknown, keys, selection, spanAt, start } from "./spans.js";
import { describeSpan, spaceBefore, whyAsked, wordsOf } from "./text.js";
/** @import { Draft } from "./spans.js" */
/** @import { Context, Editor, Span } from "./types.js" */

const HUES = 6;

/** @type {Editor<Draft>} */
export const spanEditor = { start, act, keys, view, speak };

/** @param {Draft} draft @param {Context} context */
function view(draft, context) {
  const { item } = context;
  const count = draft.spans.length;
  const controls = h(
    "div.controls",
    {},
    h("h2", {}, question(context), isSuggestion(draft, context) && h("span.badge", {}, "suggested")),
    h(
      "div.answers",
      {},
      button(
        { key: "Enter", cap: "Enter" },
        { class: "answer yes", ...ADVANCES },
        count ? `Save ${count}` : "Nothing to mark",
      ),
      count > 0 && button({ key: "n", cap: "N" }, { class: "answer no", ...ADVANCES }, "None"),
    ),
  );
  return [
    h("div.passage", {}, tweet(draft, context)),
    h("div.palette", {}, hasNormalForms(item) ? normalForms(draft, context) : types(draft, context)),
    h("div.desk", {}, controls, item.why && h("div.evidence", {}, whyAsked(item.why))),
  ];
}

/** @param {Context} context */
function question({ item }) {
  return hasNormalForms(item) ? "Which words are non-standard?" : "Which words name an entity?";
}

/** @param {Draft} draft @param {Context} context */
function isSuggestion({ spans }, context) {
  return spans.length > 0 && !context.earlier && JSON.stringify(spans) === JSON.stringify(start(context).spans);
}

/** @param {Draft} draft @param {Context} context */
function tweet(draft, context) {
  const { sentence } = context.item;
  const selected = selection(draft);
  const token = (/** @type {number} */ at) => {
    const look = classes({
      selected: selected.includes(at),
      cursor: draft.cursor === at,
      unknown: isUnknown(context, at),
    });
    return h("bdi", { class: look, "data-token": at }, sentence.tokens[at]);
  };
  const pieces = sentence.tokens.flatMap((_, at) => {
    const span = spanAt(draft, at);
    if (span && span.tokens[0] !== at) return [];
    const space = spaceBefore(sentence, at) || h("wbr");
    if (!span) return [space, token(at)];
    const words = span.tokens.flatMap((each) => [each > at && spaceBefore(sentence, each), token(each)]);
    return [
      space,
      h("span.span", { class: hue(span.tag, context) }, h("span.words", {}, words), caption(span, context)),
    ];
  });
  return h("p.sentence.tweet", {}, pieces);
}

/** @param {string} tag @param {Context} context */
function hue(tag, { tags }) {
  return tags.includes(tag) ? `hue${tags.indexOf(tag) % HUES}` : "untyped";
}

/** @param {Span} span @param {Context} context */
function caption({ tokens, tag, normal }, { item, tags }) {
  const type = tags.length === 1 ? "entity" : tags.includes(tag) ? tag : "type?";
  const text = hasNormalForms(item) ? (normal === "" ? "← joined" : (normal ?? "?")) : type;
  const label = `Unmark ${wordsOf(item.sentence, tokens)}`;
  const remove = button({ key: "Remove", n: tokens[0] }, { "aria-label": label, tabindex: -1 }, "×");
  return h("span.caption", {}, h("span", { "data-token": tokens[0] }, text), remove);
}

/** @param {Draft} draft @param {Context} context */
function types(draft, context) {
  const { tags } = context;
  const how = h(
    "small",
    {},
    "Click or drag over words.",
    h(
      "span.for-keyboards",
      {},
      " Or move with ← →, extend with Shift, and press ",
      tags.length > 1 ? "a number." : "Space.",
    ),
  );
  if (tags.length === 1) return [how];
  const chosen = spanAt(draft, draft.cursor)?.tag ?? draft.tag;
  const buttons = tags.map((tag, n) => {
    const cap = numberCap(n) ?? (n < 20 ? `⇧${numberCap(n - 10)}` : undefined);
    return button({ key: "Number", n, cap }, { class: hue(tag, context), "aria-pressed": String(tag === chosen) }, tag);
  });
  return [h("div.row", { role: "group", "aria-label": "Types" }, buttons), how];
}

/** @param {Draft} draft @param {Context} context */
function normalForms(draft, { words }) {
  const { cursor } = draft;
  if (cursor < 0) {
    const legend = words?.[0].word_class && [
      h("span", {}, "in the dictionary (IV)"),
      h("span.unknown", {}, "not in it, but correct (correct-OOV)"),
      h("span.ill", {}, "non-standard (ill-OOV)"),
    ];
    const how = h(
      "small",
      {},
      "Click a word to mark it.",
      h("span.for-keyboards", {}, " Or jump to it with ↓ and press a number."),
    );
    return [h("p.legend", {}, legend), how];
  }
  const [span, word] = [spanAt(draft, cursor), words?.[cursor]];
  const pressed = (/** @type {string=} */ normal) => ({ "aria-pressed": String(!!span && span.normal === normal) });
  const forms = (word?.normal_forms ?? []).map((form, n) =>
    button({ key: "Number", n, cap: numberCap(n) }, pressed(form), form),
  );
  const wordClass = span ? "ill-OOV" : word?.word_class;
  const box = { value: span?.normal, maxlength: 200, autocapitalize: "off", autocomplete: "off", enterkeyhint: "done" };
  return [
    h(
      "div.row",
      { role: "group", "aria-label": "Normal forms" },
      forms.length ? forms : h("small", {}, word ? "No normal forms to offer." : "Waiting for the server’s normal forms…"),
    ),
    h(
      "div.row",
      {},
      h("label", {}, h("kbd", {}, "T"), " Normal form ", h("input", box)),
      button({ key: "Number", n: NO_FORM, cap: "0" }, pressed(undefined), "Cannot tell"),
      cursor > 0 && button({ key: "j", cap: "J" }, pressed(""), "Joins the word before"),
      wordClass && h("span.badge", {}, wordClass),
    ),
  ];
}

/** @param {Draft} draft @param {Context} context */
function speak({ spans }, context) {
  const { item, tags } = context;
  const marked = spans.map((span) => describeSpan(item.sentence, span, tags.length > 1)).join(", ");
  return `${item.sentence.text} Marked: ${marked || "nothing"}.`;
}
