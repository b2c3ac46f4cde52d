// Wiring: what follows from a change of the state, and the keys and controls that are always there.

import { addressOf, replaceAddress } from "#address";
import { pan, showAll, zoom } from "#camera";
import { follow } from "#clicks";
import { part } from "#dom";
import { embeddedOpening } from "#embedded";
import { loadFrames } from "#frames";
import { menu } from "#menu";
import { beginAnalysis, followAddress, isFollowingAddress, openFiles, showStart } from "#navigation";
import { drawScreen } from "#screen";
import { isServed } from "#service";
import { goTo, onChange, state, update } from "#state";
import { save } from "#storage";

const ZOOM_FACTOR = 1.6;
const PAN_PIXELS = 80;

const slider = /** @type {HTMLInputElement} */ (part("slider"));
const chooser = /** @type {HTMLInputElement} */ (part("file"));

onChange(async () => {
  const { shown } = state;
  if (shown) loadFrames(shown);
  drawScreen();
  if (shown && !isFollowingAddress()) replaceAddress(addressOf(shown));
  if (shown && isServed && (await save(shown)))
    update(state, {
      notice: { text: "Another tab has changed this analysis, so this one goes on as a copy." },
    });
});

/** @param {(index: number) => number} to */
function step(to) {
  return () => {
    if (state.shown) goTo(state.shown, to(state.shown.work.index));
  };
}

/** Gives up the order that is half given, or else closes the messages, or else the explanation. */
function cancel() {
  const { shown, error, notice } = state;
  if (shown?.work.clicks.length) follow(shown, []);
  else if (error || notice) update(state, { error: null, notice: null });
  else if (shown) update(shown, { explained: undefined, alternatives: [] });
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: step((index) => index - 1),
  ArrowRight: step((index) => index + 1),
  PageUp: step((index) => index - 10),
  PageDown: step((index) => index + 10),
  Home: step(() => 0),
  End: step(() => Number.MAX_SAFE_INTEGER),
  "+": () => zoom(ZOOM_FACTOR),
  "=": () => zoom(ZOOM_FACTOR),
  "-": () => zoom(1 / ZOOM_FACTOR),
  0: showAll,
};
/** @type {Record<string, () => void>} */
const KEYS_WITH_SHIFT = {
  ArrowLeft: () => pan(-PAN_PIXELS, 0),
  ArrowRight: () => pan(PAN_PIXELS, 0),
  ArrowUp: () => pan(0, -PAN_PIXELS),
  ArrowDown: () => pan(0, PAN_PIXELS),
};

part("first").onclick = KEYS.Home;
part("back").onclick = KEYS.ArrowLeft;
part("forward").onclick = KEYS.ArrowRight;
part("last").onclick = KEYS.End;
part("zoom-in").onclick = KEYS["+"];
part("zoom-out").onclick = KEYS["-"];
part("zoom-all").onclick = showAll;
slider.oninput = step(() => slider.valueAsNumber - 1);
window.onpopstate = followAddress;
window.onkeydown = (event) => {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return cancel();
  const action = (event.shiftKey && KEYS_WITH_SHIFT[event.key]) || KEYS[event.key];
  const fields = "input:not([type=range]), textarea, select";
  if (!action || !state.shown || (event.target instanceof Element && event.target.matches(fields))) return;
  event.preventDefault();
  action();
};

if (isServed) {
  part("online").hidden = false;
  part("home").onclick = showStart;
  part("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    openFiles([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  window.ondragover = (event) => event.preventDefault();
  window.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  };
  menu(beginAnalysis);
}

state.own = await embeddedOpening();
followAddress();
