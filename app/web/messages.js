// Errors, notices and progress, which lie over the page so that nothing in it moves.

import { button, draw, h, part, row } from "#dom";
import { stopOpening } from "#navigation";
import { state, update } from "#state";

export function drawMessages() {
  const { progress } = state;
  draw(part("alert"), message("error"));
  draw(
    part("notice"),
    progress &&
      h(
        "div",
        { class: "message progress" },
        h("p", {}, progress),
        row(h("progress", { "aria-label": "Opening" }), button("Stop", stopOpening)),
      ),
    message("notice"),
  );
}

/** @param {"error" | "notice"} kind */
function message(kind) {
  if (!state[kind]) return;
  const { text, link, remedy } = state[kind];
  const close = () => update(state, { [kind]: null });
  const selectAll = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  return h(
    "div",
    { class: `message ${kind}` },
    h("p", { tabindex: 0 }, text),
    link &&
      h("input", { type: "text", readonly: "", "aria-label": "The link", value: link, onfocus: selectAll }),
    row(
      remedy &&
        button(remedy[0], () => {
          close();
          remedy[1]();
        }),
      button("Close", close, { title: "Escape" }),
    ),
  );
}
