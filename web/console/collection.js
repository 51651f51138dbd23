import { collectionsPath, query, send } from "./api.js";
import { textOf, valueAt } from "./json.js";

/**
 * @typedef {{name: string, type: string}} Field
 * @typedef {object} Collection
 * @property {string} name
 * @property {number} count
 * @property {string} idField
 * @property {Field[]} fields The id comes first.
 * @property {string[]} suggestedFacets
 */

const SAMPLE_SIZE = 200;
const SUGGESTED_FACETS = 3;

/** @param {Field} field */
export function holdsStrings(field) {
  return /^(text|keyword)/.test(field.type);
}

/** @param {Field} field */
export function holdsNumbers(field) {
  return field.type === "int" || field.type === "float";
}

/**
 * The fields whose values repeat in a sample, without being all the same.
 * @param {Field[]} fields
 * @param {object[]} sample
 */
function suggestFacets(fields, sample) {
  /** @param {Field} field */
  const repeats = (field) => {
    const values = sample.flatMap((record) => valueAt(record, field.name) ?? []).map(textOf);
    const distinct = new Set(values).size;
    return distinct > 1 && distinct <= values.length / 2;
  };
  return fields
    .filter((field) => (holdsStrings(field) || field.type === "bool") && repeats(field))
    .slice(0, SUGGESTED_FACETS)
    .map((field) => field.name);
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Collection>}
 */
export async function loadCollection(name, signal) {
  const [{ body }, sample] = await Promise.all([
    send("GET", collectionsPath(name), { signal }),
    query(name, { limit: SAMPLE_SIZE }, signal),
  ]);
  const idField = body.schema.id ?? "_id";
  const others = Object.entries(body.schema.fields)
    .filter(([field]) => field !== idField)
    .map(([field, type]) => ({ name: field, type }));
  return {
    name,
    count: body.count,
    idField,
    fields: [{ name: idField, type: body.schema.fields[idField] ?? "int" }, ...others],
    suggestedFacets: suggestFacets(others, sample.items),
  };
}
