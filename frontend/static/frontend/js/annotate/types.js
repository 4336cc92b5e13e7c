/** The shapes that the screen's modules share. */

/**
 * @typedef {{corpus: string, layer: string, editor: "choice" | "spans", tags: string[], queue: string, identity: string}} Setup
 * @typedef {{tokens: number[], tag: string, normal?: string}} Span
 * @typedef {Span & {phrase: string, verb: number, rule?: number, why?: string}} Option
 * @typedef {[label: string, start: number, end: number, parent: number]} Phrase
 * @typedef {{kind: string, upos: string[], xpos: string[], heads: number[], relations: string[], phrases: Phrase[]}} Syntax
 * @typedef {{tokens: string[], offsets: [number, number][]}} Text
 * @typedef {Text & {text: string, before: ?string, after: ?string, syntax: ?Syntax}} Sentence
 * @typedef {{id: number, layer: string, sentence: Sentence, options: Option[], whole: boolean, why: ?string, suggestion: ?Span[]}} Item
 * @typedef {{word_class: ?string, is_word: boolean, normal_forms: string[]}} Word
 * @typedef {{spans?: Span[], flag?: boolean, comment?: string, skip?: boolean, undo?: string}} Reply what a person did with an item
 */

/**
 * @typedef {object} Card an item in hand
 * @property {Item} item
 * @property {unknown} [draft] the editor's, once it has been touched
 * @property {Reply} [earlier] the answer that a new one would replace
 * @property {boolean} [kept] whether it stays in hand whatever the server sends next
 */

/**
 * @typedef {object} Action a key, or the button or gesture that stands for one
 * @property {string} key
 * @property {number} n the place of a number key (from 0), or a token
 * @property {number} [from] the token where a drag began
 * @property {string} [text]
 */

/** @typedef {{item: Item, tags: string[], earlier?: Reply, words?: Word[]}} Context */

/**
 * What an action comes to: a new draft, an answer, or a hint on why it did nothing.
 * `say` is for screen readers, and `type` hands the keyboard to the text box.
 * @template Draft
 * @typedef {{draft?: Draft, answer?: Span[], hint?: string, say?: string, type?: boolean}} Result
 */

/**
 * @template Draft
 * @typedef {object} Editor
 * @property {(context: Context) => Draft} start
 * @property {(draft: Draft, action: Action, context: Context) => Result<Draft> | undefined} act pure
 * @property {(draft: Draft, context: Context) => Node[]} view
 * @property {(draft: Draft, context: Context) => string} speak the whole item, for screen readers
 * @property {(setup: Setup) => [keys: string, meaning: string][]} keys
 */

export {};
