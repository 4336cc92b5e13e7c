/** How the choice editor looks and sounds. */
import { act, choices, includes, isAlone, isTicking, isYesOrNo, keys, start } from "./choice.js";
import { button, classes, h } from "./dom.js";
import { ADVANCES, numberCap } from "./input.js";
import { describeSpan, sameTokens, spaceBefore, whyAsked, wordsOf } from "./text.js";
import { tree } from "./tree.js";
/** @import { Draft } from "./choice.js" */
/** @import { Context, Editor, Option } from "./types.js" */

const LONG_SENTENCE = 45;

/** @type {Editor<Draft>} */
export const choiceEditor = { start, act, keys, view, speak };

/** @param {Draft} draft @param {Context} context */
function view(draft, context) {
  const { before, after } = context.item.sentence;
  const neighbour = (/** @type {?string} */ text, /** @type {string} */ name) =>
    h("p.neighbour", {}, text && [h("span.unseen", {}, `${name}: `), text]);
  const passage = h(
    "div.passage",
    {},
    neighbour(before, "Before"),
    sentence(draft, context),
    neighbour(after, "After"),
  );
  const controls = draft.marking ? marking(draft.marking.tokens, context) : answering(draft, context);
  return [passage, h("div.desk", {}, h("div.controls", {}, controls), evidence(context))];
}

/** @param {Draft} draft @param {Context} context */
function sentence(draft, { item, tags }) {
  const { sentence: text, options } = item;
  const shown = draft.focus < 0 ? options : [options[Math.floor(draft.focus / tags.length)]];
  const isInGap = (/** @type {number} */ at) =>
    shown.some(({ tokens }) => tokens[0] < at && at < Math.max(...tokens)) &&
    !shown.some(({ tokens }) => tokens.includes(at));
  const words = text.tokens.flatMap((word, index) => {
    const readings = shown.filter(({ tokens }) => tokens.includes(index));
    const isVerb = readings.some(({ verb }) => verb === index);
    const look = classes({
      verb: isVerb,
      particle: readings.length && !isVerb,
      gap: isInGap(index),
      added: draft.added.some(({ tokens }) => tokens.includes(index)),
      selected: draft.marking?.tokens.includes(index),
      cursor: draft.marking?.cursor === index,
    });
    const tellsApart = tags.length === 1 && readings.length > 0 && readings.length < shown.length;
    const label = tellsApart && readings.map((option) => options.indexOf(option) + 1).join(" ");
    const space = spaceBefore(text, index);
    return [
      space && (isInGap(index - 1) || isInGap(index)) ? h("span.gap", {}, space) : space,
      h("span", { class: look, "data-token": index, "data-readings": label }, word),
    ];
  });
  return h(
    "p.sentence",
    { class: classes({ long: text.tokens.length > LONG_SENTENCE, marking: draft.marking }) },
    words,
  );
}

/** @param {Context} context */
function question({ item: { options, whole } }) {
  if (whole) return `Read the whole sentence. ${options.length ? "Which are" : "Does it have any"} phrasal verbs?`;
  return options.length > 1 ? "Which is a phrasal verb here?" : `Is “${options[0].phrase}” a phrasal verb here?`;
}

/** @param {Draft} draft @param {Context} context */
function answering(draft, context) {
  const { item, tags } = context;
  const count = draft.ticked.length + draft.added.length;
  const no = item.options.length > 1 ? "None of these" : item.whole && !item.options.length ? "None" : "No";
  const yes = isYesOrNo(context)
    ? [button({ key: "y", cap: "Y" }, { class: "answer yes", ...ADVANCES }, "Yes")]
    : isAlone(item) && tagButtons(0, draft, context);
  return [
    h("h2", {}, question(context)),
    !isAlone(item) &&
      item.options.length > 0 &&
      h(
        "div.readings",
        {},
        item.options.map((o, at) => reading(o, at, draft, context)),
      ),
    draft.added.length > 0 &&
      h(
        "ul.chips",
        { "aria-label": "Added verbs" },
        draft.added.map((span, n) => {
          const name = describeSpan(item.sentence, span, tags.length > 1);
          return h("li", {}, `Added: ${name}`, button({ key: "Remove", n }, { "aria-label": `Remove ${name}` }, "×"));
        }),
      ),
    h(
      "div.answers",
      {},
      yes,
      (draft.ticked.length > 0 || (item.whole && count > 0)) &&
        button({ key: "Enter", cap: "Enter" }, { class: "answer yes", ...ADVANCES }, `Confirm ${count}`),
      (item.options.length > 0 || !count) && button({ key: "n", cap: "N" }, { class: "answer no", ...ADVANCES }, no),
    ),
    button({ key: "m", cap: "M" }, { class: "quiet" }, "Mark a missed verb"),
  ];
}

/** @param {number} place of the option @param {Draft} draft @param {Context} context */
function tagButtons(place, draft, context) {
  const { item, tags } = context;
  return tags.map((tag, step) => {
    const n = place * tags.length + step;
    const isTicked = includes(draft.ticked, choices(context)[n]);
    const look = classes({ answer: true, yes: isTicked || isAlone(item), cursor: draft.focus === n, ticked: isTicked });
    const attributes = { class: look, ...(isTicking(draft, item) ? { "aria-pressed": String(isTicked) } : ADVANCES) };
    return button({ key: "Number", n, cap: numberCap(n) }, attributes, tags.length > 1 ? tag : name(place, context));
  });
}

/**
 * Readings with the same words are told apart by the word that follows.
 * @param {number} place @param {Context} context
 */
function name(place, { item: { sentence, options } }) {
  const { tokens } = options[place];
  const words = wordsOf(sentence, tokens);
  const isShared = options.some((other, at) => at !== place && wordsOf(sentence, other.tokens) === words);
  const next = sentence.tokens[Math.max(...tokens) + 1];
  return isShared && next ? `${words} (${next})` : words;
}

/** @param {Option} option @param {number} place @param {Draft} draft @param {Context} context */
function reading(option, place, draft, context) {
  const { tags, item } = context;
  const ticked = draft.ticked.find((span) => sameTokens(span, option));
  // The box ticks the tag that is chosen, else the likeliest. A click on another tag then changes it.
  const n = place * tags.length + Math.max(0, tags.indexOf(ticked?.tag ?? option.tag));
  const box = {
    class: "box",
    role: "checkbox",
    "aria-checked": String(!!ticked),
    "aria-label": `Tick ${name(place, context)}`,
  };
  return h(
    "div.reading",
    { role: "group", "aria-label": name(place, context), title: option.why },
    button({ key: "Shift+Number", n }, box, ticked && "✓"),
    tags.length > 1 && h("strong", {}, name(place, context)),
    tagButtons(place, draft, context),
  );
}

/** @param {number[]} tokens @param {Context} context */
function marking(tokens, { item, tags }) {
  const look = { class: "answer yes" };
  const add =
    tags.length > 1
      ? tags.map((tag, n) => button({ key: "Number", n, cap: numberCap(n) }, look, `Add as ${tag}`))
      : button({ key: "Enter", cap: "Enter" }, look, "Add");
  return [
    h("h2", {}, "Pick the verb and its particles", tokens.length > 0 && `: ${wordsOf(item.sentence, tokens)}`),
    h(
      "div.answers",
      {},
      add,
      button({ key: "Escape", cap: "Esc" }, { class: "answer" }, "Cancel"),
      h("small.for-keyboards", {}, "Click the words, or move with ← → and pick with Space."),
    ),
  ];
}

/** @param {Context} context */
function suggested({ item: { suggestion, sentence }, tags }) {
  const names = suggestion?.map((span) => describeSpan(sentence, span, tags.length > 1));
  return names && `The model suggests ${names.length ? `“${names.join("” and “")}”` : "no"}.`;
}

/** @param {Context} context */
function evidence(context) {
  const { why, sentence, options } = context.item;
  const reasons = [why, suggested(context)].filter(Boolean).join(" ");
  const drawn = tree(sentence, options);
  return (reasons || drawn) && h("div.evidence", {}, whyAsked(reasons), drawn);
}

/** @param {Draft} _ @param {Context} context */
function speak(_, context) {
  const { item, tags } = context;
  const listed = choices(context).map(
    ({ tag }, n) => `${n + 1}: ${name(Math.floor(n / tags.length), context)} ${tags.length > 1 ? tag : ""}.`,
  );
  return [question(context), item.sentence.text, ...(isYesOrNo(context) ? [] : listed), suggested(context)].join(" ");
}
