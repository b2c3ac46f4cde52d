// Which film and which frame are shown: the address, the keys, the slider and dropped files.

import { analysis, link } from "#analysis";
import { chart } from "#chart";
import { button, make, part, refill } from "#dom";
import { ledger } from "#ledger";
import { results } from "#results";
import { analyse, embeddedFilm, filmOf, isServed, variantNames } from "#service";
import * as stage from "#stage";

const slider = /** @type {HTMLInputElement} */ (part("slider"));
const variants = /** @type {HTMLSelectElement} */ (part("variants"));
const chooser = /** @type {HTMLInputElement} */ (part("file"));

/**
 * `board` is there once the film's last frame is open for analysis.
 * @type {{ film: Film, board?: Board, mark: (index: number) => void, accounts: (index: number) => Node[] } | null}
 */
let shown = null;
let present = 0;
/** Requests take turns, since each needs the game file that the last one gave. */
let queue = Promise.resolve(true);

/** @param {Film} film @param {number} index @param {Board} [board] */
function open(film, index, board) {
  shown = { film, board, mark: chart(film, go), accounts: ledger(film, go) };
  part("title").textContent = film.title;
  part("welcome").hidden = true;
  part("main").hidden = false;
  slider.max = `${film.frames.length}`;
  go(index);
}

/** @param {number} index */
function go(index) {
  if (!shown) return;
  const { film, board, mark, accounts } = shown;
  present = Math.min(Math.max(index || 0, 0), film.frames.length - 1);
  const frame = film.frames[present];
  const live = frame.step === board?.step ? board : undefined;
  const address = live ? link(live) : `#step=${present + 1}`;

  stage.show(film, frame);
  mark(present);
  part("chart").hidden = Boolean(board) || film.frames.length < 2;
  Object.assign(slider, { value: present + 1, ariaValueText: frame.name });
  Object.assign(part("name"), { textContent: frame.name, href: address });
  part("status").textContent = frame.status;
  document.title = `${frame.name} · ${film.title}`;
  // In an analysis the address keeps the latest position, which is all that a reload can bring back.
  history.replaceState(null, "", board ? link(board) : address);
  if (film.game === "monopoly") refill(part("panel"), ...accounts(present));
  else if (live) refill(part("panel"), ...analysis(film, live, act));
  else refill(part("panel"), ways(film, frame, board), ...results(film, frame));
}

/** Where one can go from a phase of Diplomacy. @param {Film} film @param {Frame} frame @param {Board} [board] */
function ways(film, frame, board) {
  const row = make("div", { className: "row" });
  if (board)
    row.append(button(`Go on to ${film.frames[present + 1].name}`, () => go(present + 1), "primary"));
  if (film.file)
    row.append(button(board ? "Try another line" : "Analyse from here", () => act({ reopen: frame.step })));
  return row;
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
    const { film, board, faults } = await analyse(action, begins ? null : (shown?.film ?? null));
    open(film, film.frames.length - (action === "judge" ? 2 : 1), board);
    return faults;
  });
}

/** @param {File | undefined} file */
function openFile(file) {
  if (!file) return;
  const wanted = shown ? 0 : stepInAddress();
  attempt(async () => {
    open(await filmOf(file), wanted);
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
  variants.onchange = () => {
    act({ begin: { variant: variants.value } });
    variants.value = "";
  };
  await attempt(async () => {
    variants.append(...(await variantNames()).map((name) => new Option(name)));
    return [];
  });
}

const film = await embeddedFilm();
part("welcome").hidden = film !== null;
if (film && !location.hash.startsWith("#position")) open(film, stepInAddress());
else followAddress();
