/** Sentences and answers as words. */
import { h } from "./dom.js";
/** @import { Item, Reply, Span, Text } from "./types.js" */

const WORDS_AROUND = 9;

/** @param {number} first @param {number} last both included, in either order */
export function range(first, last) {
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, step) => Math.min(first, last) + step);
}

/** @param {{tokens: number[]}} one @param {{tokens: number[]}} other */
export function sameTokens(one, other) {
  return String(one.tokens) === String(other.tokens);
}

/** The space before a token, where the text has one. @param {Text} text @param {number} index */
export function spaceBefore({ offsets }, index) {
  return index > 0 && offsets[index][0] !== offsets[index - 1][1] ? " " : "";
}

/** Such as "turned … down". @param {Text} text @param {number[]} tokens */
export function wordsOf(text, tokens) {
  const before = (/** @type {number} */ place) =>
    tokens[place] - tokens[place - 1] > 1 ? " … " : spaceBefore(text, tokens[place]);
  return tokens.map((token, place) => (place ? before(place) : "") + text.tokens[token]).join("");
}

/** The sentence around some tokens, with those marked. @param {Text} text @param {number[]} marked */
export function excerpt(text, marked) {
  const end = text.tokens.length - 1;
  const first = marked.length ? Math.max(0, Math.min(...marked) - WORDS_AROUND) : 0;
  const last = Math.min(end, Math.max(WORDS_AROUND, ...marked) + WORDS_AROUND);
  const words = range(first, last).flatMap((index) => [
    spaceBefore(text, index),
    marked.includes(index) ? h("mark", {}, text.tokens[index]) : text.tokens[index],
  ]);
  return h("span.excerpt", {}, first > 0 && "…", words, last < end && " …");
}

/** @param {?string} reasons */
export function whyAsked(reasons) {
  return reasons && h("p", {}, h("strong", {}, "Why you are asked. "), reasons);
}

/** @param {Text} text @param {Span} span @param {boolean} withTag */
export function describeSpan(text, { tokens, tag, normal }, withTag) {
  return wordsOf(text, tokens) + (normal ? ` → ${normal}` : "") + (withTag ? ` (${tag})` : "");
}

/** @param {Item} item @param {Reply} reply @param {string[]} tags */
export function describeReply({ sentence, options }, { spans = [], flag, comment, skip, undo }, tags) {
  if (skip || undo) return skip ? "Skipped" : "Undo";
  if (flag) return comment ? `Flagged: ${comment}` : "Flagged";
  const marked = spans.map((span) => describeSpan(sentence, span, tags.length > 1)).join(", ");
  if (!options.length) return marked || "Nothing to mark";
  return marked ? `Yes: ${marked}` : `No: ${options.map(({ tokens }) => wordsOf(sentence, tokens)).join(", ")}`;
}
