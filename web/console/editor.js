import { collectionsPath, Problem, send } from "./api.js";
import { find, part, showProblem } from "./dom.js";
import { parse, textOf, valueAt } from "./json.js";

/** @import { Collection } from "./collection.js" */

const dialog = find("editor", HTMLDialogElement);
const text = find("editor-text", HTMLTextAreaElement);
const deleteButton = part("editor-delete");

/**
 * @param {() => ReturnType<typeof send>} write
 * @param {() => void} onChange
 */
async function attempt(write, onChange) {
  try {
    const { body, headers } = await write();
    if (!headers.has("ETag") && body?.stale) {
      throw new Error("A higher version of this record is known, so nothing was written.");
    }
    dialog.close();
    onChange();
  } catch (error) {
    const isOvertaken =
      error instanceof Problem && error.members.status === 412 && !deleteButton.hidden;
    const overtaken = new Error(
      "Someone changed this record after you opened it, so nothing was written.",
    );
    showProblem("editor-problem", isOvertaken ? overtaken : error);
  }
}

/**
 * @param {string} title
 * @param {unknown} record
 * @param {() => void} save
 */
function open(title, record, save) {
  part("editor-title").textContent = title;
  text.value = JSON.stringify(record, null, 2);
  text.setSelectionRange(0, 0);
  part("editor-form").onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  showProblem("editor-problem");
  dialog.showModal();
}

/**
 * Saving and deleting hold only if the record is still as it was opened.
 * @param {Collection} collection
 * @param {string} id
 * @param {() => void} onChange
 */
export async function editRecord(collection, id, onChange) {
  const path = collectionsPath(collection.name, "records", id);
  const opened = await send("GET", path);
  const headers = { "If-Match": opened.headers.get("ETag") ?? "" };
  deleteButton.hidden = false;
  deleteButton.textContent = "Delete";
  deleteButton.onclick = () => {
    deleteButton.textContent = "Delete for good?";
    deleteButton.onclick = () => attempt(() => send("DELETE", path, { headers }), onChange);
  };
  const save = () => send("PUT", path, { headers, body: text.value });
  open(`Record ${id}`, opened.body, () => attempt(save, onChange));
}

/**
 * A new record never replaces one that has its id.
 * @param {Collection} collection
 * @param {() => void} onChange
 */
export function createRecord({ name, idField, fields }, onChange) {
  const save = () => {
    const id = valueAt(parse(text.value), idField) ?? null;
    if (id === null) {
      return send("POST", collectionsPath(name, "records"), { body: text.value });
    }
    const path = collectionsPath(name, "records", textOf(id));
    return send("PUT", path, { headers: { "If-None-Match": "*" }, body: text.value });
  };
  const declared = fields.filter((field) => field.name !== "_id");
  deleteButton.hidden = true;
  open("New record", Object.fromEntries(declared.map((field) => [field.name, null])), () =>
    attempt(save, onChange),
  );
}
