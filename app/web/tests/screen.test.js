// What can be seen and reached: zoom, a phone's layout, labels, and accessibility.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { board, diplomacy, mailed, monopoly, PHONE, service, testQuickAndSlow, visit } from "./harness.js";

const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

async function assertInSight(page, ...locators) {
  const { width, height } = page.viewportSize();
  for (const locator of locators) {
    const box = await locator.boundingBox();
    assert.ok(
      box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height,
      `${locator}`,
    );
  }
}

testQuickAndSlow(
  "the map zooms and pans by wheel, drag and keys, and an answer leaves it so",
  async (visit) => {
    const { page, part, pick, pointIn, listed } = await visit(board());
    const unit = (code) => page.locator(`#units > [data-at="${code}"]`).boundingBox();
    const small = await unit("MUN");
    const { x, y } = middleOf(small);
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -200).then(() => page.mouse.wheel(0, -200));
    await page.waitForFunction(
      (width) => document.querySelector('#units > [data-at="MUN"]').getBoundingClientRect().width > 2 * width,
      small.width,
    );
    assert.ok(distance(middleOf(await unit("MUN")), { x, y }) < 5, "what is under the wheel stays there");

    await page.mouse.down().then(() => page.mouse.move(x + 60, y + 40, { steps: 4 }));
    await page.mouse.up();
    assert.ok(distance(middleOf(await unit("MUN")), { x: x + 60, y: y + 40 }) < 5);
    await page.keyboard.press("Shift+ArrowRight");
    assert.ok(distance(middleOf(await unit("MUN")), { x: x - 20, y: y + 40 }) < 5);

    const middle = middleOf(await part("stage").boundingBox());
    await page.keyboard.press("0");
    await page.mouse.click(...(await pointIn("VEN")));
    for (const _ of [1, 2, 3]) await page.keyboard.press("+");
    assert.ok(distance(middleOf(await unit("VEN")), middle) < 5, "the zoom is on the unit that is picked");
    await pick("PIE");
    assert.deepEqual(await listed(), ["A VEN - PIE"]);
    assert.ok(distance(middleOf(await unit("VEN")), middle) < 5);
  },
);

testQuickAndSlow(
  "on a phone, a large map opens on the picked unit with legible names, and is pinched",
  async (visit) => {
    const { page, part, button, photograph } = await visit(board({ variant: "Twenty Twenty" }), PHONE);
    const nameHeight = async () => (await page.locator("#names text").last().boundingBox()).height;
    await button("Berlin").tap();
    const middle = middleOf(await part("stage").boundingBox());
    assert.ok(distance(middleOf(await page.locator("#highlights use").last().boundingBox()), middle) < 60);
    const legible = await nameHeight();
    assert.ok(legible >= 10, `${legible}`);
    await photograph("phone-zoom");

    const touch = await page.context().newCDPSession(page);
    const fingers = (gap) => [-gap, gap].map((offset, id) => ({ id, x: middle.x + offset, y: middle.y }));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(80) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.ok(Math.abs((await nameHeight()) / legible - 2) < 0.25);
    await button("Cancel").waitFor();
  },
);

testQuickAndSlow(
  "on a phone, the board, the steps and the step's result are seen together",
  async (visit) => {
    const { page, part, drop, press, photograph } = await visit(`${service}/ui`, PHONE);
    await drop(diplomacy());
    await page.getByRole("button", { name: /^A BUD H/ }).click();
    await press("Next step");
    await assertInSight(
      page,
      page.locator(".stage > svg"),
      part("forward"),
      part("name"),
      page.locator(".card .line").nth(1),
    );
    await photograph("phone-diplomacy");
    await drop(monopoly());
    await press("Next trade");
    await assertInSight(page, part("stage"), part("forward"), part("status").getByText(/ trades /));
    await photograph("phone-monopoly");
  },
);

testQuickAndSlow("other lines are named by the orders in which they differ", async (visit) => {
  const { page, field, press } = await visit(board());
  const play = async (orders) => {
    await field("Orders").fill(orders);
    await press("Judge");
  };
  await play("A Par - Bur; A Mun - Ruh");
  await press("Last step");
  await play("A Bur - Pic");
  await press("Try another line");
  await play("A Bur - Gas");
  await press("First step");
  await press("Try another line");
  await field("Orders").fill("A Par - Pic");
  await press("Give orders");
  assert.deepEqual(
    await page.getByRole("group", { name: "Other lines" }).getByRole("button").allTextContents(),
    [
      "Spring 1901 Movement: A PAR - BUR; then Fall 1901 Movement: A BUR - PIC. It goes as far as Spring 1902 Movement.",
      "Spring 1901 Movement: A PAR - BUR; then Fall 1901 Movement: A BUR - GAS. It goes as far as Spring 1902 Movement.",
    ],
  );
});

testQuickAndSlow(
  "the editor has controls for the phase and for clearing, and they stay in place",
  async (visit) => {
    const { page, press, button, field, click, settle, heading, photograph } = await visit(board());
    await press("Edit");
    const place = await button("Set the phase").boundingBox();
    await button("Clear all units").click();
    await field("Power").selectOption("Italy");
    for (const [code, unit] of [
      ["TUN", "A TUN"],
      ["TUN", "F TUN"],
      ["ALB", "A ALB"],
    ]) {
      await click(code);
      await button(`Put ${unit}`).click();
    }
    await field("Phase").selectOption({ label: "Fall 1903 Movement" });
    await button("Set the phase").click();
    await settle();
    assert.equal(await heading(), "Fall 1903 Movement");
    assert.deepEqual((await page.locator("#units title").allTextContents()).sort(), [
      "Italy: A ALB",
      "Italy: F TUN",
    ]);
    assert.deepEqual(await button("Set the phase").boundingBox(), place);
    await photograph("editor");
  },
);

test("the chart has a scale, and its caption the present scores", async (t) => {
  const { part } = await visit(t, mailed(diplomacy()));
  assert.deepEqual(await part("chart").locator("text").allTextContents(), ["0", "3", "6"]);
  assert.match(
    await part("chart").locator("figcaption").textContent(),
    /^Centres in Spring 1901 Movement: Austria 3/,
  );
});

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`axe-core finds nothing serious on any screen of a ${device}`, async (t) => {
    const { page, part, drop, press, field, shows, settle, photograph } = await visit(
      t,
      `${service}/ui`,
      options,
    );
    async function check(screen) {
      await photograph(`${device}-${screen}`);
      // A picture is one image with a label, and checking its hundreds of names takes seconds.
      const { violations } = await page.evaluate(() => window.axe.run({ exclude: [".stage > svg > *"] }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${screen}: ${id} in ${nodes[0].html}`),
        [],
      );
    }
    await page.evaluate(axe.source);
    await part("search").fill("1066");
    await shows("found", "variants");
    await check("menu");
    await page.keyboard.press("Escape");
    await drop(diplomacy(), monopoly());
    await check("games");
    await press("m.json");
    await press("Next trade");
    await page.getByRole("link", { name: "Share" }).click();
    await shows("notice", "link");
    await check("monopoly");
    await drop(diplomacy());
    await page.getByRole("button", { name: /^A MUN - BUR/ }).click();
    await check("results");

    const position = { variant: "France vs Austria", units: { FRANCE: ["A PAR"], AUSTRIA: ["A BUR"] } };
    await page.goto(board(position));
    await shows("title", "France vs Austria").then(settle);
    await press("Judge");
    await press("Try another line");
    await field("Orders").fill("A Par - Gas; A Bur - Moon");
    await press("Give orders");
    await press("Evaluate");
    await check("analysis");
    await press("Edit");
    await check("editor");
    await press("Recent");
    await check("recent");
  });
}
