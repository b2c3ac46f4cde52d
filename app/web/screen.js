// Drawing the whole page from the state.

import { act, isLeaving } from "#actions";
import { linkTo } from "#address";
import { adviceButton, reviewCard } from "#advice";
import { boardCommands, boardPanel } from "#analysis";
import { chart } from "#chart";
import { button, draw, h, keepingFocus, part, select, singleClick } from "#dom";
import { ledger, presentLines } from "#ledger";
import { drawMessages } from "#messages";
import { analyseFrom, seeAs } from "#navigation";
import { results } from "#results";
import { isServed } from "#service";
import { saveAnalysis, share } from "#sharing";
import { drawStage } from "#stage";
import { startPage } from "#start";
import { goTo, lastIndex, liveBoard, state } from "#state";

/** @type {Work | undefined} */
let drawnWork;

export function drawScreen() {
  keepingFocus(() => {
    const { shown, progress } = state;
    const isAwaiting = shown && (shown.running || shown.awaited.size || !shown.frames.has(shown.work.index));
    part("main").ariaBusy = `${Boolean(progress || isAwaiting)}`;
    part("start").hidden = shown !== null;
    part("game").hidden = shown === null;
    part("home").hidden = shown === null;
    part("title").textContent = shown?.outline.title ?? "boardjudge";
    draw(part("start"), !shown && isServed && startPage());
    draw(part("side"), shown && side(shown));
    if (shown?.work !== drawnWork) part("side").scrollTop = 0;
    drawnWork = shown?.work;
    drawMessages();
    if (shown) drawGame(shown);
    else document.title = "boardjudge";
  });
}

/** @param {Shown} shown */
function drawGame(shown) {
  const { outline, work } = shown;
  const { name } = outline.headings[work.index];
  document.title = `${name} · ${outline.title}`;
  Object.assign(part("slider"), { max: outline.headings.length, value: work.index + 1, ariaValueText: name });
  drawStage(shown);
}

/** @param {Shown} shown */
function side(shown) {
  const { outline, work } = shown;
  const frame = shown.frames.get(work.index);
  const onShare = (/** @type {Event} */ event) => {
    event.preventDefault();
    share(shown);
  };
  return [
    h(
      "div",
      { class: "row heading" },
      h("h2", { "data-part": "name" }, outline.headings[work.index].name),
      h("a", { href: linkTo(shown), class: "button", onclick: onShare }, "Share"),
    ),
    h(
      "div",
      { key: work.key, "data-part": "panel", tabindex: -1 },
      outline.game === "monopoly" ? monopoly(shown, frame) : diplomacy(shown, frame),
    ),
  ];
}

/** @param {Shown} shown @param {DrawnFrame} [frame] */
function monopoly(shown, frame) {
  const props = { class: "card present", role: "group", "aria-label": "This step", tabindex: 0 };
  return [h("div", props, status(shown, frame, presentLines(shown))), ledger(shown, frame), chart(shown)];
}

/** @param {Shown} shown @param {DrawnFrame} [frame] */
function diplomacy(shown, frame) {
  const board = liveBoard(shown);
  const edits = frame?.edits ?? [];
  return [
    board ? boardCommands(shown, board) : phaseCommands(shown),
    status(shown, frame),
    board ? boardPanel(shown, board) : [reviewCard(shown), frame && results(shown, frame)],
    edits.length > 0 &&
      h(
        "details",
        { class: "card" },
        h("summary", {}, `${edits.length} edit${edits.length === 1 ? "" : "s"} of the position`),
        edits.map((text) => h("p", {}, text)),
      ),
    !shown.board && lastIndex(shown) > 0 && chart(shown),
  ];
}

/** @param {Shown} shown @param {DrawnFrame} [frame] @param {Child} [news] */
function status(shown, frame, news) {
  const { opening, outline, work, files } = shown;
  const howToSee = files.packed
    ? "Choose whose view to show."
    : "For a power's view, start the viewer with --as POWER; for the game master's, with --private.";
  return h(
    "div",
    { "data-part": "status", "aria-live": "polite", key: "status" },
    opening && work.index === lastIndex(shown) && h("p", { key: "stop" }, h("b", {}, opening.stop)),
    news,
    h("p", { class: "soft" }, frame ? frame.status : "Drawing this step…"),
    outline.is_all_hidden &&
      h("p", { key: "fog" }, `Under fog of war, a spectator sees nothing. ${howToSee}`),
  );
}

/** The buttons of a phase of Diplomacy that takes no orders. @param {Shown} shown */
function phaseCommands(shown) {
  const { outline, work, board, files } = shown;
  const { index } = work;
  const canAnalyse = isServed && outline.can_be_analysed;
  const audiences = [
    ["", "As everybody sees it"],
    ["private", "As the game master sees it"],
    ...outline.seats.map(({ code, name }) => [`@${code}`, `As ${name} sees it`]),
  ];
  const reopen = () => act(shown, { reopen: outline.headings[index].step });
  return h(
    "div",
    { class: "row phase-commands" },
    board && [
      button(
        `Go on to ${outline.headings[index + 1].name}`,
        singleClick(() => goTo(shown, index + 1)),
        {
          key: "on",
          class: "primary",
        },
      ),
      button("Try another line", singleClick(reopen), { "aria-disabled": isLeaving(shown) }),
      button("Save", () => saveAnalysis(shown)),
    ],
    !board &&
      canAnalyse &&
      button(
        "Analyse from here",
        singleClick(() => analyseFrom(shown)),
      ),
    canAnalyse && lastIndex(shown) > 0 && adviceButton(shown, "review"),
    files.packed && select("Whose view", audiences, shown.seenBy, (seenBy) => seeAs(shown, seenBy)),
  );
}
