// Ranks the records of sphinx_ext/search.py for a query, and selects their excerpts.
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

const TOKEN = /\p{sc=Han}|\d+(?:\.\d+)+|[[\p{L}\p{N}]--\p{sc=Han}]+/gv;
const HAN = /\p{sc=Han}/v;
const HAN_PAIR = /(?=(\p{sc=Han}{2}))/gv;
const FORMULA_PLACEHOLDER = "\ufffc";
const KIND_BOOSTS = { text: 1, glossary: 0.8, api: 0.3 };
/** The order of the records that define exactly the query. They precede all others. */
const DEFINITION_RANKS = { text: 3, glossary: 2, api: 1 };
/** A query such as "cross_entropy" names an API object, not the term "cross-entropy". */
const IDENTIFIER_RANK = 4;
const STOP_WORDS = new Set("a an and are do does how in is of the to what why".split(" "));
/** Matches a term that must be found whole: a number, or encoded Chinese. */
const EXACT_TERM = /[\d#]/;
const MIN_PREFIX_LENGTH = 3;
const MAX_QUERY_LENGTH = 200;
const MAX_RESULT_COUNT = 30;
const EXCERPT_LENGTH = 240;
const EXCERPT_CONTEXT_LENGTH = 110;

/** Chinese has no spaces, so its tokens are single characters and pairs of adjacent ones. */
function tokenizeText(text) {
  const pairs = Array.from(text.matchAll(HAN_PAIR), (match) => match[1]);
  return [...(text.match(TOKEN) ?? []), ...pairs];
}

const termCache = new Map();

function normalizeToken(token) {
  if (!termCache.has(token)) termCache.set(token, computeTerm(token));
  return termCache.get(token);
}

function computeTerm(token) {
  // MiniSearch scans a tree node's children linearly, so thousands of first characters would be slow.
  if (HAN.test(token)) return Array.from(token, (character) => `#${character.codePointAt(0).toString(36)}`).join("");
  const word = token.toLowerCase().replace(/(?<=\w{3})is(?=(e[drs]?|ers|ing|ations?)$)/, "iz");
  return STOP_WORDS.has(word) ? null : stemmer(word);
}

function normalizeName(name) {
  return tokenizeText(name).map(normalizeToken).filter(Boolean).join(" ");
}

/** Returns the text around the best match, as parts: { text, isMatch } or { mathml }. */
function selectExcerpt({ text, formulas }, terms, query) {
  const matches = [...text.matchAll(TOKEN)].filter(([token]) =>
    terms.includes(normalizeToken(token)),
  );
  const phraseIndex = text.toLowerCase().indexOf(query.toLowerCase());
  const matchIndex = phraseIndex >= 0 ? phraseIndex : (matches[0]?.index ?? 0);
  const boundaries = [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)];
  const findBoundary = (offset) =>
    boundaries.find(({ index }) => index >= offset)?.index ?? text.length;
  const sentence = new Intl.Segmenter("en", { granularity: "sentence" })
    .segment(text)
    .containing(matchIndex);
  const start = findBoundary(Math.max(sentence?.index ?? 0, matchIndex - EXCERPT_CONTEXT_LENGTH));
  const end = findBoundary(start + EXCERPT_LENGTH);

  let formulaIndex = text.slice(0, start).split(FORMULA_PLACEHOLDER).length - 1;
  const parts = text
    .slice(start, end)
    .split(new RegExp(`(${TOKEN.source}|${FORMULA_PLACEHOLDER})`, "v"))
    .map((part) =>
      part === FORMULA_PLACEHOLDER
        ? { mathml: formulas[formulaIndex++] }
        : { text: part, isMatch: terms.includes(normalizeToken(part)) },
    );
  const prefix = start > (sentence?.index ?? 0) ? "… " : "";
  return [{ text: prefix }, ...parts, { text: end < text.length ? " …" : "" }];
}

export class SearchIndex {
  #records;
  #index = new MiniSearch({
    fields: ["names", "title", "heading", "text"],
    tokenize: tokenizeText,
    processTerm: normalizeToken,
  });

  constructor(records) {
    this.#records = records;
    this.#index.addAll(records.map((record, id) => ({ ...record, id })));
  }

  /** Returns the best passage of each matching section, best first, with its excerpt. */
  findPassages(fullQuery) {
    const query = fullQuery.trim().slice(0, MAX_QUERY_LENGTH);
    const name = normalizeName(query);
    const isIdentifier = /^\w+[_.][\w.]+$/.test(query);
    const apiName = query.replace(/^fnn\./, "fnn_lib."); // The book imports fnn_lib as fnn.
    const options = {
      combineWith: "AND",
      prefix: (term) => term.length >= MIN_PREFIX_LENGTH && !EXACT_TERM.test(term),
      boost: { names: 3, heading: 2, title: 0.5 },
      boostDocument: (id) => KIND_BOOSTS[this.#records[id].kind],
    };
    const exactResults = this.#index.search(query, options);
    const fuzzy = (term) => !EXACT_TERM.test(term) && 0.2;
    const results = (exactResults.length ? exactResults : this.#index.search(query, { ...options, fuzzy }))
      .map(({ id, terms }) => {
        const record = this.#records[id];
        const isDefinition = record.names.some((candidate) => normalizeName(candidate) === name);
        const isApiMatch =
          record.kind === "api" && isIdentifier && record.names[0].endsWith(apiName);
        const definitionRank = isDefinition ? DEFINITION_RANKS[record.kind] : 0;
        return { ...record, terms, rank: isApiMatch ? IDENTIFIER_RANK : definitionRank };
      })
      .toSorted((first, second) => second.rank - first.rank);
    const sections = Map.groupBy(results, ({ page, heading }) => `${page}#${heading}`);
    return [...sections.values()]
      .slice(0, MAX_RESULT_COUNT)
      .map(([best]) => ({ ...best, excerpt: selectExcerpt(best, best.terms, query) }));
  }
}
