// The query that a state stands for. What is searched for or clicked goes in as a param.

import { holdsNumbers, holdsStrings } from "./collection.js";

/** @import { Collection } from "./collection.js" */
/** @import { State } from "./state.js" */

const FACET_VALUES = 8;
const RESERVED = /^(and|or|not|in|between|is|null|true|false|contains|starts|ends|with|glob)$/i;

/** @param {string} name */
function fieldInFilter(name) {
  const isPlain = /^[\p{L}_][\p{L}\d_.]*$/u.test(name) && !RESERVED.test(name);
  return isPlain ? name : `\`${name}\``;
}

/**
 * @param {State} state
 * @param {Collection} collection
 */
export function shownFacets(state, collection) {
  return state.facets ?? collection.suggestedFacets;
}

/**
 * @param {State} state
 * @param {Collection} collection
 */
export function requestFor(state, collection) {
  /** @type {Record<string, string | string[]>} */
  const params = {};
  const conditions = state.filter.trim() ? [state.filter] : [];
  const searched = collection.fields.filter(holdsStrings);
  if (state.search && searched.length > 0) {
    params.search = state.search;
    conditions.push(
      searched.map(({ name }) => `${fieldInFilter(name)} CONTAINS $search`).join(" OR "),
    );
  }
  const picked = [...new Set(state.picks.map((pick) => pick.field))];
  const grouped =
    conditions.length + picked.length > 1 ? conditions.map((text) => `(${text})`) : conditions;
  for (const [index, field] of picked.entries()) {
    params[`pick${index}`] = state.picks
      .filter((pick) => pick.field === field)
      .map((pick) => pick.value);
    grouped.push(`${fieldInFilter(field)} IN $pick${index}`);
  }
  const facets = shownFacets(state, collection).map((field) => ({
    field,
    limit: FACET_VALUES,
    exclude_own: picked.includes(field) || undefined,
  }));
  return {
    filter: grouped.join(" AND ") || undefined,
    params: Object.keys(params).length > 0 ? params : undefined,
    sort: state.sort || undefined,
    page: state.page,
    limit: state.limit,
    facets: facets.length > 0 ? facets : undefined,
    explain: state.explain || undefined,
  };
}

/** @param {Collection} collection */
export function exampleFilter({ fields }) {
  const text = fields.slice(1).find(holdsStrings);
  const number = fields.slice(1).find(holdsNumbers);
  const conditions = [
    text && `${fieldInFilter(text.name)} CONTAINS "a"`,
    number && `${fieldInFilter(number.name)} BETWEEN 1 AND 30`,
  ];
  return conditions.filter(Boolean).join(" AND ") || `${fieldInFilter(fields[0].name)} IS NOT NULL`;
}
