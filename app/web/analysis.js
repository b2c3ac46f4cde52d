// The analysis board's panel, for the phase that is yet to be judged.

import { evaluationCard, planButtons } from "#advice";
import { button, make, part, refill, swatch } from "#dom";
import { editor } from "#editor";
import { picker } from "#picker";

let isEditing = false;
const pasted = make("textarea", {
  ariaLabel: "Orders",
  rows: 2,
  placeholder: "Or type or paste: A Par - Bur",
});

/** @param {Board} board */
export function link({ request }) {
  return `#position=${encodeURIComponent(JSON.stringify(request))}`;
}

/**
 * @param {Timeline} timeline
 * @param {Board} board
 * @param {Act} act
 * @param {Advice} advice
 * @returns {HTMLElement[]}
 */
export function analysis(timeline, board, act, advice) {
  const { evaluation } = advice;
  const edit = button("Edit", () => {
    isEditing = !isEditing;
    refill(part("panel"), ...analysis(timeline, board, act, advice));
  });
  edit.ariaPressed = `${isEditing}`;
  const commands = [
    button("Judge", () => act("judge"), "primary"),
    ...(board.step > 0 ? [button("Undo", () => act({ reopen: board.step - 1 }))] : []),
    edit,
    make("a", { href: link(board), title: "A link that holds this position and its orders" }, "Share"),
    button("Save", () => save(timeline)),
  ];
  const give = button("Give orders", async () => {
    if (await act({ order: pasted.value })) pasted.value = "";
  });
  const lines = board.lines.map((line, restore) => button(line, () => act({ restore }), "line"));
  return [
    make("div", { className: "row" }, ...commands),
    isEditing ? editor(timeline, board, act) : picker(timeline, board.choices, act),
    make("div", { className: "row" }, pasted, give),
    make("div", { className: "row" }, ...advice.buttons),
    ...advice.cards,
    ...(evaluation ? [evaluationCard(timeline, evaluation)] : []),
    ...board.pending.map((it) => pendingOrders(timeline.seats[it.seat], it, act, evaluation)),
    ...(lines.length
      ? [make("section", { className: "card" }, make("h3", {}, "Other lines"), ...lines)]
      : []),
  ];
}

/** @param {Seat} seat @param {PendingOrders} pending @param {Act} act @param {Analysis} [evaluation] */
function pendingOrders(seat, { orders, advice }, act, evaluation) {
  const outlook = evaluation?.powers.find((it) => it.power === seat.code);
  const suggest = button("Suggest", () => act({ suggest: seat.name }));
  suggest.ariaLabel = `Suggest orders for ${seat.name}`;
  const line = (/** @type {string} */ withdraw) =>
    make(
      "button",
      { className: "line", ariaLabel: `Withdraw ${withdraw}`, onclick: () => act({ withdraw }) },
      make("span", {}, withdraw),
      make("span", { className: "soft" }, "×"),
    );
  return make(
    "section",
    { className: "card" },
    make("div", { className: "row" }, make("h3", {}, swatch(seat), seat.name), suggest),
    ...(outlook ? [make("div", { className: "plans" }, ...planButtons(outlook, act))] : []),
    ...orders.map(line),
    ...advice.map((text) => make("p", { className: "soft" }, text)),
  );
}

/** @param {Timeline} timeline */
function save({ file }) {
  const href = URL.createObjectURL(new Blob([file ?? ""], { type: "application/json" }));
  make("a", { href, download: "analysis.json" }).click();
}
