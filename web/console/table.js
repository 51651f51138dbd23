import { holdsNumbers, holdsStrings } from "./collection.js";
import { element, icon, part } from "./dom.js";
import { highlighted, needlesOf } from "./highlight.js";
import { textOf, valueAt } from "./json.js";

/** @import { Page } from "./api.js" */
/** @import { Collection, Field } from "./collection.js" */
/** @import { Needle } from "./highlight.js" */
/** @import { State, Update } from "./state.js" */

const MAX_UNINDEXED_COLUMNS = 20;
const MAX_LIST_ITEMS = 20;

/**
 * The schema's fields, then the page's other members, which have no type.
 * @param {Collection} collection
 * @param {Page} page
 * @returns {Field[]}
 */
function columnsOf({ fields }, page) {
  const others = [...new Set(page.items.flatMap(Object.keys))]
    .filter(
      (member) => !fields.some(({ name }) => name === member || name.startsWith(`${member}.`)),
    )
    .slice(0, MAX_UNINDEXED_COLUMNS);
  return [...fields, ...others.map((name) => ({ name, type: "" }))];
}

/**
 * A click goes from ascending to descending to unsorted. With Shift, it keeps the other keys.
 * @param {Field} field
 * @param {State} state
 * @param {Update} update
 */
function headerCell(field, state, update) {
  const keys = state.sort.split(",").filter(Boolean);
  const cycle = [field.name, `-${field.name}`];
  const step = cycle.findIndex((key) => keys.includes(key));
  const label = [field.name, element("small", {}, field.type)];
  const button = element("button", { type: "button", name: `sort ${field.name}` }, ...label);
  button.disabled = field.type === "" || field.type.endsWith("[]");
  button.title = "Sort. Hold Shift to add a key.";
  button.onclick = (event) => {
    const kept = event.shiftKey ? keys.filter((key) => !cycle.includes(key)) : [];
    update({ sort: [...kept, ...cycle.slice(step + 1, step + 2)].join(","), page: 1 });
  };
  if (step >= 0) {
    button.append(icon(step === 0 ? "up" : "down"));
  }
  const ariaSort = ["ascending", "descending"][step] ?? null;
  return element(
    "th",
    { scope: "col", ariaSort, className: holdsNumbers(field) ? "number" : "" },
    button,
  );
}

/**
 * @param {unknown} value
 * @param {Field} field
 * @param {Needle[]} needles
 * @returns {(Node | string)[]}
 */
function contentOf(value, field, needles) {
  if (value === undefined || value === null) {
    return [];
  }
  if (typeof value === "boolean") {
    return [element("span", { className: `tag ${value}` }, String(value))];
  }
  if (Array.isArray(value) && field.type !== "") {
    const tags = value.map((item) =>
      element("span", { className: "tag" }, ...contentOf(item, field, needles)),
    );
    const firstMatch = tags.findIndex((tag) => tag.querySelector("mark"));
    return firstMatch > 0
      ? ["… ", ...tags.slice(firstMatch, firstMatch + MAX_LIST_ITEMS)]
      : tags.slice(0, MAX_LIST_ITEMS);
  }
  return highlighted(textOf(value), field, holdsStrings(field) ? needles : []);
}

/**
 * @param {State} state
 * @param {Collection} collection
 * @param {Page} page
 * @param {Update} update
 * @param {(id: string) => void} edit
 */
export function renderTable(state, collection, page, update, edit) {
  const columns = columnsOf(collection, page);
  const needles = needlesOf(state.filter, state.search);
  const rows = page.items.map((record) => {
    const cells = columns.map((field) => {
      const content = contentOf(valueAt(record, field.name), field, needles);
      return element("td", { className: holdsNumbers(field) ? "number" : "" }, ...content);
    });
    const row = element("tr", { tabIndex: 0 }, ...cells);
    const open = () => edit(textOf(valueAt(record, collection.idField)));
    row.onclick = () => {
      if (getSelection()?.isCollapsed) {
        open();
      }
    };
    row.onkeydown = (event) => {
      if (event.key === "Enter") {
        open();
      }
    };
    return row;
  });
  const head = element("tr", {}, ...columns.map((field) => headerCell(field, state, update)));
  part("records").replaceChildren(element("thead", {}, head), element("tbody", {}, ...rows));
  part("no-matches").hidden = rows.length > 0;
  part("scroller").scrollTop = 0;
}
