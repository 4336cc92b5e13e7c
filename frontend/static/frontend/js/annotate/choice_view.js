/** How the choice editor looks and sounds. */
import { act, choices, includes, isYesOrNo, keys, start } from "./choice.js";
import { button, classes, h } from "./dom.js";
import { numberCap } from "./input.js";
import { describeSpan, sameTokens, spaceBefore, wordsOf } from "./text.js";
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
    h("p.neighbour", { title: text }, text && [h("span.unseen", {}, `${name}: `), text]);
  const passage = h("div.passage", {}, neighbour(before, "Before"), sentence(draft, context), neighbour(after, "After"));
  const controls = draft.marking ? marking(draft.marking.tokens, context) : answering(draft, context);
  return [passage, h("div.controls", {}, controls), ...evidence(context)];
}

/** @param {Draft} draft @param {Context} context */
function sentence(draft, { item, tags }) {
  const { sentence: text, options } = item;
  const shown = draft.focus < 0 ? options : [options[Math.floor(draft.focus / tags.length)]];
  const isInGap = (/** @type {number} */ at) => shown.some(({ tokens }) => tokens[0] < at && at < Math.max(...tokens));
  const words = text.tokens.flatMap((word, index) => {
    const readings = shown.filter(({ tokens }) => tokens.includes(index));
    const isVerb = readings.some(({ verb }) => verb === index);
    const look = classes({
      verb: isVerb,
      particle: readings.length && !isVerb,
      gap: !readings.length && isInGap(index),
      added: draft.added.some(({ tokens }) => tokens.includes(index)),
      selected: draft.marking?.tokens.includes(index),
      cursor: draft.marking?.cursor === index,
    });
    const numbers = options.length > 1 && tags.length === 1 && readings.length > 0 && !isVerb;
    const label = numbers && readings.map((option) => options.indexOf(option) + 1).join(" ");
    const space = spaceBefore(text, index);
    return [
      space && isInGap(index - 0.5) ? h("span.gap", {}, space) : space,
      h("span", { class: look, "data-token": index, "data-readings": label }, word),
    ];
  });
  return h("p.sentence", { class: classes({ long: text.tokens.length > LONG_SENTENCE, marking: draft.marking }) }, words);
}

/** @param {Context} context */
function question({ item: { options, whole } }) {
  if (whole) return `Read the whole sentence. ${options.length ? "Which are" : "Does it have any"} phrasal verbs?`;
  return options.length > 1 ? "Which of these is a phrasal verb here?" : `Is “${options[0].phrase}” a phrasal verb here?`;
}

/** @param {Draft} draft @param {Context} context */
function answering(draft, context) {
  const { item, tags } = context;
  const advances = { "data-advances": "" };
  const count = draft.ticked.length + draft.added.length;
  const no = item.options.length > 1 ? "None of these" : item.whole && !item.options.length ? "None" : "No";
  const isAlone = item.options.length === 1 && !item.whole;
  const yes = isYesOrNo(context)
    ? [button({ key: "y", cap: "Y" }, { class: "answer yes", ...advances }, "Yes")]
    : isAlone && tagButtons(0, draft, context);
  return [
    h("h2", {}, question(context)),
    !isAlone && item.options.length > 0 && h("div.readings", {}, item.options.map((o, at) => reading(o, at, draft, context))),
    draft.added.length > 0 && h("ul.chips", { "aria-label": "Added verbs" }, draft.added.map((span, n) => {
      const name = describeSpan(item.sentence, span, tags.length > 1);
      return h("li", {}, `Added: ${name}`, button({ key: "Remove", n }, { "aria-label": `Remove ${name}` }, "×"));
    })),
    h(
      "div.answers",
      {},
      yes,
      (draft.ticked.length > 0 || (item.whole && count > 0)) &&
        button({ key: "Enter", cap: "Enter" }, { class: "answer yes", ...advances }, `Confirm ${count}`),
      (item.options.length > 0 || !count) && button({ key: "n", cap: "N" }, { class: "answer no", ...advances }, no),
      button({ key: "m", cap: "M" }, { class: "quiet" }, "Mark a missed verb"),
    ),
  ];
}

/** @param {number} place of the option @param {Draft} draft @param {Context} context */
function tagButtons(place, draft, context) {
  const { item, tags } = context;
  return tags.map((tag, step) => {
    const n = place * tags.length + step;
    const isTicked = includes(draft.ticked, choices(context)[n]);
    const look = classes({ answer: true, yes: true, cursor: draft.focus === n, ticked: isTicked });
    const attributes = { class: look, "aria-pressed": item.whole && String(isTicked), "data-advances": !item.whole && "" };
    return button({ key: "Number", n, cap: numberCap(n) }, attributes, tags.length > 1 ? tag : name(place, context));
  });
}

/** @param {number} place @param {Context} context */
function name(place, { item }) {
  return wordsOf(item.sentence, item.options[place].tokens);
}

/** @param {Option} option @param {number} place @param {Draft} draft @param {Context} context */
function reading(option, place, draft, context) {
  const { tags, item } = context;
  const ticked = draft.ticked.find((span) => sameTokens(span, option));
  // The box ticks the tag that is chosen, else the likeliest. A click on another tag then changes it.
  const n = place * tags.length + Math.max(0, tags.indexOf(ticked?.tag ?? option.tag));
  const box = { class: "box", role: "checkbox", "aria-checked": String(!!ticked), "aria-label": `Tick ${name(place, context)}` };
  return h(
    "div.reading",
    { role: "group", "aria-label": name(place, context) },
    button({ key: "Shift+Number", n }, box, ticked && "✓"),
    tags.length > 1 && h("strong", {}, name(place, context)),
    tagButtons(place, draft, context),
    tags.length === 1 && !item.whole && h("small", {}, option.why),
  );
}

/** @param {number[]} tokens @param {Context} context */
function marking(tokens, { item, tags }) {
  const look = { class: "answer yes" };
  const add = tags.length > 1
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
  if (!reasons && !drawn) return [];
  return [h("div.evidence", {}, reasons && h("p", {}, h("strong", {}, "Why you are asked. "), reasons), drawn)];
}

/** @param {Draft} _ @param {Context} context */
function speak(_, context) {
  const { item, tags } = context;
  const listed = choices(context).map((span, n) => `${n + 1}: ${describeSpan(item.sentence, span, tags.length > 1)}.`);
  return [question(context), item.sentence.text, ...(isYesOrNo(context) ? [] : listed), suggested(context)].join(" ");
}
