/** The part of a sentence's tree that bears on some readings: arcs for dependencies, brackets for constituents. */
import { classes, h, svg } from "./dom.js";
import { range, wordsOf } from "./text.js";
/** @import { Option, Sentence, Syntax } from "./types.js" */

const ARGUMENT = /^(nsubj|obj|dobj|iobj|pobj|compound:prt|prt)/;
const LONGEST_FILLER = 2; // more words than this between two that matter become "…"
const LONGEST_PHRASE = 5;
const SMALLEST_SCALE = 0.75; // a tree that needs less than this scrolls
const [LEVEL, LETTER, LABEL_LETTER, PADDING] = [27, 9, 7, 22]; // in pixels

/** @param {Sentence} sentence @param {Option[]} options */
export function tree(sentence, options) {
  const { syntax } = sentence;
  if (!syntax || syntax.kind === "tags" || !options.length) return null;
  const drawn = (syntax.kind === "brackets" ? brackets : arcs)(sentence, syntax, options);
  return drawn && h("div.scroll.tree", { tabindex: 0, role: "group", "aria-label": "Tree" }, drawn);
}

/** @param {Option[]} options @param {number} index */
function roleOf(options, index) {
  if (options.some(({ verb }) => verb === index)) return "verb";
  return options.some(({ tokens }) => tokens.includes(index)) ? "particle" : "";
}

/** A word and those above it. It stops at a cycle. @param {number[]} heads @param {number} index */
function ancestry(heads, index) {
  const line = new Set([index]);
  for (const word of line) if (heads[word] >= 0) line.add(heads[word]);
  return [...line];
}

/** The words whose arcs lead from each particle to its verb. @param {number[]} heads @param {Option[]} options */
function linking(heads, options) {
  const paths = options.flatMap(({ tokens, verb }) =>
    tokens.flatMap((token) => {
      const [up, down] = [ancestry(heads, token), ancestry(heads, verb)];
      return [...up.filter((word) => !down.includes(word)), ...down.filter((word) => !up.includes(word))];
    }),
  );
  return new Set(paths);
}

/** @param {Sentence} sentence @param {Syntax} syntax @param {Option[]} options */
function arcs({ tokens }, { heads, relations, upos, xpos }, options) {
  const path = linking(heads, options);
  const isArgument = (/** @type {number} */ at) => roleOf(options, heads[at]) && ARGUMENT.test(relations[at]);
  const dependents = [...tokens.keys()].filter((at) => heads[at] >= 0 && (path.has(at) || isArgument(at)));
  const needed = [...dependents, ...dependents.map((at) => heads[at]), ...options.flatMap((option) => option.tokens)];
  const columns = withFillers([...new Set(needed)].sort((a, b) => a - b));

  /** @type {Map<number, number>} */
  const centres = new Map();
  let width = 0;
  const words = columns.map((at) => {
    const [word, tag] = at < 0 ? ["…", ""] : [tokens[at], upos[at] || xpos[at]];
    const labels = dependents.filter((d) => Math.abs(heads[d] - d) === 1 && [d, heads[d]].includes(at));
    const room = Math.max(
      word.length * LETTER,
      ...[tag, ...labels.map((d) => relations[d])].map((t) => t.length * LABEL_LETTER),
    );
    const x = width + (room + PADDING) / 2;
    width += room + PADDING;
    centres.set(at, x);
    return [
      svg("text", { x, y: 20, class: `word ${roleOf(options, at)}` }, word),
      svg("text", { x, y: 36, class: "tag" }, tag),
    ];
  });

  const laid = stacked(dependents.map((at) => ({ at, first: Math.min(at, heads[at]), last: Math.max(at, heads[at]) })));
  const height = Math.max(0, ...laid.map(({ level }) => level)) * LEVEL + 10;
  const lines = laid.map(({ at, level }) => {
    const [to, way, y] = [centres.get(at) ?? 0, Math.sign(at - heads[at]), -level * LEVEL];
    const from = (centres.get(heads[at]) ?? 0) + way * Math.max(3, 13 - 4 * level);
    return svg(
      "g",
      { class: classes({ arc: true, linking: path.has(at) }) },
      svg("path", { d: `M${from} 2V${y + 10}q0 -10 ${way * 10} -10H${to - way * 10}q${way * 10} 0 ${way * 10} 10V-4` }),
      svg("path", { class: "head", d: `M${to} 3l-4 -8h8z` }),
      svg("text", { x: (from + to) / 2, y: y - 5 }, relations[at]),
    );
  });
  const spoken = dependents.map((at) => `${tokens[at]} is ${relations[at]} of ${tokens[heads[at]]}`).join("; ");
  const box = { width, height: height + 50, viewBox: `0 ${-height - 8} ${width} ${height + 50}` };
  const drawing = svg("svg", { ...box, role: "img", "aria-label": spoken }, lines, words.flat());
  drawing.style.minWidth = `${width * SMALLEST_SCALE}px`;
  return lines.length ? drawing : null;
}

/** Short gaps are filled, and -1 stands for a long one. @param {number[]} needed */
function withFillers(needed) {
  return needed.flatMap((at, place) => {
    if (!place) return [at];
    return at - needed[place - 1] - 1 > LONGEST_FILLER ? [-1, at] : range(needed[place - 1] + 1, at);
  });
}

/** Each arc lies above the shorter ones that it overlaps. @param {{at: number, first: number, last: number}[]} spans */
function stacked(spans) {
  /** @type {{at: number, first: number, last: number, level: number}[]} */
  const laid = [];
  for (const arc of spans.toSorted((a, b) => a.last - a.first - (b.last - b.first))) {
    const under = laid.filter(({ first, last }) => first < arc.last && arc.first < last);
    laid.push({ ...arc, level: 1 + Math.max(0, ...under.map(({ level }) => level)) });
  }
  return laid;
}

/**
 * The smallest phrase that holds the readings, opened only along the way to their words.
 * @param {Sentence} sentence @param {Syntax} syntax @param {Option[]} options
 */
function brackets(sentence, { phrases, xpos }, options) {
  const targets = options.flatMap((option) => option.tokens);
  const held = (/** @type {number} */ phrase) =>
    targets.filter((at) => phrases[phrase][1] <= at && at < phrases[phrase][2]);
  const around = [...phrases.keys()].filter((phrase) => held(phrase).length === targets.length);
  const top = around.find((phrase) => !around.some((other) => phrases[other][3] === phrase));

  /** @param {number} phrase @returns {HTMLElement} */
  function draw(phrase) {
    const [label, start, end] = phrases[phrase];
    /** @type {(Node | string)[]} */
    const inside = [];
    if (!held(phrase).length) {
      const all = range(start, end - 1);
      inside.push(wordsOf(sentence, all.length > LONGEST_PHRASE ? [...all.slice(0, 3), end - 1] : all));
    }
    for (let at = held(phrase).length ? start : end; at < end;) {
      const child = phrases.findIndex(([, first, last, parent]) => parent === phrase && first === at && last > at);
      const role = roleOf(options, at);
      const word = () => h("span", { class: role }, sentence.tokens[at], role && h("sub", {}, xpos[at]));
      inside.push(child < 0 ? word() : draw(child), " ");
      at = child < 0 ? at + 1 : phrases[child][2];
    }
    return h("span.phrase", {}, h("b", {}, label), " ", inside);
  }
  return top === undefined ? null : draw(top);
}
