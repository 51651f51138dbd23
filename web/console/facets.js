import { element, find, grouped, icon, part } from "./dom.js";
import { textOf } from "./json.js";
import { shownFacets } from "./request.js";

/** @import { FacetValue, Page } from "./api.js" */
/** @import { Collection } from "./collection.js" */
/** @import { Pick, State, Update } from "./state.js" */

/**
 * @param {Pick} pick
 * @param {State} state
 */
function picksWithout(pick, state) {
  return state.picks.filter(({ field, value }) => field !== pick.field || value !== pick.value);
}

/**
 * @param {string} field
 * @param {FacetValue[]} values
 * @param {State} state
 * @param {Update} update
 */
function barsOf(field, values, state, update) {
  return values.map(({ value, count }) => {
    const pick = { field, value: textOf(value) };
    const others = picksWithout(pick, state);
    const isPicked = others.length < state.picks.length;
    const bar = element(
      "button",
      { type: "button", className: "bar", title: pick.value, ariaPressed: String(isPicked) },
      element("span", { className: "bar-value" }, pick.value || "(empty)"),
      element("span", { className: "bar-count" }, grouped(count)),
    );
    bar.name = `pick ${field} ${pick.value}`;
    bar.style.setProperty("--share", `${(100 * count) / values[0].count}%`);
    bar.onclick = () => update({ picks: isPicked ? others : [...others, pick], page: 1 });
    return bar;
  });
}

/**
 * @param {State} state
 * @param {Collection} collection
 * @param {Page} page
 * @param {Update} update
 */
export function renderFacets(state, collection, page, update) {
  const shown = shownFacets(state, collection);
  const cards = shown.map((field) => {
    const ariaLabel = `Remove the facet ${field}`;
    const remove = element(
      "button",
      { type: "button", className: "plain", ariaLabel },
      icon("close"),
    );
    remove.onclick = () => update({ facets: shown.filter((other) => other !== field) });
    const bars = barsOf(field, page.facets?.[field] ?? [], state, update);
    return element(
      "section",
      { className: "card facet", ariaLabel: field },
      element("header", {}, element("h3", {}, field), remove),
      ...(bars.length > 0 ? bars : [element("p", { className: "muted" }, "No values")]),
    );
  });
  part("facets").replaceChildren(...cards);

  const adder = find("add-facet", HTMLSelectElement);
  const unshown = collection.fields.slice(1).filter(({ name }) => !shown.includes(name));
  adder.replaceChildren(
    new Option("Add a facet", ""),
    ...unshown.map(({ name }) => new Option(name, name)),
  );
  adder.onchange = () => update({ facets: [...shown, adder.value] });

  const chips = state.picks.map((pick) => {
    const onclick = () => update({ picks: picksWithout(pick, state), page: 1 });
    return element(
      "button",
      { type: "button", onclick },
      `${pick.field}: ${pick.value}`,
      icon("close"),
    );
  });
  part("picks").replaceChildren(...chips);
}
