// JSON whose numbers keep their digits. A double would turn one 64-bit id into another's.

/** @type {JSON & {rawJSON(text: string): object, isRawJSON(value: unknown): boolean}} */
const json = /** @type {any} */ (JSON);

/**
 * A number that a double would change becomes an object that JSON.stringify writes as it came.
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  /** @type {(key: string, value: unknown, context?: any) => unknown} */
  const keepDigits = (_, value, context) =>
    typeof value === "number" && String(value) !== context.source
      ? json.rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/** @param {unknown} value */
export function textOf(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/**
 * A field's value in a record. A dotted name leads through objects, and through arrays of them.
 * @param {any} value
 * @param {string} name
 * @returns {unknown}
 */
export function valueAt(value, name) {
  if (Array.isArray(value)) {
    return value.flatMap((item) => valueAt(item, name) ?? []);
  }
  if (value === null || typeof value !== "object" || json.isRawJSON(value)) {
    return undefined;
  }
  if (Object.hasOwn(value, name)) {
    return value[name];
  }
  const parent = Object.keys(value).find((key) => name.startsWith(`${key}.`));
  return parent === undefined ? undefined : valueAt(value[parent], name.slice(parent.length + 1));
}
