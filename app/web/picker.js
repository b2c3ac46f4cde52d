// The order that is being given, and a button for each click that may come next.

import { act, isLeaving } from "#actions";
import { follow, isPlace, labelOf, nextClicks } from "#clicks";
import { button, h, singleClick } from "#dom";

/** @param {Shown} shown @param {Board} board */
export function picker(shown, board) {
  const { clicks } = shown.work;
  const label = (/** @type {string} */ click) => labelOf(shown, click);
  const next = nextClicks(shown, clicks);
  next.sort((a, b) => Number(isPlace(a)) - Number(isPlace(b)) || label(a).localeCompare(label(b)));
  const buttons = next.map((click) =>
    button(
      label(click),
      singleClick(() => follow(shown, [...clicks, click])),
      {
        key: [...clicks, click].join(),
        class: isPlace(click) ? "" : "primary",
      },
    ),
  );
  const alternatives = shown.alternatives.map(([order, path]) =>
    button(
      `${path.at(-1)} instead`,
      singleClick(() => act(shown, { order })),
      { class: "primary", title: order },
    ),
  );
  return h(
    "div",
    { class: "card picker", role: "group", "aria-label": "Give an order", tabindex: -1, "data-menu": "" },
    h("p", { "aria-live": "polite" }, prompt(shown, board)),
    h(
      "div",
      { class: "row choices" },
      alternatives,
      buttons,
      clicks.length > 0 &&
        button(
          "Cancel",
          singleClick(() => follow(shown, [])),
        ),
    ),
  );
}

/** @param {Shown} shown @param {Board} board */
function prompt(shown, { end }) {
  const { clicks, queue } = shown.work;
  if (isLeaving(shown)) return "The judge is at work…";
  if (clicks.length) return `${clicks.map((it) => labelOf(shown, it)).join(" › ")} › … ${shown.hint}`;
  const sent = queue.flatMap(({ action, typedIn }) =>
    typeof action === "object" && "order" in action ? [typedIn ? "the typed orders" : action.order] : [],
  );
  if (sent.length) return `Sending ${sent.join(", ")}…`;
  return end ?? "Pick a striped province, on the map or here.";
}
