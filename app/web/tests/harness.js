// Drives the viewer in Chromium. `cargo xtask service` runs the tests, and sets XTASK and CHROMIUM.
// With SCREENSHOTS set to a folder, they leave pictures of the pages there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const MARKUP = "<img src=x onerror=alert(1)>";
export const PHONE = { width: 390, height: 760, hasTouch: true };
const SLOW_MILLISECONDS = 400;

export const cwd = mkdtempSync(join(tmpdir(), "viewer-"));
const servers = [];
// Each window would otherwise start pages of the browser's own, which cost as much as a test does.
const args = ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
export const service = await start("serve", "--port=0", "--quiet", "--timeout=120");

after(async () => {
  await browser.close();
  for (const server of servers) server.kill();
  rmSync(cwd, { recursive: true });
});

export function run(...args) {
  return execFileSync(process.env.XTASK, ["boardjudge", ...args], { cwd, stdio: "pipe" }).toString();
}

export async function start(...args) {
  const server = spawn(process.env.XTASK, ["boardjudge", ...args], { cwd });
  servers.push(server);
  return `${await once(server.stdout, "data")}`.match(/http\S+/)[0];
}

/** A game file that `play` makes once. */
export function played(name, ...args) {
  if (!existsSync(join(cwd, name))) run("play", `--out=${name}`, "--log=off", ...args);
  return name;
}

export function diplomacy() {
  if (existsSync(join(cwd, "d.json"))) return "d.json";
  writeFileSync(join(cwd, "v.ron"), `(format: 1, name: "${MARKUP}", extends: "Classical")`);
  run("new", "d.json", "--variant", "v.ron");
  const orders = "France: A Par - Bur; A Mar S A Par - Bur; F Bre - Nowhere\nGermany: A Mun - Bur";
  run("orders", "d.json", "-e", orders);
  run("next", "d.json", "--force");
  run("play", "--from", "d.json", "--agent=greedy", "--max-years=4", "--seed=1", "--out=d.json");
  return "d.json";
}

export function monopoly() {
  return played(
    "m.json",
    "--variant=monopoly-us",
    `--players=${MARKUP},Bob,Cleo`,
    "--agent=greedy",
    "--seed=5",
  );
}

export function mailed(game) {
  run("view", game, "-o", `${game}.html`);
  return pathToFileURL(join(cwd, `${game}.html`)).href;
}

/** The address of an analysis that begins in a position. */
export function board(position = {}) {
  return `${service}/ui#position=${encodeURIComponent(JSON.stringify(position))}`;
}

/** A test that runs twice at once: with quick answers, and with slow ones. It is given its own `visit`. */
export function testQuickAndSlow(name, body) {
  test(name, { concurrency: 2 }, (t) => {
    const withDelay = (title, delay) =>
      t.test(title, (t) => body((url, options) => visit(t, url, { delay, ...options })));
    return Promise.all([withDelay("quick", 0), withDelay("slow", SLOW_MILLISECONDS)]);
  });
}

/**
 * A page that fails its test by any error, dialog or request to another place. It is in a browser of its
 * own, unless it is a tab `beside` another page.
 */
export async function visit(t, url, { width = 1360, height = 860, hasTouch, delay, beside } = {}) {
  // Painting maps is most of the tests' work, and half the resolution is a quarter of that.
  const deviceScaleFactor = process.env.SCREENSHOTS ? 1 : 0.5;
  const permissions = ["clipboard-read", "clipboard-write"];
  const context =
    beside?.context() ??
    (await browser.newContext({ viewport: { width, height }, hasTouch, permissions, deviceScaleFactor }));
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("dialog", (dialog) => troubles.push(dialog.message()));
  page.on("request", (request) => {
    const isLocal = [new URL(url).origin, "null"].includes(new URL(request.url()).origin);
    if (!isLocal) troubles.push(request.url());
  });
  if (delay) await page.route(/\/(ui|api)\//, (route) => sleep(delay).then(() => route.continue()));
  t.after(() => context.close().then(() => assert.deepEqual(troubles, [])));
  await page.goto(url);

  const part = (name) => page.locator(`[data-part="${name}"]`);
  const settle = () => page.locator('main[aria-busy="false"]').waitFor({ state: "attached" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  /** Some point of the window at which a province or coast is on top. */
  const pointIn = (code) =>
    page.evaluate(
      (selector) => {
        const shape = document.querySelector(selector);
        const { x, y, width, height } = shape.getBoundingClientRect();
        const points = Array.from({ length: 81 }, (_, at) => [
          x + (width * ((at % 9) + 1)) / 10,
          y + (height * (Math.floor(at / 9) + 1)) / 10,
        ]);
        const inside = points.filter((it) => document.elementFromPoint(...it) === shape);
        return inside[inside.length >> 1];
      },
      `#provinces [data-${code.includes("/") ? "coast" : "at"}="${code}"]`,
    );
  /** Clicks on the map, and waits for no answer. */
  async function click(...codes) {
    for (const code of codes) await page.mouse.click(...(await pointIn(code)));
  }
  await settle();
  return {
    page,
    part,
    settle,
    button,
    click,
    pointIn,
    pick: (...codes) => click(...codes).then(settle),
    press: (name) => button(name).click().then(settle),
    shows: (name, hasText) => part(name).filter({ hasText }).waitFor(),
    field: (label) => page.getByLabel(label, { exact: true }),
    heading: () => part("name").textContent(),
    focused: () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.tagName),
    drop: (...names) =>
      part("file")
        .setInputFiles(names.map((it) => join(cwd, it)))
        .then(settle),
    reload: () => page.reload().then(settle),
    /** The pending orders that are listed, within a power's card or anywhere. */
    listed: (power) =>
      (power ? page.getByRole("group", { name: power, exact: true }) : page)
        .getByRole("button", { name: /^Withdraw / })
        .evaluateAll((all) => all.map((it) => it.firstChild.textContent).sort()),
    striped: () =>
      page
        .locator('#highlights [fill="url(#stripes)"]')
        .evaluateAll((all) => all.map((it) => it.dataset.place).sort()),
    /** Presses a button that downloads a file, and returns the file's name. */
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      const saved = `${crypto.randomUUID()}-${download.suggestedFilename()}`;
      await download.saveAs(join(cwd, saved));
      return saved;
    },
    async photograph(name) {
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
  };
}
