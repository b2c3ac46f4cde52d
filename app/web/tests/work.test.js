// Nothing that the user has done is lost.

import assert from "node:assert/strict";
import { board, diplomacy, run, service, start, testQuickAndSlow } from "./harness.js";

/** Judges a spring, takes it back, judges it otherwise, and leaves orders given and typed in the fall. */
async function analyseTwoLines({ field, press, button }) {
  await field("Orders").fill("A Par - Bur");
  await press("Judge");
  await press("Try another line");
  await field("Orders").fill("A Par - Pic");
  await press("Judge");
  await press("Go on to Fall 1901 Movement");
  await field("Orders").fill("A Pic - Bel");
  await press("Give orders");
  await field("Orders").fill("A Mun - Ru");
  await button("Withdraw A PIC - BEL").waitFor();
}

async function assertBothLines({ heading, listed, field, shows, press }) {
  assert.equal(await heading(), "Fall 1901 Movement");
  assert.deepEqual(await listed(), ["A PIC - BEL"]);
  assert.equal(await field("Orders").inputValue(), "A Mun - Ru");
  await shows("panel", "Spring 1901 Movement: A PAR - BUR.");
  await press("Previous step");
  await shows("panel", "A PAR - PIC");
}

testQuickAndSlow("a reload keeps the past, the other lines and what is typed", async (visit) => {
  const viewer = await visit(board());
  await analyseTwoLines(viewer);
  await viewer.reload();
  await assertBothLines(viewer);
});

testQuickAndSlow("a saved analysis comes back as it was left, until a command changes it", async (visit) => {
  const viewer = await visit(board());
  await analyseTwoLines(viewer);
  const saved = await viewer.download("Save");
  const other = await visit(`${service}/ui`);
  await other.drop(saved);
  await assertBothLines(other);
  await assertBothLines(await visit(await start("view", saved, "--no-browser", "--port=0")));

  await other.drop(await other.download("Save"));
  assert.equal(await other.heading(), "Spring 1901 Movement");

  // It may now be a real game, whose unjudged orders are secret.
  run("orders", saved, "-e", "A Ven - Tyr");
  await other.drop(saved);
  await other.press("Last step");
  await other.press("Analyse from here");
  assert.deepEqual(await other.listed(), []);
  await other.page.goBack().then(other.settle);
  await other.field("Whose view").selectOption("private").then(other.settle);
  await other.press("Analyse from here");
  assert.deepEqual(await other.listed(), ["A PIC - BEL", "A VEN - TYR"]);
  await other.shows("panel", "Other lines");
});

testQuickAndSlow(
  "a dropped game outlasts a reload, and Back and Forward go between things",
  async (visit) => {
    const { page, drop, press, reload, settle, heading, shows, pick, listed } = await visit(`${service}/ui`);
    await drop(diplomacy());
    await press("Next step");
    await reload();
    assert.equal(await heading(), "Fall 1901 Movement");
    await press("Analyse from here");
    await pick("BUR", "RUH");

    await page.goBack().then(settle);
    await shows("panel", "Analyse from here");
    assert.equal(await heading(), "Fall 1901 Movement");
    await page.goBack().then(settle);
    await shows("start", /Recent.*Analysis of d\.json.*d\.json/);
    await reload();
    await page.goForward().then(settle);
    await page.goForward().then(settle);
    assert.ok((await listed()).includes("A BUR - RUH"));
  },
);

testQuickAndSlow("a new analysis leaves the present one among the recent", async (visit) => {
  const { page, part, pick, press, shows, settle, listed } = await visit(board());
  await pick("PAR", "BUR");
  await part("search").focus();
  await page.keyboard.press("ArrowDown");
  await shows("found", "variants");
  assert.deepEqual(await listed(), ["A PAR - BUR"]);
  await part("search").fill("hundred");
  await page.keyboard.press("Enter");
  await shows("title", "Hundred");

  await press("Recent");
  await press("Forget Analysis of Classical");
  await press("Bring it back");
  await page.getByRole("button", { name: /^Analysis of Classical/ }).click();
  await settle();
  assert.deepEqual(await listed(), ["A PAR - BUR"]);
});

testQuickAndSlow(
  "Undo brings back the orders that Suggest has replaced, and then the phase",
  async (visit) => {
    const { press, listed, field, heading, shows } = await visit(
      board({ units: { FRANCE: ["A PAR"], GERMANY: ["A BER"] } }),
    );
    await press("Judge");
    await press("Last step");
    await field("Orders").fill("A Par - Gas");
    await press("Give orders");
    await press("Suggest orders for France");
    const suggested = await listed();
    assert.notDeepEqual(suggested, ["A PAR - GAS"]);
    await press("Undo");
    assert.deepEqual(await listed(), ["A PAR - GAS"]);
    await press("Redo");
    assert.deepEqual(await listed(), suggested);
    await press("Judge");
    await press("Last step");
    for (const _ of ["the fall", "the suggestion"]) await press("Undo");
    assert.deepEqual(await listed(), ["A PAR - GAS"]);
    await shows("panel", "Other lines");
    for (const _ of ["the order", "the spring"]) await press("Undo");
    assert.equal(await heading(), "Spring 1901 Movement");
    for (const _ of ["the spring", "the order"]) await press("Redo");
    assert.deepEqual([await heading(), await listed()], ["Fall 1901 Movement", ["A PAR - GAS"]]);
  },
);

testQuickAndSlow("orders outlast a service that is away, and a reload before its answer", async (visit) => {
  const { page, pick, press, shows, reload, listed, download } = await visit(board());
  const refuse = (route) => route.abort();
  await page.route(/ui\/analysis/, refuse);
  await pick("PAR", "BUR");
  await shows("alert", "cannot be reached");
  assert.match(run("show", await download("Save")), /S1901M/);
  await page.unroute(/ui\/analysis/, refuse);
  await press("Try again");
  assert.deepEqual(await listed(), ["A PAR - BUR"]);

  await page.route(/ui\/analysis/, refuse);
  await pick("MUN", "RUH");
  await page.unroute(/ui\/analysis/, refuse);
  await reload();
  assert.deepEqual(await listed(), ["A MUN - RUH", "A PAR - BUR"]);
});

testQuickAndSlow("two tabs that change one analysis keep both", async (visit) => {
  const one = await visit(board());
  await one.pick("PAR", "BUR");
  const other = await visit(one.page.url(), { beside: one.page });
  await other.field("Orders").fill("A Mun - Ruh");
  await one.pick("VEN", "PIE");
  await one.shows("notice", "goes on as a copy");
  await one.reload();
  await other.reload();
  assert.deepEqual(await one.listed(), ["A PAR - BUR", "A VEN - PIE"]);
  assert.deepEqual(await other.listed(), ["A PAR - BUR"]);
  assert.equal(await other.field("Orders").inputValue(), "A Mun - Ruh");
});
