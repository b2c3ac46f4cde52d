// What is judged is what the board shows.

import assert from "node:assert/strict";
import { board, diplomacy, start, testQuickAndSlow } from "./harness.js";

const WINTER = {
  phase: "W1901A",
  units: { RUSSIA: ["A UKR", "F SWE"], FRANCE: ["A BUR"], ITALY: ["A ROM", "A VEN", "F NAP", "A PIE"] },
  centers: { RUSSIA: ["MOS", "WAR", "SEV", "STP"], FRANCE: ["PAR", "BRE"], ITALY: ["ROM", "VEN"] },
};

/** The judged orders of one power. */
function judged(page, power) {
  return page.getByRole("group", { name: power }).locator(".line > :first-child").allTextContents();
}

testQuickAndSlow("a build or a removal that was refused is not carried out", async (visit) => {
  const { page, click, button, press, settle, shows, listed } = await visit(board(WINTER));
  await shows("status", "France has 1 build, Italy owes 2 removals and Russia has 2 builds.");
  await shows("panel", "Italy owes 2 removals");
  for (const [power, orders, withdrawn] of [
    ["Russia", { MOS: "build A MOS", WAR: "build A WAR", SEV: "build A SEV" }, "A MOS B"],
    ["Italy", { PIE: "disband", NAP: "disband", ROM: "disband" }, "A PIE D"],
  ]) {
    for (const [place, word] of Object.entries(orders)) {
      await click(place);
      await button(word).click();
    }
    await settle();
    await shows("alert", `${power} `);
    await press(`Withdraw ${withdrawn}`);
  }
  assert.deepEqual(await listed(), ["A WAR B", "F NAP D"]);
  await press("Judge");
  const builds = (await judged(page, "Russia")).filter((order) => order.endsWith(" B"));
  assert.deepEqual(builds, ["A WAR B"]);
  assert.ok(!(await judged(page, "Italy")).includes("A ROM D"));
});

testQuickAndSlow("withdrawing a waiver takes back that one alone", async (visit) => {
  const { page, button, settle, listed } = await visit(board(WINTER));
  for (const power of ["Russia", "Russia", "France"]) await button(`Waive a build of ${power}`).click();
  await settle();
  await page
    .getByRole("group", { name: "Russia" })
    .getByRole("button", { name: "Withdraw WAIVE" })
    .first()
    .click();
  await settle();
  assert.deepEqual([await listed("Russia"), await listed("France")], [["WAIVE"], ["WAIVE"]]);
});

testQuickAndSlow("Judge takes the orders in the field, and stops if one is wrong", async (visit) => {
  const { page, field, press, shows, heading, listed } = await visit(board());
  await field("Orders").fill("A Par - Bur\nA Mar - Moon");
  await press("Judge");
  await shows("alert", /Moon.*Nothing was judged/s);
  assert.equal(await field("Orders").inputValue(), "A Par - Bur\nA Mar - Moon");
  assert.deepEqual(await listed(), ["A PAR - BUR"]);

  await field("Orders").fill("A Mar - Spa");
  await press("Judge");
  assert.equal(await heading(), "Spring 1901 Movement");
  assert.deepEqual((await judged(page, "France")).sort(), ["A MAR - SPA", "A PAR - BUR", "F BRE H"]);
});

testQuickAndSlow("a double click on Judge judges one phase, and shows it", async (visit) => {
  const { page, button, settle, heading, part } = await visit(board());
  await button("Judge").dblclick();
  await settle();
  assert.equal(await part("slider").getAttribute("max"), "2");
  await button("Last step").click();

  // The second click comes after the answer, and lands on "Go on".
  await button("Judge").hover();
  await page.mouse.down().then(() => page.mouse.up());
  await settle();
  await page.mouse.down({ clickCount: 2 }).then(() => page.mouse.up({ clickCount: 2 }));
  assert.equal(await heading(), "Fall 1901 Movement");
  assert.equal(await part("slider").getAttribute("max"), "3");

  await button("Last step").click();
  await button("Ankara").dblclick();
  await button("hold").waitFor();
});

testQuickAndSlow("typing goes on in the field of edits, and judges nothing", async (visit) => {
  const { page, field, press, settle, focused, part, shows } = await visit(board());
  await press("Edit");
  await field("Edits").focus();
  await page.keyboard.type("remove Par\nremove Mar\nremove Bre and ");
  await settle();
  await page.keyboard.type("so on");
  assert.equal(await focused(), "Edits");
  assert.equal(await field("Edits").inputValue(), "remove Bre and so on");
  assert.equal(await part("slider").getAttribute("max"), "1");
  await shows("panel", "2 edits of the position");
});

testQuickAndSlow("stepping by keys never puts the focus on a button", async (visit) => {
  const url = await start("view", diplomacy(), "--no-browser", "--port=0");
  const { page, settle, focused, heading } = await visit(url);
  await page.getByRole("button", { name: /^A MUN - BUR/ }).focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "Enter", "Space"])
    await page.keyboard.press(key);
  await settle();
  assert.equal(await focused(), "DIV");
  assert.equal(await heading(), "Fall 1901 Movement");
  assert.match(page.url(), /#game=/);
});

testQuickAndSlow(
  "Escape cancels an order that was begun on the map, and a stray click does not",
  async (visit) => {
    const { page, pick, striped, shows, press } = await visit(board());
    const units = await striped();
    await pick("PAR", "BOH");
    await shows("panel", "Bohemia is not a choice here");
    assert.deepEqual(await striped(), ["BRE", "BUR", "GAS", "PIC"]);
    await press("support");
    await press("Judge");
    await shows("alert", "an order is half given");
    await page.keyboard.press("Escape");
    assert.deepEqual(await striped(), units);
  },
);

testQuickAndSlow("a click on a coast's label chooses that coast", async (visit) => {
  const units = { FRANCE: ["F MAO", "F GAS"], TURKEY: ["F CON"] };
  const { page, click, settle, listed, shows } = await visit(board({ units }));
  const middleOfLabel = (words) => {
    const label = [...document.querySelectorAll("#names text")].find((it) => it.textContent === words);
    const { x, y, width, height } = label.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  await click("MAO", "SPA/SC", "CON", "BUL");
  await page.mouse.click(...(await page.evaluate(middleOfLabel, "ec")));
  await click("GAS", "SPA/SC");
  await settle();
  await shows("panel", "SPA/SC is not a choice here");
  assert.deepEqual(await listed(), ["F CON - BUL/EC", "F MAO - SPA/SC"]);
});

testQuickAndSlow("a move that could go by land or by sea is kept", async (visit) => {
  const units = { FRANCE: ["A PIC", "F ENG", "A PAR"] };
  const { click, pick, button, press, listed } = await visit(board({ units }));
  await pick("PIC", "BEL", "PAR", "BUR");
  assert.deepEqual(await listed(), ["A PAR - BUR", "A PIC - BEL"]);
  await click("PIC", "BEL");
  await button("by convoy instead").waitFor();
  await press("by convoy instead");
  assert.deepEqual(await listed(), ["A PAR - BUR", "A PIC - BEL VIA"]);
});

testQuickAndSlow(
  "quick clicks lose no order, and an answer leaves alone what has been begun",
  async (visit) => {
    const { page, click, pick, pointIn, settle, field, listed, button, heading } = await visit(board());
    await click("PAR", "BUR", "MAR", "SPA", "MUN", "RUH", "VEN");
    await field("Orders").fill("A Vie - Ga");
    await settle();
    await pick("PIE");
    assert.equal(await field("Orders").inputValue(), "A Vie - Ga");

    // The map is drawn anew between the press and the release.
    const moscow = await pointIn("MOS");
    await click("WAR", "GAL");
    await page.mouse.move(...moscow).then(() => page.mouse.down());
    await settle();
    await page.mouse.up();
    await pick("UKR");
    const orders = ["A MAR - SPA", "A MOS - UKR", "A MUN - RUH", "A PAR - BUR", "A VEN - PIE", "A WAR - GAL"];
    assert.deepEqual(await listed(), orders);

    await field("Orders").fill("");
    await click("BER", "KIE");
    await button("Judge").click();
    await settle();
    assert.ok((await judged(page, "Germany")).includes("A BER - KIE"));
    await button("Last step").click();
    await click("BUR", "BEL");
    await button("First step").click();
    await settle();
    assert.equal(await heading(), "Spring 1901 Movement");
  },
);
