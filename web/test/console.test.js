import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { chromium } from "playwright-core";

import { startService } from "./service.js";

const MARKUP = `<img src=x onerror="alert(1)"><b>it's</b>`;
const BIG_ID = "9007199254740993";

let browser;
let service;

async function api(method, path, body) {
  const response = await fetch(`${service.url}/v1/collections/${path}`, { method, body });
  return response.text();
}

async function create(name, fields, lines) {
  await api("PUT", name, JSON.stringify({ id: "id", fields }));
  assert.match(await api("POST", `${name}/records`, lines.join("\n")), /"errors":\[\]/);
}

before(async () => {
  service = await startService();
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
  const lamps = Array.from({ length: 45 }, (_, index) => ({
    id: index + 1,
    name: index === 6 ? "Große ＬＡＭＰ 台灯" : `item ${index + 1}`,
    colour: ["red", "red", "blue"][index % 3],
    price: 100 - index,
  }));
  await create(
    "shop",
    { id: "int", name: "text", colour: "keyword", price: "int" },
    lamps.map((lamp) => JSON.stringify(lamp)),
  );
});

after(async () => {
  await browser?.close();
  await service?.stop();
});

/** Opens the console. The test fails if the page throws, breaks its policy or loads from elsewhere. */
async function open(context, search, url = service.url) {
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on(
    "console",
    (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${url}/${search}`);
  return page;
}

/** Waits for the texts of what `selector` finds to be `expected`. */
async function shows(page, selector, expected) {
  const deadline = Date.now() + 20_000;
  const texts = () => page.locator(`${selector} >> visible=true`).allTextContents();
  while (!isDeepStrictEqual(await texts(), expected) && Date.now() < deadline) {
    await page.waitForTimeout(20);
  }
  assert.deepEqual(await texts(), expected);
}

const FIRST_ID = "tbody tr:first-child td:first-child";
const TOTAL = "#total strong";

test("results follow the typing, with the matches marked as folding finds them", async (context) => {
  const page = await open(context, "?collection=shop");
  await shows(page, TOTAL, ["45 matches"]);
  await page.getByRole("searchbox").pressSequentially("lamp");
  await shows(page, "td mark", ["ＬＡＭＰ"]);
  await page.getByRole("searchbox").fill("");
  await page
    .getByLabel("Filter")
    .fill("name STARTS WITH 'GROSS' AND name GLOB '*台?' AND NOT (id = 1 AND name CONTAINS 'e')");
  await shows(page, "td mark", ["Groß", "台"]);
  await shows(page, TOTAL, ["1 match"]);
});

test("a filter's error is shown at its place, also beside a search", async (context) => {
  const page = await open(context, "?collection=shop&search=item");
  await shows(page, TOTAL, ["44 matches"]);
  await page.getByLabel("Filter").fill("name != '😀' AND prise < 60");
  await shows(page, "#filter-error mark", ["prise"]);
  assert.match(await page.locator("#filter-error p").textContent(), /did you mean "price"/);
  await page.getByLabel("Filter").fill("price < 60");
  await shows(page, TOTAL, ["4 matches"]);
  await shows(page, "#filter-error", []);
});

test("sorting, facets, paging and explain survive a reload and go back", async (context) => {
  const page = await open(context, "?collection=shop");
  await page.getByRole("button", { name: /^price/ }).click();
  await shows(page, FIRST_ID, ["45"]);
  await shows(page, "th[aria-sort=ascending] button:focus", ["priceint"]);
  await page.getByRole("button", { name: "red 30" }).click();
  await shows(page, TOTAL, ["30 matches"]);
  await shows(page, ".bar", ["red30", "blue15"]);
  await page.getByLabel("Next page").click();
  await shows(page, "#range", ["21–30 of 30"]);
  await page.getByRole("button", { name: "Explain" }).click();
  await page.reload();
  await shows(page, FIRST_ID, ["14"]);
  await shows(page, "#explanation dt", ["Engine", "Source", "Time", "Round trips", "Plan"]);
  await page.goBack();
  await page.goBack();
  await shows(page, "#range", ["1–20 of 30"]);
  await page.getByRole("button", { name: "colour: red" }).click();
  await shows(page, TOTAL, ["45 matches"]);
  await page.getByLabel("Add a facet").selectOption("price");
  await shows(page, ".facet h3", ["colour", "price"]);
});

test("markup in ids, names and values shows as text", async (context) => {
  const records = [MARKUP, "b"].map((id) =>
    JSON.stringify({ id, "<i>tags": [MARKUP], [MARKUP]: { a: "<b>" } }),
  );
  await create("markup", { id: "keyword", "<i>tags": "text[]" }, records);
  const page = await open(
    context,
    `?collection=markup&search=%3Cimg&facet=${encodeURIComponent("<i>tags")}`,
  );
  await page.locator(".bar").click();
  await shows(page, "#picks button", [`<i>tags: ${MARKUP}`]);
  await shows(page, "tbody tr:first-child td", [MARKUP, MARKUP, '{"a":"<b>"}']);
  await page.locator(FIRST_ID).click();
  await shows(page, "#editor-title", [`Record ${MARKUP}`]);
  assert.equal(await page.locator(":is(main, dialog) :is(img, b, i)").count(), 0);
});

test("an edit keeps every digit, and never overwrites another's change", async (context) => {
  await create("big", { id: "int", note: "text" }, [`{"id":${BIG_ID},"note":"old","cost":1.50}`]);
  const page = await open(context, "?collection=big");
  const editor = page.getByLabel("The record as JSON");
  const edit = async (from, to) => {
    await page.getByRole("cell", { name: BIG_ID }).click();
    await editor.waitFor();
    await editor.fill((await editor.inputValue()).replace(from, to));
  };
  await edit("old", "new");
  await page.getByRole("button", { name: "Save" }).click();
  await shows(page, "td", [BIG_ID, "new", "1.50"]);

  await edit("new", "mine");
  await api("PATCH", `big/records/${BIG_ID}`, '{"note":"theirs"}');
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Someone changed this record").waitFor();
  assert.equal(
    await api("GET", `big/records/${BIG_ID}`),
    `{"id":${BIG_ID},"note":"theirs","cost":1.50}`,
  );
});

test("an edit that is skipped for its lower version says so", async (context) => {
  await api(
    "PUT",
    "mirror",
    '{"id":"id","fields":{"id":"int","edition":"int"},"version":"edition"}',
  );
  await api("PUT", "mirror/records/1", '{"edition":5}');
  const page = await open(context, "?collection=mirror");
  await page.locator(FIRST_ID).click();
  await page.getByLabel("The record as JSON").fill('{"edition":4}');
  await page.getByRole("button", { name: "Save" }).click();
  await shows(page, "#editor-problem", [
    "A higher version of this record is known, so nothing was written.",
  ]);
});

test("a record can be added, but not over another, and deleted", async (context) => {
  await create("notes", { id: "int" }, ['{"id":1}']);
  const page = await open(context, "?collection=notes");
  await page.getByRole("button", { name: "New record" }).click();
  await page.getByLabel("The record as JSON").fill('{"id":1}');
  await page.getByRole("button", { name: "Save" }).click();
  await page.locator("#editor-problem").waitFor();
  await page.getByLabel("The record as JSON").fill('{"id":2}');
  await page.getByRole("button", { name: "Save" }).click();
  await shows(page, "td", ["1", "2"]);
  await page.locator(FIRST_ID).click();
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete for good?" }).click();
  await shows(page, "td", ["2"]);
});

test("a dropped file becomes a collection, and a refused record is named by its line", async (context) => {
  const page = await open(context, "?collection=shop");
  await shows(page, TOTAL, ["45 matches"]);
  const importText = async (text) => {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "城市 2.csv"));
      return transfer;
    }, text);
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await page.getByRole("button", { name: "Import", exact: true }).click();
  };
  await importText("id,city\n1,上海\n2,北京\n");
  await shows(page, "td", ["1", "上海", "2", "北京"]);
  await importText("id,city\n3,广州\nfour,深圳\n");
  await page.getByText("Line 3:").waitFor();
  await shows(page, TOTAL, ["3 matches"]);
  await page.keyboard.press("Escape");
  await shows(page, "#name", ["城市_2"]);
  await page.getByRole("link", { name: "shop" }).click();
  await shows(page, TOTAL, ["45 matches"]);
});

test("the copied curl command gives the same page in a shell", async (context) => {
  const filter = `name != '$(echo x)' AND price < 59`;
  const page = await open(
    context,
    `?collection=shop&sort=-id&filter=${encodeURIComponent(filter)}`,
  );
  await shows(page, "td:first-child", ["45", "44", "43"]);
  await page.getByRole("button", { name: "Copy as curl" }).click();
  await page.getByText("Copied to the clipboard").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const answer = JSON.parse(
    execFileSync("sh", ["-c", command], { encoding: "utf8", stdio: "pipe" }),
  );
  assert.deepEqual(
    answer.items.map((item) => item.id),
    [45, 44, 43],
  );
});

test("it asks for a key when the service has keys, and keeps it out of the URL", async (context) => {
  const guarded = await startService('[[keys]]\nkey = "a-key-for-the-tests"\nrole = "read"\n');
  context.after(guarded.stop);
  const page = await open(context, "", guarded.url);
  for (const [key, outcome] of [
    ["wrong", "#key-problem"],
    ["a-key-for-the-tests", "#welcome"],
  ]) {
    await page.getByLabel("Key", { exact: true }).fill(key);
    await page.keyboard.press("Enter");
    await page.locator(outcome).waitFor();
  }
  assert.equal(page.url(), `${guarded.url}/`);
});
