// The start page: what to drop, a file's games to pick from, and recent work.

import { button, card, h, row, singleClick, withValue } from "#dom";
import { forget, openFile, openKept, openOwn } from "#navigation";
import { state, update } from "#state";

/** How many of a file's games are listed at once. */
const MOST_OFFERED = 200;

export function startPage() {
  const { wanted, offer, own } = state;
  return [
    h("div", { class: "welcome", "data-part": "welcome" }, wanted ? wantedGame(wanted) : invitation()),
    offer && offeredGames(offer),
    own &&
      card(
        "This viewer's game",
        button(`Open ${own.name}`, () => openOwn(own), { class: "line" }),
      ),
    recentWork(),
  ];
}

function invitation() {
  return [
    h("h2", {}, "Drop a game here"),
    h(
      "p",
      {},
      "A boardjudge game of Diplomacy or Monopoly, a saved analysis, games saved by the Python package ",
      h("code", {}, "diplomacy"),
      ", or a course's ",
      h("code", {}, "state_history.log"),
      ". It may be gzipped.",
    ),
    h("p", {}, "Or find a variant under “New analysis”, and try out orders."),
  ];
}

/** @param {NonNullable<State["wanted"]>} wanted */
function wantedGame({ name, index }) {
  return [
    h("h2", {}, `This link is to step ${index + 1} of ${name || "a game"}`),
    h(
      "p",
      {},
      "A link does not hold its game, and this browser does not have it. Drop that file here to go on.",
    ),
    h(
      "p",
      {},
      "Or ask whoever sent the link for the offline file, which Share offers. That needs nothing else.",
    ),
  ];
}

/** @param {NonNullable<State["offer"]>} offer */
function offeredGames(offer) {
  const { name, games, words } = offer;
  const found = games.filter((game) => game.label.toLowerCase().includes(words.trim().toLowerCase()));
  const more = found.length - MOST_OFFERED;
  return card(
    "Pick a game",
    row(
      h("h2", {}, `${name} has ${games.length} games`),
      h("input", {
        type: "search",
        "aria-label": "Find a game",
        placeholder: "Find a game",
        value: words,
        oninput: withValue((words) => update(offer, { words })),
      }),
    ),
    h(
      "div",
      { class: "offered" },
      found
        .slice(0, MOST_OFFERED)
        .map((it) => button(it.label, () => openFile(it.file, it.name), { class: "line" })),
    ),
    found.length === 0 && h("p", { class: "soft" }, "No game's id or map has those words."),
    more > 0 && h("p", { class: "soft" }, `And ${more} more. Type part of an id or a map to find one.`),
  );
}

function recentWork() {
  const isBlank = (/** @type {Work} */ work) => work.kind === "analysis" && !work.hasWork;
  // Of a variant's analyses with no work in them, the latest is enough.
  const listed = state.recent.filter(
    (work) => !isBlank(work) || work === state.recent.find((it) => isBlank(it) && it.title === work.title),
  );
  return listed.length > 0 && card("Recent", h("h2", {}, "Recent, in this browser"), listed.map(recentLine));
}

/** @param {Work} work */
function recentLine(work) {
  const { key, kind, name, title, heading, used } = work;
  const called = kind === "game" ? name : `Analysis of ${name || title}`;
  const time = new Date(used).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "div",
    { key, class: "row recent" },
    h(
      "button",
      { type: "button", class: "line", onclick: () => openKept(work) },
      h("b", {}, called),
      h("span", { class: "soft" }, [name && title, heading, time].filter(Boolean).join(" · ")),
    ),
    button(
      "Forget",
      singleClick(() => forget(work)),
      { "aria-label": `Forget ${called}` },
    ),
  );
}
