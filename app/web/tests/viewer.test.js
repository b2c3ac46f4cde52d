// Whole uses of the viewer, from opening a game to saving an analysis.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cwd, diplomacy, MARKUP, mailed, monopoly, run, service, start, visit } from "./harness.js";

test("a mailed game of Diplomacy is stepped through, and an order explained", async (t) => {
  const { page, part, shows, pick, photograph } = await visit(t, mailed(diplomacy()));
  await shows("name", "Spring 1901 Movement");
  await shows("panel", "F Bre - Nowhere");
  await shows("title", MARKUP);
  assert.equal(await page.locator("img").count(), 0);

  await pick("MUN");
  await shows("panel", /A MUN - BUR \[fails\].*1 against 2/);
  const lit = await page
    .locator("#units > [data-at]:not(.dimmed)")
    .evaluateAll((all) => all.map((it) => it.dataset.at));
  assert.deepEqual(lit.sort(), ["MAR", "MUN", "PAR"]);
  await photograph("diplomacy");

  await page.keyboard.press("ArrowRight");
  await shows("name", "Fall 1901 Movement");
  assert.match(page.url(), /#step=2$/);
  await page.keyboard.press("End");
  await shows("name", "Spring 1905 Movement");
  await part("slider").fill("3");
  const third = await part("name").textContent();
  await page.reload();
  await shows("name", third);
  assert.equal(await part("chart").locator("polyline").count(), 7);
  assert.equal(await page.getByRole("button", { name: "Analyse from here" }).count(), 0);
});

test("a game of Monopoly shows holdings and a log that can be filtered", async (t) => {
  const { page, part, shows, photograph } = await visit(t, mailed(monopoly()));
  await shows("panel", "$1500 in cash, worth $1500");
  await shows("panel", "houses: 32, hotels: 12");
  await part("slider").fill("220");
  await photograph("monopoly");
  await part("last").click();
  await shows("status", "has won");
  await shows("panel", "bankrupt");
  await shows("panel", MARKUP);
  assert.equal(await page.locator("img").count(), 0);

  await page.getByLabel("Kind of event").selectOption({ label: "rent" });
  await page.getByLabel("Player", { exact: true }).selectOption({ label: "Bob" });
  const lines = await page.locator(".log .line").allTextContents();
  assert.ok(
    lines.length > 0 && lines.every((line) => /Bob.* in rent|no rent is due/.test(line)),
    lines.join("\n"),
  );
  await page.getByLabel("Search the log").fill("no such words");
  assert.equal(await page.locator(".log .line").count(), 0);
});

test("a turn with a convoy and a retreat is played by clicking, saved and shared", async (t) => {
  const units = { ENGLAND: ["A YOR", "F NTH", "F ENG"], FRANCE: ["A BEL", "F MAO"] };
  const position = encodeURIComponent(JSON.stringify({ units }));
  const { page, shows, pick, press, striped, photograph } = await visit(
    t,
    `${service}/ui#position=${position}`,
  );
  await shows("panel", "Pick a striped province");
  assert.deepEqual(await striped(), ["BEL", "ENG", "MAO", "NTH", "YOR"]);
  await pick("YOR", "BEL", "NTH");
  await press("convoy");
  await pick("YOR");
  await photograph("analysis");
  await pick("BEL", "ENG");
  await press("support");
  await pick("YOR", "BEL", "MAO", "SPA");
  await press("SPA/SC");
  for (const order of ["A YOR - BEL VIA", "F NTH C A YOR - BEL", "F ENG S A YOR - BEL", "F MAO - SPA/SC"])
    await shows("panel", order);

  const shared = await visit(t, await page.getByRole("link", { name: "Share" }).evaluate((it) => it.href));
  await shared.shows("panel", "F NTH C A YOR - BEL");

  await press("Judge");
  await shows("panel", "dislodged");
  await press("Go on to Spring 1901 Retreat");
  await pick("BEL");
  assert.deepEqual(await striped(), ["BUR", "HOL", "PIC", "RUH"]);
  await pick("RUH");
  await press("Judge");
  await press("Go on to Fall 1901 Movement");

  const [download] = await Promise.all([page.waitForEvent("download"), press("Save")]);
  await download.saveAs(join(cwd, "saved.json"));
  const after = { ENGLAND: ["A BEL", "F ENG", "F NTH"], FRANCE: ["A RUH", "F SPA/SC"] };
  assert.deepEqual(JSON.parse(run("show", "saved.json", "--json")).units, after);

  await press("Previous step");
  await press("Try another line");
  await press("Withdraw A BEL R RUH");
  await press("Judge");
  await shows("panel", "A BEL D");
  await press("Last step");
  await page.getByRole("button", { name: /^Spring 1901 Retreat: A BEL R RUH/ }).click();
  await page.getByRole("button", { name: "Ruhr" }).waitFor();
});

test("a position is evaluated, a plan adopted, and a review leads to its phase", async (t) => {
  const position = JSON.stringify({
    variant: "France vs Austria",
    phase: "F1905M",
    units: { FRANCE: ["A PAR"], AUSTRIA: ["A BUR"] },
    centers: { FRANCE: ["PAR"], AUSTRIA: ["VIE", "MAR", "BRE"] },
  });
  const url = `${service}/ui#position=${encodeURIComponent(position)}`;
  const { page, settle, shows, press, photograph } = await visit(t, url);
  await press("Evaluate");
  await shows("panel", "Heading for");
  await page.locator(".plan").last().click().then(settle);
  await page.getByRole("button", { name: /^Withdraw A PAR/ }).waitFor();
  await photograph("evaluation");

  await page.getByLabel("Orders", { exact: true }).fill("A Par - Pic; A Bur - Par");
  await press("Give orders");
  await press("Judge");
  await press("Last step");
  assert.equal(await page.locator(".plan").count(), 0);
  await press("Review");
  await page.getByRole("button", { name: /A PAR - PIC →/ }).click();
  await shows("name", "Fall 1905 Movement");
  await photograph("review");
});

test("on a phone, by keys, a game's phase is edited, pasted into and advised on", async (t) => {
  const url = await start("view", diplomacy(), "--no-browser", "--port=0");
  const { page, part, settle, shows, press, photograph } = await visit(t, `${url}#step=2`, {
    width: 390,
    height: 800,
  });
  await shows("name", "Fall 1901");
  await photograph("phone");
  await press("Analyse from here");
  await press("Edit");
  await page.getByLabel("Province").selectOption("TUN");
  await page.getByLabel("Power", { exact: true }).selectOption("Italy");
  await press("Put F TUN");
  await press("Edit");

  await page.getByRole("button", { name: "Tunis" }).focus();
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "hold");
  await page.keyboard.press("Enter");
  await settle();
  await shows("panel", "F TUN H");
  await page.getByLabel("Orders", { exact: true }).fill(`F Tun - Naf\nA Bur - ${MARKUP}`);
  await press("Give orders");
  await shows("panel", "F TUN - NAF");
  assert.ok((await part("alert").textContent()).includes(MARKUP));
  await photograph("phone-analysis");

  await part("search").click();
  await page.getByRole("option", { name: /^France vs Austria / }).click();
  await shows("title", "France vs Austria");
  await press("Suggest orders for Austria");
  assert.equal(await page.getByRole("button", { name: /^Withdraw/ }).count(), 3);
});

test("the menu of variants is searched with the keyboard, and tells a screen reader what it has", async (t) => {
  const { page, part, shows, photograph } = await visit(t, `${service}/ui`);
  const asked = await page.evaluate(() => performance.getEntriesByType("resource").map((it) => it.name));
  assert.ok(!asked.some((address) => address.includes("variants")), "the first page lists nothing");

  const field = page.getByRole("combobox", { name: /find a variant/ });
  const options = page.getByRole("listbox", { name: "Variants" }).getByRole("option");
  const active = async () =>
    page.locator(`#${await field.getAttribute("aria-activedescendant")} b`).textContent();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await shows("found", /^1\d\d variants$/);
  assert.equal(await field.getAttribute("aria-expanded"), "true");

  await page.keyboard.type("1066 fog");
  await shows("found", /^3 variants$/);
  await photograph("menu");
  const names = await options.locator("b").allTextContents();
  assert.equal(await active(), names[0]);
  await page.keyboard.press("ArrowUp");
  await page.getByRole("option", { selected: true }).filter({ hasText: names[2] }).waitFor();
  assert.equal(await active(), names[2]);

  await field.fill(MARKUP);
  await shows("found", "No variants");
  await page.keyboard.press("Escape");
  assert.equal(await field.getAttribute("aria-expanded"), "false");

  // Enter waits for the search, and takes the variant that is called so.
  await field.fill("hundred");
  await page.keyboard.press("Enter");
  await shows("title", /^Hundred$/);
  assert.ok(await part("variants").isHidden());
});

test("dropped files are opened: a game, a course's history, and neither", async (t) => {
  const { page, part, shows, photograph } = await visit(t, `${service}/ui`, { width: 390, height: 800 });
  await shows("welcome", "Drop a game here");
  await page.evaluate(
    (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "m.json"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    readFileSync(join(cwd, monopoly()), "utf8"),
  );
  await shows("title", "Monopoly US");
  await part("slider").fill("200");
  await photograph("phone-monopoly");

  const status = (baltic) => `(0, 0, 0, ${baltic}${", 0".repeat(38)})`;
  const lines = [
    `(1, [0, ${status(0)}, (0, 0), (1500, 1500), 2, (1, 2, False), (0, 0, 0, 0)])`,
    `(1, [1, ${status(7)}, (3, -1), (1470, 1500), 6, (False,), (0, 0, 0, 0)])`,
  ];
  writeFileSync(join(cwd, "state_history.log"), lines.join("\r\n"));
  await part("file").setInputFiles(join(cwd, "state_history.log"));
  await shows("status", "throws 1+2");
  await part("last").click();
  for (const words of ["Baltic Avenue (mortgaged)", "$1470 in cash", "in jail"]) await shows("panel", words);

  await part("file").setInputFiles({
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("hello"),
  });
  await shows("alert", "no game file");
});
