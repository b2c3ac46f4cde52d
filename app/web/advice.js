// The search's advice: the evaluation of a position with each power's plans, and the review of a game.

import { make, swatch } from "#dom";

/** How many of a power's plans are shown. */
const MOST_PLANS = 4;

/** @param {number} share */
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** @param {Timeline} timeline @param {string} power */
function nameOf({ seats }, power) {
  const seat = seats.find((it) => it.code === power);
  return seat ? [swatch(seat), seat.name] : [power];
}

/** @param {string[]} headings @param {(Node | string)[][][]} rows */
function table(headings, rows) {
  return make(
    "table",
    {},
    make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text))),
    ...rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, ...cell)))),
  );
}

/** @param {Timeline} timeline @param {Analysis} analysis */
export function evaluationCard(timeline, { powers }) {
  const rows = powers.map((it) => [
    nameOf(timeline, it.power),
    [`${it.centres}`],
    [it.heading_for.toFixed(1)],
    [percent(it.value, 1)],
  ]);
  return make(
    "section",
    { className: "card", ariaLabel: "Evaluation" },
    table(["Power", "Centres", "Heading for", "Share"], rows),
  );
}

/** A button for each of a power's likeliest plans. @param {Outlook} outlook @param {Act} act */
export function planButtons({ power, plans }, act) {
  const shown = plans.slice(0, MOST_PLANS);
  const others = plans.slice(MOST_PLANS);
  /** The orders that tell a plan from the others stand out. @param {string} order */
  const words = (order) => {
    const isCommon = shown.length > 1 && shown.every((it) => it.orders.includes(order));
    return make("span", { className: isCommon ? "soft" : "" }, order);
  };
  /** @param {Plan} plan */
  const line = ({ orders, probability }) =>
    make(
      "button",
      {
        className: "line plan",
        title: "Give these orders",
        onclick: () => act({ adopt: { power, orders } }),
      },
      make("b", {}, percent(probability)),
      make("span", { className: "orders" }, ...(orders.length ? orders.map(words) : ["No order"])),
    );
  const rest = percent(others.reduce((sum, it) => sum + it.probability, 0));
  const note = `${others.length} other plan${others.length === 1 ? "" : "s"}: ${rest}`;
  return [...shown.map(line), ...(others.length ? [make("p", { className: "soft" }, note)] : [])];
}

/**
 * Each mistake is a button that goes to its phase.
 * @param {Timeline} timeline
 * @param {Review} review
 * @param {number} present The index of the frame that is shown.
 * @param {(index: number) => void} go
 */
export function reviewCard(timeline, { phases, effort, mistakes, powers }, present, go) {
  /** @param {Mistake} mistake */
  function line({ step, phase, power, centres_lost, value_lost, changes }) {
    const index = timeline.frames.findIndex((it) => it.step === step - 1);
    const cost = `costs ${centres_lost.toFixed(1)} centres and ${percent(value_lost, 1)} of share`;
    return make(
      "button",
      { className: "line mistake", ariaCurrent: `${index === present}`, onclick: () => go(index) },
      make("b", {}, ...nameOf(timeline, power), `, ${timeline.frames[index]?.name ?? phase}`),
      make("span", { className: "soft" }, cost),
      ...changes.map((it) => make("span", {}, `${it.played ?? "no order"} → ${it.better ?? "no order"}`)),
    );
  }
  const rows = powers.map((it) => [
    nameOf(timeline, it.power),
    [`${it.mistakes}`],
    [it.centres_lost.toFixed(1)],
  ]);
  const heading = `Review of ${phases} phase${phases === 1 ? "" : "s"}, at effort ${effort}`;
  return make(
    "section",
    { className: "card", ariaLabel: "Review" },
    make("h3", {}, heading),
    mistakes.length
      ? make("div", { className: "mistakes" }, ...mistakes.map(line))
      : make("p", {}, "The search finds no clear mistake."),
    make("details", {}, make("summary", {}, "By power"), table(["Power", "Mistakes", "Centres lost"], rows)),
  );
}
