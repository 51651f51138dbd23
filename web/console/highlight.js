// Marks where a value meets the search and the filter's string conditions. It only decorates: which
// records match is the service's word alone.

import { element } from "./dom.js";

/**
 * @import { Field } from "./collection.js"
 * @typedef {{field: string | null, operator: string, text: string}} Needle A null field is any.
 */

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[!<>=]+|[(),]|[^\s"'`!<>=(),]+/g;
const CHARACTER = /\P{M}\p{M}*|\p{M}+/gu;
const SHOWN_CHARACTERS = 200;
const LEAD_CHARACTERS = 24;

/** @param {string} token A string as a filter writes it. */
function unquoted(token) {
  const swapped = { '"': '\\"', "\\'": "'" };
  /** @param {string} piece */
  const toJson = (piece) => swapped[/** @type {keyof swapped} */ (piece)] ?? piece;
  return String(JSON.parse(`"${token.slice(1, -1).replace(/\\.|"/g, toJson)}"`));
}

/**
 * The string conditions of a valid filter that are not negated.
 * @param {string} filter
 * @param {string} search
 * @returns {Needle[]}
 */
export function needlesOf(filter, search) {
  /** @type {Needle[]} */
  const needles = search ? [{ field: null, operator: "CONTAINS", text: search }] : [];
  const negatedGroups = [false];
  let negated = false;
  /** @type {string[]} */
  let words = [];
  for (const [token] of filter.matchAll(TOKEN)) {
    const word = token.toUpperCase();
    const operator = words[1]?.toUpperCase();
    if (word === "AND" || word === "OR") {
      words = [];
      negated = negatedGroups[0];
    } else if (word === "NOT") {
      negated = !negated;
    } else if (token === "(") {
      negatedGroups.unshift(negated);
    } else if (token === ")") {
      negatedGroups.shift();
    } else if (!/^["']/.test(token)) {
      words.push(token);
    } else if (!negated && ["CONTAINS", "STARTS", "ENDS", "GLOB"].includes(operator)) {
      const field = words[0].replace(/^`|`$/g, "");
      const texts =
        operator === "GLOB" ? unquoted(token).split(/\[[^\]]*\]|[*?\\]/) : [unquoted(token)];
      needles.push(...texts.filter(Boolean).map((text) => ({ field, operator, text })));
    }
  }
  return needles;
}

/**
 * Whether each character is part of a match.
 * @param {string[]} characters
 * @param {Needle[]} needles
 * @param {(text: string) => string} fold
 */
function markedCharacters(characters, needles, fold) {
  const pieces = characters.map(fold);
  const folded = pieces.join("");
  const covered = new Uint8Array(folded.length);
  for (const { operator, text } of needles) {
    const needle = (text.match(CHARACTER) ?? []).map(fold).join("");
    for (let at = folded.indexOf(needle); needle && at >= 0; at = folded.indexOf(needle, at + 1)) {
      const end = at + needle.length;
      if (operator === "STARTS" ? at === 0 : operator !== "ENDS" || end === folded.length) {
        covered.fill(1, at, end);
      }
    }
  }
  let end = 0;
  return pieces.map(({ length }) => covered.subarray(end, (end += length)).includes(1));
}

/**
 * The start of `text`, or the part from just before its first match, with the matches marked.
 * @param {string} text
 * @param {Field} field
 * @param {Needle[]} allNeedles
 * @returns {(Node | string)[]}
 */
export function highlighted(text, field, allNeedles) {
  const needles = allNeedles.filter((needle) => (needle.field ?? field.name) === field.name);
  if (needles.length === 0) {
    return [text.slice(0, SHOWN_CHARACTERS)];
  }
  const characters = [...(text.match(CHARACTER) ?? [])];
  /** @param {string} piece */
  const fold = (piece) =>
    field.type.startsWith("text") ? piece.normalize("NFKC").toUpperCase().toLowerCase() : piece;
  const marked = markedCharacters(characters, needles, fold);
  const firstMatch = marked.indexOf(true);
  const first = firstMatch > LEAD_CHARACTERS ? firstMatch - LEAD_CHARACTERS / 2 : 0;
  const last = Math.min(characters.length, first + SHOWN_CHARACTERS);
  /** @type {(Node | string)[]} */
  const nodes = first > 0 ? ["…"] : [];
  for (let start = first, end = first; start < last; start = end) {
    while (end < last && marked[end] === marked[start]) {
      end += 1;
    }
    const run = characters.slice(start, end).join("");
    nodes.push(marked[start] ? element("mark", {}, run) : run);
  }
  return nodes;
}
