import assert from "node:assert/strict";
import { test } from "node:test";

import Ajv from "ajv/dist/2020.js";

import { startService } from "./service.js";

const SHOP = "/v1/collections/shop";
const SCHEMA = {
  id: "id",
  fields: { id: "int", name: "text", tags: "keyword[]", price: "float", sold: "bool" },
  views: [{ by: ["tags"], sort: "-price" }],
  timezone: "Asia/Shanghai",
  max_offset: 100,
};

// Each is a status, a method, a target, and perhaps a body and headers.
const CALLS = [
  [201, "PUT", SHOP, SCHEMA],
  [200, "PUT", SHOP, SCHEMA],
  [200, "GET", SHOP],
  [200, "GET", "/v1/collections"],
  [
    200,
    "POST",
    `${SHOP}/records`,
    [{ id: 1, name: "lamp", tags: ["a"], price: 1.5, sold: true }, { id: 2 }],
  ],
  [422, "POST", `${SHOP}/records`, { id: "x" }],
  [
    200,
    "POST",
    `${SHOP}/query`,
    { around: 1, explain: true, facets: ["sold", "price", { field: "tags", limit: 1 }] },
  ],
  [200, "POST", `${SHOP}/query`, { filter: "id IN $ids", params: { ids: [7] }, limit: 0 }],
  [400, "POST", `${SHOP}/query`, { filter: "prise = 1" }],
  [200, "GET", `${SHOP}/records?sort=-id&limit=1&page=2&fields=id&facets=tags&max_staleness=1`],
  [200, "GET", `${SHOP}/records/1`],
  [304, "GET", `${SHOP}/records/1`, undefined, { "If-None-Match": "*" }],
  [404, "GET", `${SHOP}/records/9`],
  [200, "PUT", `${SHOP}/records/3`, { name: "stool" }],
  [412, "PUT", `${SHOP}/records/3`, {}, { "If-Match": '"stale"' }],
  [200, "PATCH", `${SHOP}/records/3`, { name: null }],
  [200, "POST", `${SHOP}/records/3/increment`, { price: 2 }],
  [204, "DELETE", `${SHOP}/records/3`],
  [200, "GET", `${SHOP}/export`],
  [200, "GET", `${SHOP}/export?format=csv`],
  [200, "POST", `${SHOP}/import?filename=a.csv`, "id,name\n4,vase\n"],
  [422, "POST", `${SHOP}/import?filename=a.csv`, "id,name\nx,vase\n"],
  [200, "POST", `${SHOP}/delete`, { ids: [1, "2"] }],
  [200, "POST", `${SHOP}/delete`, { filter: "id = $id", params: { id: 4 } }],
  [401, "DELETE", SHOP, undefined, { Authorization: "" }],
  [204, "DELETE", SHOP],
  [
    201,
    "PUT",
    SHOP,
    { ...SCHEMA, fields: { ...SCHEMA.fields, edition: "int" }, version: "edition" },
  ],
  [200, "DELETE", `${SHOP}/records/1?version=2`],
  [200, "PUT", `${SHOP}/records/1`, { edition: 1 }],
  [200, "POST", `${SHOP}/delete`, { ids: [1], version: 3 }],
  [200, "POST", "/v1/feeds/log?cap=5", [1]],
  [200, "GET", "/v1/feeds/log?limit=1"],
  [204, "DELETE", "/v1/feeds/log"],
  ...["/health", "/ready", "/metrics", "/openapi.json", "/", "/console/main.js"].map((path) => [
    200,
    "GET",
    path,
  ]),
];

test("the OpenAPI document describes real requests and responses, and has no other", async (context) => {
  const service = await startService('[[keys]]\nkey = "a-key-for-the-tests"\nrole = "admin"\n');
  context.after(service.stop);
  const api = await (await fetch(`${service.url}/openapi.json`)).json();
  const ajv = new Ajv({ allowUnionTypes: true }).addKeyword("components");
  const resolve = (node) =>
    node.$ref
      ?.split("/")
      .slice(1)
      .reduce((parent, key) => parent[key], api) ?? node;
  const check = (schema, value) => {
    const validate = ajv.compile({ ...schema, components: api.components });
    assert.ok(validate(value), `${ajv.errorsText(validate.errors)} in ${JSON.stringify(value)}`);
  };
  const unseen = new Set(
    Object.values(api.paths)
      .flatMap(Object.values)
      .flatMap(({ operationId, responses = {} }) =>
        Object.keys(responses).map((status) => `${operationId} ${status}`),
      )
      .filter((name) => !name.endsWith("default")),
  );

  for (const [status, method, target, body, headers] of CALLS) {
    const url = new URL(target, service.url);
    const path = Object.keys(api.paths).find((pattern) =>
      new RegExp(`^${pattern.replace(/\{\w+\}/g, "[^/]+")}$`).test(url.pathname),
    );
    const operation = api.paths[path][method.toLowerCase()];
    const parameters = (operation.parameters ?? []).map((parameter) => resolve(parameter).name);
    for (const name of url.searchParams.keys()) {
      assert.ok(parameters.includes(name), `${target}: ${name}`);
    }
    if (body !== undefined) {
      check(Object.values(operation.requestBody.content)[0].schema, body);
    }

    const response = await fetch(url, {
      method,
      body: typeof body === "string" ? body : JSON.stringify(body),
      headers: { Authorization: "Bearer a-key-for-the-tests", ...headers },
    });
    const text = await response.text();
    assert.equal(response.status, status, `${method} ${target}: ${text}`);
    unseen.delete(`${operation.operationId} ${status}`);
    const described = resolve(operation.responses[status < 400 ? status : "default"]);
    for (const [name, header] of Object.entries(described.headers ?? {})) {
      assert.ok(response.headers.has(name) || !resolve(header).required, `${target}: ${name}`);
    }
    const type = response.headers.get("Content-Type")?.split(";")[0];
    assert.equal(Boolean(type), Boolean(described.content), target);
    if (type) {
      check(described.content[type].schema, type.endsWith("json") ? JSON.parse(text) : text);
    }
  }
  assert.deepEqual([...unseen], []);
});
