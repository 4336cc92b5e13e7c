/** The span editor: entities, and non-standard words with their normal forms. Its actions are pure. */
import { describeSpan, range, wordsOf } from "./text.js";
/** @import { Action, Context, Result, Setup, Span } from "./types.js" */

/**
 * @typedef {object} Draft
 * @property {Span[]} spans in reading order, never overlapping
 * @property {number} cursor a token, or -1 before the first move
 * @property {number} anchor the other end of the selection
 * @property {string} tag for the next new span: the one that was used last
 * @typedef {Result<Draft> | undefined} Outcome
 */

/** Non-standard words are single tokens, and their number keys choose a normal form. @param {{layer: string}} of */
export function hasNormalForms({ layer }) {
  return layer === "nonstandard";
}

/** @param {Context} context @returns {Draft} */
export function start({ item, tags, earlier }) {
  const spans = (earlier?.spans ?? item.suggestion ?? []).map(({ tokens, tag, normal }) => ({
    tokens,
    tag: tags.length > 1 ? tag : tags[0],
    normal: normal ?? undefined,
  }));
  return { spans: spans.sort((a, b) => a.tokens[0] - b.tokens[0]), cursor: -1, anchor: -1, tag: tags[0] };
}

/** @param {Draft} draft @param {number} token */
export function spanAt({ spans }, token) {
  return spans.find(({ tokens }) => tokens.includes(token));
}

/** What a key acts on: the selected tokens, or all of the span that the cursor is in. @param {Draft} draft */
export function selection(draft) {
  const { cursor, anchor } = draft;
  if (cursor < 0) return [];
  return (anchor === cursor && spanAt(draft, cursor)?.tokens) || range(anchor, cursor);
}

/** @param {Draft} draft @param {Action} action @param {Context} context @returns {Outcome} */
export function act(draft, action, context) {
  const [{ item, tags }, { key, n, from = n }] = [context, action];
  const end = item.sentence.tokens.length - 1;
  const selected = selection(draft);
  const untyped = draft.spans.find(({ tag }) => !tags.includes(tag));
  switch (key) {
    case "y":
    case "Enter":
      if (!untyped) return { answer: draft.spans };
      return {
        ...move(draft, untyped.tokens[0], context),
        hint: `Give “${wordsOf(item.sentence, untyped.tokens)}” a type.`,
      };
    case "n":
      return { answer: [] };
    case "ArrowRight":
      return move(draft, draft.cursor < end ? draft.cursor + 1 : 0, context);
    case "ArrowLeft":
      return move(draft, draft.cursor > 0 ? draft.cursor - 1 : end, context);
    case "Shift+ArrowRight":
    case "Shift+ArrowLeft": {
      const cursor = Math.max(0, Math.min(end, draft.cursor + (key === "Shift+ArrowRight" ? 1 : -1)));
      return move(draft, cursor, context, anchorFor(draft, cursor));
    }
    case "ArrowDown":
      return jump(draft, (stops) => stops.find((at) => at > Math.max(-1, ...selected)) ?? stops[0], context);
    case "ArrowUp":
      return jump(draft, (stops) => stops.findLast((at) => at < selected[0]) ?? stops.at(-1), context);
    case "Escape":
      return { draft: { ...draft, cursor: -1, anchor: -1 } };
    case "Drag":
      return move(draft, n, context, from);
    case "Shift+Drop":
      return mark({ ...draft, cursor: n, anchor: draft.anchor < 0 ? from : draft.anchor }, context);
    case "Drop":
      return drop(draft, from, n, context);
    case "Remove":
      return unmark({ ...draft, cursor: n, anchor: n });
    case "Backspace":
      return unmark(draft);
    case "Space":
      if (!selected.length) return { hint: "Move to a word first, with → or a click." };
      return draft.anchor === draft.cursor && spanAt(draft, draft.cursor) ? unmark(draft) : mark(draft, context);
  }
  if (hasNormalForms(item)) return normalise(draft, action, context);
  const tag = key === "Number" ? tags[n] : key === "Shift+Number" ? tags[n + 10] : undefined;
  if (!tag) return;
  const target = selected.length ? draft.cursor : untyped?.tokens[0];
  if (target === undefined) return { draft: { ...draft, tag }, hint: "Now choose the words." };
  return mark({ ...draft, tag, cursor: target, anchor: selected.length ? draft.anchor : target }, context);
}

/** Shift grows a span from its far end. @param {Draft} draft @param {number} to */
function anchorFor(draft, to) {
  if (draft.anchor !== draft.cursor) return draft.anchor;
  const selected = selection(draft);
  return (to > draft.cursor ? selected[0] : selected.at(-1)) ?? to;
}

/** @param {Draft} draft @param {number} cursor @param {Context} context @returns {Outcome} */
function move(draft, cursor, { item, tags }, anchor = cursor) {
  const span = anchor === cursor && spanAt(draft, cursor);
  const say = span
    ? `${describeSpan(item.sentence, span, tags.length > 1)}, marked`
    : wordsOf(item.sentence, range(anchor, cursor));
  return { draft: { ...draft, cursor, anchor }, say };
}

/**
 * Go to a word worth a look: one that is marked, else one that has a capital or is not in the dictionary.
 * With no such word, go to the next.
 * @param {Draft} draft @param {(stops: number[]) => number | undefined} choose @param {Context} context
 */
function jump(draft, choose, context) {
  const { tokens } = context.item.sentence;
  const standsOut = (/** @type {number} */ at) =>
    hasNormalForms(context.item) ? isUnknown(context, at) : /^[@#]?\p{L}?\p{Lu}/u.test(tokens[at]);
  const all = [...tokens.keys()];
  const stops = all.filter((at) => (spanAt(draft, at)?.tokens[0] ?? (standsOut(at) && at)) === at);
  return move(draft, choose(stops.length ? stops : all) ?? 0, context);
}

/** @param {Context} context @param {number} token */
export function isUnknown({ words }, token) {
  return words?.[token].is_word && words[token].word_class === "correct-OOV";
}

/**
 * A drag or a click marks. A click on a span selects it, and removes it once there is nothing else to do with it.
 * @param {Draft} draft @param {number} from @param {number} to @param {Context} context
 */
function drop(draft, from, to, context) {
  const [span, moved] = [from === to && spanAt(draft, to), { ...draft, cursor: to, anchor: from }];
  if (!span) return mark(moved, context);
  const hasDetail = context.tags.length > 1 || hasNormalForms(context.item);
  return hasDetail && spanAt(draft, draft.cursor) !== span ? move(draft, to, context) : unmark(moved);
}

/** @param {Draft} draft @param {number[]} tokens */
function outside({ spans }, tokens) {
  return spans.filter((span) => !span.tokens.some((token) => tokens.includes(token)));
}

/** @param {Draft} draft @returns {Outcome} */
function unmark(draft) {
  return { draft: { ...draft, anchor: draft.cursor, spans: outside(draft, selection(draft)) }, say: "Unmarked." };
}

/**
 * The selection replaces the spans that it touches.
 * @param {Draft} draft @param {Context} context @returns {Outcome}
 */
function mark(draft, { item, tags }, change = {}) {
  const [tokens, { tag }] = [selection(draft), draft];
  const made = hasNormalForms(item)
    ? tokens.map((token) => ({ tokens: [token], tag, normal: spanAt(draft, token)?.normal, ...change }))
    : [{ tokens, tag }];
  const spans = [...outside(draft, tokens), ...made].sort((a, b) => a.tokens[0] - b.tokens[0]);
  const say = `Marked ${made.map((span) => describeSpan(item.sentence, span, tags.length > 1)).join(", ")}.`;
  return { draft: { ...draft, spans, anchor: draft.cursor }, say };
}

/**
 * Mark the word at the cursor with a normal form.
 * @param {Draft} draft @param {Action} action @param {Context} context @returns {Outcome}
 */
function normalise(draft, { key, n, text }, context) {
  if (!["Number", "Typed", "j", "t"].includes(key)) return;
  if (draft.cursor < 0) return { hint: "Move to a word first, with ↓ or a click." };
  const give = (/** @type {string=} */ normal) => mark({ ...draft, anchor: draft.cursor }, context, { normal });
  if (key === "Typed") return give(text?.trim() || undefined);
  if (key === "j") return draft.cursor ? give("") : { hint: "The first word has no word before it." };
  if (key === "t") return { draft, type: true };
  const form = context.words?.[draft.cursor].normal_forms[n];
  return form || n === NO_FORM ? give(form) : { hint: "Press T to type the normal form." };
}

/** The place of the key 0. */
export const NO_FORM = 9;

/** @param {Setup} setup @returns {[string, string][]} */
export function keys(setup) {
  /** @type {[string, string][]} */
  const own = hasNormalForms(setup)
    ? [
        ["1 … 8", "Mark the word, with that normal form"],
        ["T", "Type the normal form"],
        ["0", "Mark the word, with no normal form"],
        ["J", "The word joins the one before it, as in “to gether”"],
      ]
    : [["Shift ← →", "Select several words"]];
  if (setup.tags.length > 1) own.push(["1 … 0", "Mark with that type; with Shift for types 11 to 20"]);
  return [
    ["Enter", "Save what is marked, and go on"],
    ["N", "Nothing to mark, and go on"],
    ["← →", "Move by one word"],
    [
      "↑ ↓",
      `Jump to the words that are marked or ${hasNormalForms(setup) ? "not in the dictionary" : "have a capital"}`,
    ],
    ["Space", "Mark or unmark"],
    ...own,
    ["Backspace", "Unmark"],
  ];
}
