// The menu of variants: a search field over a list, as WAI-ARIA's combobox. The judge does the searching.

import { draw, h, part } from "#dom";
import { findVariants } from "#service";
import { report } from "#state";

const field = /** @type {HTMLInputElement} */ (part("search"));
const list = part("variants");
/** @type {ListedVariant[]} */
let found = [];
let active = -1;
/** The latest search. An earlier one's answer is dropped. */
let latest = Promise.resolve();

/** @param {(name: string) => void} pick */
export function menu(pick) {
  /** @param {number} index */
  function choose(index) {
    if (!found[index]) return;
    pick(found[index].name);
    field.value = "";
    close();
    // The keys then step and zoom, and begin no other analysis.
    part("main").focus();
  }

  field.onclick = search;
  field.oninput = search;
  field.onblur = close;
  field.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape" && field.ariaExpanded === "true") {
      event.preventDefault();
      close();
    }
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (step && field.ariaExpanded !== "true") search();
    await latest;
    if (!step) choose(active);
    else if (found.length)
      highlight((Math.max(active, -Math.max(step, 0)) + step + found.length) % found.length);
  };
  // The field keeps the focus, or the list would close before the click arrives.
  list.onmousedown = (event) => event.preventDefault();
  list.onclick = ({ target }) =>
    choose([...list.children].findIndex((it) => target instanceof Node && it.contains(target)));
}

function search() {
  const words = field.value.trim();
  field.ariaExpanded = "true";
  const turn = findVariants(words).then(
    (variants) => {
      if (latest === turn) show(variants, words);
    },
    (error) => report(error),
  );
  latest = turn;
}

/** @param {ListedVariant[]} variants @param {string} words */
function show(variants, words) {
  // Enter takes the first, so the variants that are called by the words come before those that mention them.
  const rank = (/** @type {ListedVariant} */ { name }) =>
    Number(name.toLowerCase() === words.toLowerCase()) +
    Number(name.toLowerCase().includes(words.toLowerCase()));
  found = variants.sort((a, b) => rank(b) - rank(a));
  draw(list, found.map(option));
  list.hidden = found.length === 0;
  part("found").textContent = `${found.length || "No"} variant${found.length === 1 ? "" : "s"}`;
  highlight(words && found.length ? 0 : -1);
}

/** @param {ListedVariant} variant @param {number} index */
function option({ name, description, powers, provinces, features }, index) {
  const facts = [`${powers.length} players`, `${provinces} provinces`, ...features].join(", ");
  return h(
    "div",
    { id: `variant-${index}`, role: "option" },
    h("b", {}, name),
    " ",
    h("span", { class: "soft" }, facts),
    h("div", {}, description ?? ""),
  );
}

/** @param {number} index */
function highlight(index) {
  active = index;
  for (const [at, item] of [...list.children].entries()) item.ariaSelected = `${at === index}`;
  const item = list.children[index];
  if (item) field.setAttribute("aria-activedescendant", item.id);
  else field.removeAttribute("aria-activedescendant");
  item?.scrollIntoView({ block: "nearest" });
}

function close() {
  latest = Promise.resolve();
  found = [];
  list.hidden = true;
  field.ariaExpanded = "false";
  part("found").textContent = "";
  highlight(-1);
}
