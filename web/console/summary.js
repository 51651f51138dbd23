// What surrounds the records: the total, the pager, the explanation and a filter's error.

import { counted, element, grouped, icon, part } from "./dom.js";

/** @import { Explanation, Page, Problem } from "./api.js" */
/** @import { State, Update } from "./state.js" */

/** @param {Explanation | undefined} explanation */
function timeOf(explanation) {
  return `${JSON.stringify(explanation?.time_ms)} ms`;
}

/**
 * @param {State} state
 * @param {Page} page
 */
export function renderTotal(state, page) {
  part("total").replaceChildren(
    element("strong", {}, counted(page.total, "match", "matches")),
    element("span", { className: "muted" }, ` in ${timeOf(page.explain)}`),
  );
  const before = (state.page - 1) * state.limit;
  const range = `${grouped(before + 1)}–${grouped(before + page.items.length)} of ${grouped(page.total)}`;
  part("range").textContent = page.items.length > 0 ? range : "";
}

/**
 * @param {State} state
 * @param {Page} page
 * @param {Update} update
 */
export function renderPager({ page: current }, { pages }, update) {
  /** @type {(number: number, label: Node | string, ariaLabel: string) => HTMLButtonElement} */
  const button = (number, label, ariaLabel) => {
    const disabled = number < 1 || number > pages;
    const onclick = () => update({ page: number });
    return element(
      "button",
      { type: "button", name: ariaLabel, ariaLabel, disabled, onclick },
      label,
    );
  };
  const middle = Math.max(3, Math.min(current, pages - 2));
  const numbers = [...new Set([1, middle - 1, middle, middle + 1, pages])].filter(
    (number) => number >= 1 && number <= pages,
  );
  const numbered = numbers.flatMap((number, index) => {
    const link = button(number, grouped(number), `Page ${number}`);
    link.ariaCurrent = number === current ? "page" : null;
    return number > numbers[index - 1] + 1
      ? [element("span", { className: "muted" }, "…"), link]
      : [link];
  });
  part("pager").replaceChildren(
    button(Math.min(current - 1, pages), icon("left"), "Previous page"),
    ...numbered,
    button(current + 1, icon("right"), "Next page"),
  );
}

/** @param {Explanation | undefined} explanation */
export function renderExplanation(explanation) {
  part("explanation").hidden = !explanation;
  if (!explanation) {
    return;
  }
  /** @type {(name: string, value: string, className?: string) => HTMLElement} */
  const fact = (name, value, className = "") =>
    element("div", {}, element("dt", {}, name), element("dd", { className }, value));
  part("explanation").replaceChildren(
    fact("Engine", explanation.engine),
    fact("Source", explanation.source),
    fact("Time", timeOf(explanation)),
    fact("Round trips", String(explanation.round_trips)),
    fact("Plan", explanation.plan, "code"),
  );
}

/**
 * Repeats the filter with the word at fault marked, or with no problem, hides that.
 * @param {string} filter
 * @param {Problem} [problem]
 */
export function renderFilterError(filter, problem) {
  part("filter").ariaInvalid = String(Boolean(problem));
  part("filter-error").hidden = !problem;
  if (!problem) {
    return;
  }
  const characters = [...filter];
  const start = (problem.members.position ?? 1) - 1;
  const rest = characters.slice(start).join("");
  const word = /^\S*/.exec(rest)?.[0] ?? "";
  const marked = [
    characters.slice(0, start).join(""),
    element("mark", {}, word || "\u00a0\u00a0"),
    rest.slice(word.length),
  ];
  part("filter-error").replaceChildren(
    element("pre", { className: "code" }, ...marked),
    element("p", {}, problem.message),
  );
}
