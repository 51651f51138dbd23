import { apiKey, collectionsPath } from "./api.js";
import { find, part } from "./dom.js";

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Copies the query as a shell command, and shows it. The key stays out of it.
 * @param {string} collection
 * @param {object} request
 */
export async function copyAsCurl(collection, request) {
  const url = new URL(collectionsPath(collection, "query"), location.href);
  const command = [
    `curl ${shellQuoted(url.href)}`,
    ...(apiKey() ? ['-H "Authorization: Bearer $RIFFLE_API_KEY"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shellQuoted(JSON.stringify(request))}`,
  ].join(" \\\n  ");
  part("curl-text").textContent = command;
  find("curl", HTMLDialogElement).showModal();
  try {
    await navigator.clipboard.writeText(command);
    part("curl-status").textContent = "Copied to the clipboard.";
  } catch {
    getSelection()?.selectAllChildren(part("curl-text"));
    part("curl-status").textContent = "The browser withheld the clipboard. Copy the selected text.";
  }
}
