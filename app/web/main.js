// Which timeline and which frame are shown: the address, the keys, the slider and dropped files.

import { reviewCard } from "#advice";
import { analysis, link } from "#analysis";
import { chart } from "#chart";
import { button, make, part, refill } from "#dom";
import { ledger } from "#ledger";
import { menu } from "#menu";
import { results } from "#results";
import { analyse, embeddedTimeline, evaluationOf, isServed, reviewOf, timelineOf } from "#service";
import * as stage from "#stage";

const slider = /** @type {HTMLInputElement} */ (part("slider"));
const chooser = /** @type {HTMLInputElement} */ (part("file"));

/**
 * `board` is there once the timeline's last frame is open for analysis.
 * @type {{ timeline: Timeline, board?: Board, mark: (index: number) => void, accounts: (index: number) => Node[] } | null}
 */
let shown = null;
let present = 0;
/** The board's position, once it has been evaluated. @type {Analysis | undefined} */
let evaluation;
/** It is kept for as long as the phases that it tells of. @type {Review | undefined} */
let review;
/** Requests take turns, since each needs the game file that the last one gave. */
let queue = Promise.resolve(true);

/** @param {Timeline} timeline @param {number} index @param {Board} [board] */
function open(timeline, index, board) {
  shown = { timeline, board, mark: chart(timeline, go), accounts: ledger(timeline, go) };
  part("title").textContent = timeline.title;
  part("welcome").hidden = true;
  part("main").hidden = false;
  slider.max = `${timeline.frames.length}`;
  go(index);
}

/** @param {number} index */
function go(index) {
  if (!shown) return;
  const { timeline, board, mark, accounts } = shown;
  present = Math.min(Math.max(index || 0, 0), timeline.frames.length - 1);
  const frame = timeline.frames[present];
  const live = frame.step === board?.step ? board : undefined;
  const address = live ? link(live) : `#step=${present + 1}`;

  stage.show(timeline, frame);
  mark(present);
  part("chart").hidden = Boolean(board) || timeline.frames.length < 2;
  Object.assign(slider, { value: present + 1, ariaValueText: frame.name });
  Object.assign(part("name"), { textContent: frame.name, href: address });
  part("status").textContent = frame.status;
  document.title = `${frame.name} · ${timeline.title}`;
  // In an analysis the address keeps the latest position, which is all that a reload can bring back.
  history.replaceState(null, "", board ? link(board) : address);
  const cards = review ? [reviewCard(timeline, review, present, go)] : [];
  const buttons = [button("Evaluate", evaluate), ...reviewButton(timeline)];
  const scrolled = part("panel").querySelector(".mistakes")?.scrollTop ?? 0;
  if (timeline.game === "monopoly") refill(part("panel"), ...accounts(present));
  else if (live) refill(part("panel"), ...analysis(timeline, live, act, { evaluation, buttons, cards }));
  else refill(part("panel"), ways(timeline, frame, board), ...cards, ...results(timeline, frame));
  part("panel").querySelector(".mistakes")?.scrollTo(0, scrolled);
}

/** Where one can go from a phase of Diplomacy. @param {Timeline} timeline @param {Frame} frame @param {Board} [board] */
function ways(timeline, frame, board) {
  const row = make("div", { className: "row" });
  if (board)
    row.append(button(`Go on to ${timeline.frames[present + 1].name}`, () => go(present + 1), "primary"));
  if (timeline.file)
    row.append(button(board ? "Try another line" : "Analyse from here", () => act({ reopen: frame.step })));
  row.append(...reviewButton(timeline));
  return row;
}

function evaluate() {
  return advise(async (timeline) => {
    evaluation = await evaluationOf(timeline);
  });
}

/** There is one if the page has the game's file, and a phase has been judged. @param {Timeline} timeline */
function reviewButton({ file, frames }) {
  const ask = async (/** @type {Timeline} */ timeline) => {
    review = await reviewOf(timeline);
  };
  return file && frames.length > 1 ? [button("Review", () => advise(ask))] : [];
}

/** Asks about the game as it is when its turn comes. @param {(timeline: Timeline) => Promise<void>} ask */
function advise(ask) {
  return attempt(async () => {
    if (shown) await ask(shown.timeline);
    go(present);
    return [];
  });
}

/** Drops the advice that no longer holds. @param {Action} action */
function forgetAdvice(action) {
  const [kind] = typeof action === "object" ? Object.keys(action) : [action];
  if (!["order", "withdraw", "suggest", "adopt"].includes(kind)) evaluation = undefined;
  if (["begin", "reopen", "restore"].includes(kind)) review = undefined;
}

/** Does some work in its turn, and shows what was wrong. @param {() => Promise<string[]>} work */
function attempt(work) {
  part("main").ariaBusy = "true";
  const turn = queue
    .then(work)
    .catch((error) => [error.message])
    .then((faults) => {
      part("alert").textContent = faults.join("\n");
      part("main").ariaBusy = `${queue !== turn}`;
      return faults.length === 0;
    });
  queue = turn;
  return turn;
}

/** @type {Act} */
function act(action) {
  return attempt(async () => {
    const begins = typeof action === "object" && "begin" in action;
    const { timeline, board, faults } = await analyse(action, begins ? null : (shown?.timeline ?? null));
    forgetAdvice(action);
    open(timeline, timeline.frames.length - (action === "judge" ? 2 : 1), board);
    return faults;
  });
}

/** @param {File | undefined} file */
function openFile(file) {
  if (!file) return;
  const wanted = shown ? 0 : stepInAddress();
  attempt(async () => {
    const timeline = await timelineOf(file);
    evaluation = undefined;
    review = undefined;
    open(timeline, wanted);
    return [];
  });
}

function stepInAddress() {
  return Number(new URLSearchParams(location.hash.slice(1)).get("step")) - 1;
}

function followAddress() {
  const position = new URLSearchParams(location.hash.slice(1)).get("position");
  if (!(position && isServed)) return go(stepInAddress());
  try {
    act({ begin: JSON.parse(position) });
  } catch {
    part("alert").textContent = "The position in this link is damaged. Was the link cut short?";
  }
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => go(present - 1),
  ArrowRight: () => go(present + 1),
  PageUp: () => go(present - 10),
  PageDown: () => go(present + 10),
  Home: () => go(0),
  End: () => go(Number.MAX_SAFE_INTEGER),
};
part("alert").onclick = () => part("alert").replaceChildren();
part("first").onclick = KEYS.Home;
part("back").onclick = KEYS.ArrowLeft;
part("forward").onclick = KEYS.ArrowRight;
part("last").onclick = KEYS.End;
slider.oninput = () => go(slider.valueAsNumber - 1);
window.onhashchange = followAddress;
window.onkeydown = (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
};

if (isServed) {
  part("online").hidden = false;
  part("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    openFile(chooser.files?.[0]);
    chooser.value = "";
  };
  window.ondragover = (event) => event.preventDefault();
  window.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  };
  menu((variant) => act({ begin: { variant } }));
}

const timeline = await embeddedTimeline();
part("welcome").hidden = timeline !== null;
if (timeline && !location.hash.startsWith("#position")) open(timeline, stepInAddress());
else followAddress();
