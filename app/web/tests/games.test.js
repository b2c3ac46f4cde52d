// Opening files, sharing them, and reading Monopoly's log.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { board, cwd, diplomacy, monopoly, played, run, service, testQuickAndSlow } from "./harness.js";

const read = (name) => readFileSync(join(cwd, name));
const write = (name, contents) => writeFileSync(join(cwd, name), contents);

testQuickAndSlow("Share copies a link that names its game, and offers the offline file", async (visit) => {
  const { page, drop, press, shows, field, download } = await visit(`${service}/ui`);
  await drop(diplomacy());
  await press("Next step");
  await page.getByRole("link", { name: "Share" }).click();
  await shows("notice", /The link is copied\..*step 2 of d\.json.*needs that file/);
  const link = await field("The link").inputValue();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);
  const offline = await visit(
    `${pathToFileURL(join(cwd, await download("Download the offline file")))}#step=2`,
  );
  assert.equal(await offline.heading(), "Fall 1901 Movement");

  const friend = await visit(link);
  await friend.shows("welcome", /This link is to step 2 of d\.json.*offline file/);
  await friend.drop(monopoly());
  await friend.shows("notice", "m.json is not the game of the link");
  assert.equal(await friend.part("slider").inputValue(), "1");
  await friend.page.goto(link);
  await friend.shows("welcome", "This link is to step 2");
  write("renamed.gz", gzipSync(read("d.json")));
  await friend.drop("renamed.gz");
  assert.equal(await friend.heading(), "Fall 1901 Movement");
});

testQuickAndSlow("Share on the analysis board has the orders that are on their way", async (visit) => {
  const { page, click, shows, field } = await visit(board());
  await click("PAR", "BUR");
  await page.getByRole("link", { name: "Share" }).click();
  await shows("notice", "the position and the orders of Spring 1901 Movement, but not the past");
  const friend = await visit(await field("The link").inputValue());
  assert.deepEqual(await friend.listed(), ["A PAR - BUR"]);
});

testQuickAndSlow("Monopoly's log has the whole game, and is used by keys and by jumps", async (visit) => {
  const { page, drop, field, press, settle, shows, part } = await visit(`${service}/ui`);
  await drop(monopoly());
  const log = page.getByRole("listbox", { name: "Log" });
  const marked = () => log.getByRole("option", { selected: true }).allTextContents();
  const scrollToEnd = () => log.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await scrollToEnd();
  await log.getByRole("option", { name: /wins, worth/ }).waitFor();
  assert.equal(await part("slider").inputValue(), "1");

  await press("Next trade");
  assert.match((await marked()).join(), / trades /);
  await press("Next bankruptcy");
  const [, creditor] = (await marked()).join().match(/is bankrupt, owing (.*?) \$/);
  await field("Player").selectOption({ label: creditor });
  assert.match((await marked()).join(), /is bankrupt, owing/);

  await press("First step");
  await field("Kind of event").selectOption("rent");
  await log.focus();
  await page.keyboard.press("ArrowDown");
  await settle();
  await shows("status", "in rent");
  const first = Number(await part("slider").inputValue());
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  assert.equal(Number(await part("slider").inputValue()), first);
  await page.keyboard.press("End");
  const [inLog, last] = [await log.boundingBox(), await log.getByRole("option").last().boundingBox()];
  assert.ok(last.y > inLog.y && last.y < inLog.y + inLog.height, "the present is in sight");
});

testQuickAndSlow(
  "auctions are jumped to, the Speed Die is explained, and a game says how it stopped",
  async (visit) => {
    const game = [
      "--variant=monopoly-speed-die",
      "--seats=3",
      "--agent=random",
      "--max-turns=120",
      "--seed=2",
    ];
    const { drop, press, shows, field } = await visit(`${service}/ui`);
    await drop(played("speed.json", ...game));
    await press("Next auction");
    await shows("status", "The bank auctions");
    await shows("panel", /The Speed Die's faces.*bus.*Mr\. Monopoly/);
    await field("Search the log").fill("+bus");
    await shows("panel", "the bus: move by either white die");
    await press("Last step");
    await shows("status", "no winner. The last run among agents was cut off at its limit, after 120 turns.");
  },
);

testQuickAndSlow("a file that is over the limit on a body opens, with progress shown", async (visit) => {
  const game = JSON.parse(read(diplomacy()));
  game.metadata.notes = "long ".repeat(500_000);
  write("large.json", JSON.stringify(game));
  assert.ok(statSync(join(cwd, "large.json")).size > 2 ** 21);
  const { page, part, shows, settle, heading } = await visit(`${service}/ui`);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(/ui\/timeline/, (route) => held.then(() => route.fallback()));
  await part("file").setInputFiles(join(cwd, "large.json"));
  await shows("notice", "Opening large.json…");
  release();
  await settle();
  assert.equal(await heading(), "Spring 1901 Movement");
});

testQuickAndSlow("one game is picked from a file of several, and an error names its file", async (visit) => {
  const game = played("c.json", "--variant=classical", "--agent=random", "--max-years=1", "--seed=1");
  const record = JSON.parse(run("export", game, "--format=saved-game"));
  const lines = [
    { id: "north" },
    { id: "south", phases: record.phases.slice(1) },
    { id: "odd", map: "atlantis" },
  ];
  write(
    "games.jsonl.gz",
    gzipSync(lines.map((it) => `${JSON.stringify({ ...record, ...it })}\r\n`).join("")),
  );
  const { page, part, drop, shows, field, press, settle, heading, reload } = await visit(`${service}/ui`);
  const choose = (id) =>
    page
      .getByRole("button", { name: new RegExp(`^${id}, `) })
      .click()
      .then(settle);
  await drop("games.jsonl.gz");
  await shows("start", "games.jsonl.gz has 3 games");

  await choose("odd");
  await shows("alert", /Cannot open games\.jsonl\.gz, odd: its map "atlantis"/);
  assert.doesNotMatch(await part("alert").textContent(), /--|`variant`/);
  await press("Close");
  assert.equal(await part("alert").textContent(), "");

  await field("Find a game").fill("sou");
  assert.equal(await page.locator(".offered button").count(), 1);
  await choose("south");
  await reload();
  assert.equal(await heading(), "Fall 1901 Movement");

  write("notes.txt", "Some code:\nif (x)\n{\n}\n");
  await drop("notes.txt");
  await shows("alert", "Cannot open notes.txt: this is no game file");

  write("cut.json.gz", gzipSync(read(game)).subarray(0, 500));
  await drop("cut.json.gz");
  await shows("alert", "Cannot open cut.json.gz: ");
  assert.equal(await heading(), "Fall 1901 Movement");
});
