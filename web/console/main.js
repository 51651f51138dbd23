// Every action changes the URL, and then the page is drawn again from the URL.

import { apiKey, collectionsPath, Problem, query, send, setApiKey } from "./api.js";
import { holdsStrings, loadCollection } from "./collection.js";
import { copyAsCurl } from "./curl.js";
import { counted, element, find, icon, part, showProblem } from "./dom.js";
import { createRecord, editRecord } from "./editor.js";
import { renderFacets } from "./facets.js";
import { setUpImport } from "./importer.js";
import { exampleFilter, requestFor } from "./request.js";
import { freshState, readState, urlOf } from "./state.js";
import { renderExplanation, renderFilterError, renderPager, renderTotal } from "./summary.js";
import { renderTable } from "./table.js";

/** @import { Collection } from "./collection.js" */
/** @import { State } from "./state.js" */

const TYPING_PAUSE_MS = 60;

const searchInput = find("search", HTMLInputElement);
const filterInput = find("filter", HTMLInputElement);
const limitSelect = find("limit", HTMLSelectElement);
const keyInput = find("key-text", HTMLInputElement);
const keyDialog = find("key", HTMLDialogElement);

/** @type {string[] | null} */
let names = null;
/** @type {Collection | null} */
let current = null;
let refreshing = new AbortController();
let typingTimer = 0;

function currentState() {
  const state = readState(location.search);
  return { ...state, collection: state.collection || (names?.[0] ?? "") };
}

/** @param {Partial<State>} change */
function update(change) {
  history.pushState(null, "", urlOf({ ...currentState(), ...change }));
  showState();
}

function showState() {
  const state = currentState();
  searchInput.value = state.search;
  filterInput.value = state.filter;
  limitSelect.value = String(state.limit);
  part("explain").ariaPressed = String(state.explain);
  refresh();
}

// Typing replaces the history's entry, so that Back does not undo it letter by letter.
function showTyped() {
  const typed = { search: searchInput.value, filter: filterInput.value, page: 1 };
  history.replaceState(null, "", urlOf({ ...currentState(), ...typed }));
  refresh();
}

function forgetCollections() {
  names = null;
  current = null;
}

function reload() {
  forgetCollections();
  refresh();
}

/** @param {string} selected */
function renderNames(selected) {
  const links = (names ?? []).map((name) => {
    const ariaCurrent = name === selected ? "page" : null;
    const link = element(
      "a",
      { href: urlOf(freshState(name)), ariaCurrent },
      icon("table"),
      element("span", {}, name),
    );
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) {
        return;
      }
      event.preventDefault();
      forgetCollections();
      update(freshState(name));
    };
    return link;
  });
  part("collections").replaceChildren(...links);
}

/** @param {Collection} collection */
function renderCollection(collection) {
  document.title = `${collection.name} · Riffle`;
  part("name").textContent = collection.name;
  part("size").textContent = counted(collection.count, "record");
  searchInput.disabled = !collection.fields.some(holdsStrings);
  filterInput.placeholder = `Filter, such as ${exampleFilter(collection)}`;
  part("new-record").onclick = () => createRecord(collection, reload);
  part("open-curl").onclick = () =>
    copyAsCurl(collection.name, requestFor(currentState(), collection));
  part("browser").hidden = false;
}

/**
 * @param {State} state
 * @param {Collection} collection
 * @param {AbortSignal} signal
 */
async function showResults(state, collection, signal) {
  const request = { ...requestFor(state, collection), explain: true };
  const page = await query(collection.name, request, signal).catch(async (error) => {
    // Alone, the typed filter fails with a position and a message that fit what was typed.
    if (isFilterError(error) && request.filter !== state.filter) {
      await query(collection.name, { filter: state.filter, limit: 0 }, signal);
      throw new Error(error.message);
    }
    throw error;
  });
  const focused = document.activeElement?.getAttribute("name");
  renderTotal(state, page);
  renderTable(state, collection, page, update, (id) =>
    editRecord(collection, id, reload).catch(showFailure),
  );
  renderFacets(state, collection, page, update);
  renderPager(state, page, update);
  renderExplanation(state.explain ? page.explain : undefined);
  // Drawing replaced the buttons. The keyboard goes on from the one of the same name.
  if (focused) {
    document.getElementsByName(focused)[0]?.focus({ preventScroll: true });
  }
}

/**
 * @param {unknown} error
 * @returns {error is Problem}
 */
function isFilterError(error) {
  return error instanceof Problem && error.members.code === "invalid_filter";
}

/** @param {unknown} error */
function showFailure(error) {
  renderFilterError(currentState().filter, isFilterError(error) ? error : undefined);
  showProblem("problem", isFilterError(error) ? undefined : error);
  if (error instanceof Problem && error.members.status === 401) {
    showProblem("key-problem", apiKey() ? error : undefined);
    keyDialog.showModal();
  }
}

// Only the latest refresh draws: starting one aborts the one before.
async function refresh() {
  refreshing.abort();
  refreshing = new AbortController();
  const { signal } = refreshing;
  document.body.classList.add("stale");
  try {
    names ??= (await send("GET", collectionsPath(), { signal })).body.collections;
    const state = currentState();
    renderNames(state.collection);
    part("welcome").hidden = Boolean(state.collection);
    if (state.collection) {
      if (current?.name !== state.collection) {
        current = await loadCollection(state.collection, signal);
      }
      renderCollection(current);
      await showResults(state, current, signal);
    }
    showFailure(undefined);
    document.body.classList.remove("stale");
  } catch (error) {
    if (signal.aborted) {
      return;
    }
    showFailure(error);
  }
  part("browser").hidden = current?.name !== currentState().collection;
}

searchInput.oninput = filterInput.oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(showTyped, TYPING_PAUSE_MS);
};
limitSelect.onchange = () => update({ limit: Number(limitSelect.value), page: 1 });
part("explain").onclick = () => update({ explain: !currentState().explain });

part("open-key").onclick = () => keyDialog.showModal();
part("key-form").onsubmit = (event) => {
  event.preventDefault();
  setApiKey(keyInput.value);
  keyDialog.close();
  reload();
};

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
document.onkeydown = (event) => {
  if (event.key !== "/" || document.activeElement?.matches("input, textarea")) {
    return;
  }
  event.preventDefault();
  searchInput.focus();
};

setUpImport(
  () => names ?? [],
  (name) => {
    forgetCollections();
    update(freshState(name));
  },
);
window.onpopstate = showState;
showState();
