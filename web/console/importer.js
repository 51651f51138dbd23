import { collectionsPath, Problem, send } from "./api.js";
import { counted, element, find, part, showProblem } from "./dom.js";

/**
 * @typedef {object} Report
 * @property {number} written
 * @property {number} refused
 * @property {{line: number, cause: string}[]} errors
 * @property {string[]} notices
 */

const dialog = find("import", HTMLDialogElement);
const fileInput = find("import-file", HTMLInputElement);
const nameInput = find("import-name", HTMLInputElement);
const idInput = find("import-id", HTMLInputElement);
const startButton = find("import-start", HTMLButtonElement);

/** @param {File} file */
async function upload(file) {
  const url = new URLSearchParams({ filename: file.name });
  if (idInput.value) {
    url.set("id", idInput.value);
  }
  try {
    const { body } = await send("POST", `${collectionsPath(nameInput.value, "import")}?${url}`, {
      body: file,
    });
    return /** @type {Report} */ (body);
  } catch (error) {
    if (!(error instanceof Problem && error.members.errors)) {
      throw error;
    }
    return /** @type {Report} */ (/** @type {unknown} */ (error.members));
  }
}

/** @param {Report} report */
function renderReport({ written, refused, errors, notices }) {
  const lines = [...notices, ...errors.map(({ line, cause }) => `Line ${line}: ${cause}`)];
  const refusals = refused > 0 ? `, and refused ${counted(refused, "other")}` : "";
  part("import-report").replaceChildren(
    element("strong", {}, `Imported ${counted(written, "record")}${refusals}.`),
    element("ul", {}, ...lines.map((line) => element("li", {}, line))),
  );
}

/**
 * Lets a file be chosen, or dropped anywhere on the page.
 * @param {() => string[]} existingNames
 * @param {(collection: string) => void} onImport
 */
export function setUpImport(existingNames, onImport) {
  const showTarget = () => {
    part("import-note").textContent = existingNames().includes(nameInput.value)
      ? "This collection exists. The file's records replace those with the same ids."
      : "A new collection gets a schema inferred from the whole file.";
  };
  const showFile = () => {
    const name = fileInput.files?.[0]?.name;
    part("import-file-name").textContent = name ?? "Drop a file here, or choose one";
    nameInput.value = (name ?? "").replace(/\.[^.]*$/, "").replace(/[^\p{L}\d_.-]+/gu, "_");
    part("import-report").replaceChildren();
    showProblem("import-problem");
    showTarget();
  };
  /** @param {FileList} files */
  const open = (files) => {
    fileInput.files = files;
    showFile();
    dialog.showModal();
  };
  fileInput.onchange = showFile;
  nameInput.oninput = showTarget;
  part("open-import").onclick = part("welcome-import").onclick = () =>
    open(new DataTransfer().files);

  part("import-form").onsubmit = async (event) => {
    event.preventDefault();
    const name = nameInput.value;
    startButton.disabled = true;
    showProblem("import-problem");
    part("import-report").textContent = "Importing…";
    try {
      renderReport(await upload(/** @type {FileList} */ (fileInput.files)[0]));
      fileInput.value = ""; // A second import would repeat records that have no id.
      onImport(name);
    } catch (error) {
      part("import-report").replaceChildren();
      showProblem("import-problem", error);
    }
    startButton.disabled = false;
  };

  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) {
      return;
    }
    event.preventDefault();
    part("drop-hint").hidden = false;
  };
  document.ondragleave = (event) => {
    if (!event.relatedTarget) {
      part("drop-hint").hidden = true;
    }
  };
  document.ondrop = (event) => {
    part("drop-hint").hidden = true;
    if (!event.dataTransfer?.files.length) {
      return;
    }
    event.preventDefault();
    open(event.dataTransfer.files);
  };
}
