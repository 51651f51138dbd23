import { parse } from "./json.js";

/**
 * @typedef {{value: unknown, count: number}} FacetValue
 * @typedef {{engine: string, source: string, plan: string, round_trips: number, time_ms: unknown}} Explanation
 * @typedef {object} Page
 * @property {Record<string, unknown>[]} items
 * @property {number} total
 * @property {number} pages
 * @property {Record<string, FacetValue[]>} [facets]
 * @property {Explanation} [explain]
 */

const KEY_ITEM = "riffle.key";

/** A problem document that the service answered with. */
export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string, position?: number, errors?: any[]}} members */
  constructor(members) {
    super(members.detail);
    this.members = members;
  }
}

export function apiKey() {
  return sessionStorage.getItem(KEY_ITEM) ?? "";
}

/** @param {string} key */
export function setApiKey(key) {
  sessionStorage.setItem(KEY_ITEM, key);
}

/** @param {string[]} segments */
export function collectionsPath(...segments) {
  return ["v1/collections", ...segments.map(encodeURIComponent)].join("/");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<{body: any, headers: Headers}>}
 */
export async function send(method, path, options = {}) {
  const headers = new Headers(options.headers);
  if (apiKey()) {
    headers.set("Authorization", `Bearer ${apiKey()}`);
  }
  const response = await fetch(path, { ...options, method, headers, cache: "no-store" });
  const text = await response.text();
  if (response.headers.get("Content-Type") === "application/problem+json") {
    throw new Problem(parse(text));
  }
  if (!response.ok) {
    throw new Error(`The service answered with status ${response.status}.`);
  }
  return { body: text ? parse(text) : null, headers: response.headers };
}

/**
 * @param {string} collection
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {Promise<Page>}
 */
export async function query(collection, request, signal) {
  const path = collectionsPath(collection, "query");
  return (await send("POST", path, { body: JSON.stringify(request), signal })).body;
}
