// Giving an order click by click. The judge lists the clicks of every legal order, and this follows them.

import { button, make, refill } from "#dom";
import * as stage from "#stage";

/** @param {Timeline} timeline @param {Choice[]} choices @param {Act} act */
export function picker({ places }, choices, act) {
  const element = make("section", { className: "card", ariaLabel: "Give an order" });
  /** @type {string[]} */
  let clicks = [];

  const isPlace = (/** @type {string} */ click) => click.startsWith("@");
  const label = (/** @type {string} */ click) => (isPlace(click) ? places[click.slice(1)].name : click);
  const codes = (/** @type {string[]} */ list) => list.filter(isPlace).map((it) => it.slice(1));
  const after = (/** @type {string[]} */ given) =>
    choices.filter(([, path]) => given.every((click, at) => path[at] === click));

  /** @param {string[]} given */
  function follow(given) {
    const left = after(given);
    const isSettled = given.length > 1 && left.length === 1 && !left[0][1].slice(given.length).some(isPlace);
    clicks = isSettled ? [] : given;
    render();
    if (isSettled) act({ order: left[0][0] });
  }

  function render() {
    const next = [...new Set(after(clicks).map(([, path]) => path[clicks.length]))];
    next.sort((a, b) => Number(isPlace(a)) - Number(isPlace(b)) || label(a).localeCompare(label(b)));
    stage.highlight(codes(next), codes(clicks));
    const buttons = next.map((click) =>
      button(label(click), () => follow([...clicks, click]), isPlace(click) ? "" : "primary"),
    );
    const prompt = clicks.length
      ? `${clicks.map(label).join(" › ")} › …`
      : "Pick a striped province, on the map or here.";
    const cancel = clicks.length ? [button("Cancel", () => follow([]))] : [];
    refill(element, make("p", {}, prompt), make("div", { className: "row choices" }, ...buttons, ...cancel));
  }

  // A click that leads nowhere begins another order, or else cancels this one.
  stage.listen((code) =>
    follow([[...clicks, `@${code}`], [`@${code}`]].find((it) => after(it).length) ?? []),
  );
  element.onkeydown = ({ key }) => {
    if (key === "Escape") follow([]);
  };
  render();
  return element;
}
