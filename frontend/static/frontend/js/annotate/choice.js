/** The choice editor: which of an item's readings are phrasal verbs. Its actions are pure. */
import { describeSpan, range, sameTokens, wordsOf } from "./text.js";
/** @import { Action, Context, Item, Result, Setup, Span } from "./types.js" */

/**
 * @typedef {object} Draft
 * @property {Span[]} ticked options
 * @property {Span[]} added verbs that no option offers
 * @property {number} focus the choice that the arrows are on, or -1
 * @property {?{tokens: number[], cursor: number}} marking a verb that is being added
 */

/** @type {Record<string, number>} in words */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -5, ArrowDown: 5 };

/** Each option with each tag, in the order of the number keys. @param {Context} context @returns {Span[]} */
export function choices({ item, tags }) {
  return item.options.flatMap(({ tokens }) => tags.map((tag) => ({ tokens, tag })));
}

/** @param {Span[]} spans @param {Span} choice */
export function includes(spans, choice) {
  return spans.some((span) => sameTokens(span, choice) && span.tag === choice.tag);
}

/** Whether one reading is all that is asked about. @param {Item} item */
export function isAlone({ options, whole }) {
  return options.length === 1 && !whole;
}

/** @param {Context} context */
export function isYesOrNo({ item, tags }) {
  return isAlone(item) && tags.length === 1;
}

/**
 * Whether a number ticks a reading, to be confirmed, rather than deciding at once.
 * @param {Draft} draft @param {Item} item
 */
export function isTicking({ ticked }, { whole }) {
  return whole || ticked.length > 0;
}

/** An earlier answer is not ticked where one key can replace it. @param {Context} context @returns {Draft} */
export function start({ item, earlier }) {
  const spans = (earlier?.spans ?? []).map(({ tokens, tag }) => ({ tokens, tag }));
  const ticked = spans.filter((span) => item.options.some((option) => sameTokens(option, span)));
  const added = spans.filter((span) => !ticked.includes(span));
  return { ticked: item.whole ? ticked : [], added, focus: -1, marking: null };
}

/** @param {Draft} draft @param {Action} action @param {Context} context @returns {Result<Draft> | undefined} */
export function act(draft, action, context) {
  if (draft.marking) return mark(draft, draft.marking, action, context);
  const [{ item }, { key, n }, all] = [context, action, choices(context)];
  const decide = (/** @type {Span[]} */ ticked) => ({ answer: [...ticked, ...draft.added] });
  switch (key) {
    case "y":
      return isYesOrNo(context)
        ? decide(all)
        : { hint: all.length ? "Choose by number here." : "Press M to mark one." };
    case "n":
      return decide([]);
    case "Number":
      if (!all[n]) return;
      return isTicking(draft, item) ? tick(draft, n, context) : decide([all[n]]);
    case "Shift+Number":
      return all[n] && tick(draft, n, context);
    case "Space":
      return all[draft.focus] && tick(draft, draft.focus, context);
    case "ArrowDown":
    case "ArrowUp": {
      if (all.length < 2) return;
      const focus =
        key === "ArrowDown" ? (draft.focus + 1) % all.length : (draft.focus < 1 ? all.length : draft.focus) - 1;
      return { draft: { ...draft, focus }, say: describeSpan(item.sentence, all[focus], context.tags.length > 1) };
    }
    case "Enter":
      return isTicking(draft, item) ? decide(draft.ticked) : { hint: "Choose an answer, or press N for no." };
    case "m": {
      const marking = { tokens: [], cursor: 0 };
      return {
        draft: { ...draft, marking },
        say: `Arrows move, Space picks a word, Enter adds. ${item.sentence.tokens[0]}`,
      };
    }
    case "Drop":
      return { draft: { ...draft, marking: { tokens: range(action.from ?? n, n), cursor: n } } };
    case "Backspace":
    case "Remove": {
      const added = draft.added.toSpliced(key === "Remove" ? n : -1, 1);
      return { draft: { ...draft, added }, say: `${added.length} added verbs left.` };
    }
  }
}

/** @param {Span[]} spans @param {Span} span replaces one with the same tokens */
function withSpan(spans, span) {
  return [...spans.filter((other) => !sameTokens(other, span)), span];
}

/** @param {Draft} draft @param {number} n @param {Context} context @returns {Result<Draft>} */
function tick(draft, n, context) {
  const choice = choices(context)[n];
  const wasTicked = includes(draft.ticked, choice);
  const ticked = wasTicked ? draft.ticked.filter((span) => !sameTokens(span, choice)) : withSpan(draft.ticked, choice);
  const name = describeSpan(context.item.sentence, choice, context.tags.length > 1);
  return { draft: { ...draft, ticked }, say: `${name} ${wasTicked ? "unticked" : "ticked"}.` };
}

/**
 * Picking the words of a verb that the lexicon missed.
 * @param {Draft} draft @param {{tokens: number[], cursor: number}} marking @param {Action} action @param {Context} context
 * @returns {Result<Draft> | undefined}
 */
function mark(draft, { tokens, cursor }, { key, n, from = n }, { item, tags }) {
  const words = item.sentence.tokens;
  const plus = (/** @type {number[]} */ more) => [...new Set([...tokens, ...more])].sort((a, b) => a - b);
  const toggled = (/** @type {number} */ at) => (tokens.includes(at) ? tokens.filter((t) => t !== at) : plus([at]));
  const pick = (/** @type {number[]} */ picked, /** @type {number} */ at) => ({
    draft: { ...draft, marking: { tokens: picked, cursor: at } },
    say: words[at] + (picked.includes(at) ? ", picked" : ""),
  });
  if (key in STEPS) return pick(tokens, Math.max(0, Math.min(words.length - 1, cursor + STEPS[key])));
  switch (key) {
    case "Space":
      return pick(toggled(cursor), cursor);
    case "Drop":
      return pick(from === n ? toggled(n) : plus(range(from, n)), n);
    case "m":
    case "Escape":
      return { draft: { ...draft, marking: null }, say: "Cancelled." };
    case "y":
    case "n":
      return { hint: "Add this verb first, or press Esc." };
    case "Enter":
    case "Number": {
      const span = { tokens: tokens.length < 2 ? plus([cursor]) : tokens, tag: tags[n] };
      if (span.tokens.length < 2) return { hint: "Pick the verb and at least one particle." };
      if (!span.tag || (key === "Enter" && tags.length > 1)) return { hint: "Press the number of its category." };
      const list = item.options.some((option) => sameTokens(option, span)) ? "ticked" : "added";
      const say = `Added ${wordsOf(item.sentence, span.tokens)}.`;
      return { draft: { ...draft, marking: null, [list]: withSpan(draft[list], span) }, say };
    }
  }
}

/** @param {Setup} setup @returns {[string, string][]} */
export function keys({ tags }) {
  /** @type {[string, string][]} */
  const yes = tags.length > 1 ? [["1 2 3", tags.join(", ")]] : [["Y", "Yes, it is a phrasal verb"]];
  return [
    ...yes,
    ["N", "No, or none of these"],
    ["1 … 9", "Choose that reading"],
    ["Shift 1 … 9", "Tick several readings; Enter confirms"],
    ["↑ ↓ Space", "Move over the readings, and tick"],
    ["M", "Mark a missed verb: arrows move, Space picks a word, Enter adds"],
    ["Backspace", "Remove the verb that you added last"],
  ];
}
