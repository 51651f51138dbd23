// What the user is looking at. It lives in the URL, so every view can be shared and returned to.

/**
 * @typedef {{field: string, value: string}} Pick A facet's value that was clicked.
 * @typedef {object} State
 * @property {string} collection
 * @property {string} search
 * @property {string} filter
 * @property {string} sort
 * @property {number} page
 * @property {number} limit
 * @property {string[] | null} facets Null: the suggested ones.
 * @property {Pick[]} picks
 * @property {boolean} explain
 * @typedef {(change: Partial<State>) => void} Update
 */

const PICK_PREFIX = "pick.";
const DEFAULT_LIMIT = 20;

/**
 * @param {string} search The part of a URL from its `?`.
 * @returns {State}
 */
export function readState(search) {
  const url = new URLSearchParams(search);
  return {
    collection: url.get("collection") ?? "",
    search: url.get("search") ?? "",
    filter: url.get("filter") ?? "",
    sort: url.get("sort") ?? "",
    page: Number(url.get("page")) || 1,
    limit: Number(url.get("limit")) || DEFAULT_LIMIT,
    facets: url.has("facet") ? url.getAll("facet").filter(Boolean) : null,
    picks: [...url]
      .filter(([name]) => name.startsWith(PICK_PREFIX))
      .map(([name, value]) => ({ field: name.slice(PICK_PREFIX.length), value })),
    explain: url.has("explain"),
  };
}

/** @param {State} state */
export function urlOf(state) {
  const url = new URLSearchParams();
  for (const name of /** @type {const} */ (["collection", "search", "filter", "sort"])) {
    if (state[name]) {
      url.set(name, state[name]);
    }
  }
  if (state.page !== 1) {
    url.set("page", String(state.page));
  }
  if (state.limit !== DEFAULT_LIMIT) {
    url.set("limit", String(state.limit));
  }
  if (state.facets?.length === 0) {
    url.set("facet", "");
  }
  for (const field of state.facets ?? []) {
    url.append("facet", field);
  }
  for (const { field, value } of state.picks) {
    url.append(PICK_PREFIX + field, value);
  }
  if (state.explain) {
    url.set("explain", "1");
  }
  return `?${url}`;
}

/** @param {string} collection */
export function freshState(collection) {
  return { ...readState(""), collection };
}
