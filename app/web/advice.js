// The search's advice: the evaluation of a position with each power's plans, and the review of a game.

import { act, askAdvice } from "#actions";
import { button, card, h, swatch } from "#dom";
import { goTo } from "#state";

/** How many of a power's plans are shown. */
const MOST_PLANS = 4;

const LABELS = { evaluation: ["Evaluate", "Evaluating…"], review: ["Review", "Reviewing…"] };

/** @param {number} share */
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** @param {Outline} outline @param {string} power */
function nameOf({ seats }, power) {
  const seat = seats.find((it) => it.code === power);
  return seat ? [swatch(seat), seat.name] : [power];
}

/** @param {string[]} headings @param {Child[][]} rows */
function table(headings, rows) {
  return h(
    "table",
    {},
    h(
      "tr",
      {},
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
    rows.map((cells) =>
      h(
        "tr",
        {},
        cells.map((cell) => h("td", {}, cell)),
      ),
    ),
  );
}

/** @param {Shown} shown @param {"evaluation" | "review"} kind */
export function adviceButton(shown, kind) {
  return button(LABELS[kind][Number(shown.awaited.has(kind))], () => askAdvice(shown, kind), { key: kind });
}

/** @param {Outline} outline @param {Analysis} analysis */
export function evaluationCard(outline, { powers }) {
  const rows = powers.map((it) => [
    nameOf(outline, it.power),
    `${it.centres}`,
    it.heading_for.toFixed(1),
    percent(it.value, 1),
  ]);
  return card("Evaluation", table(["Power", "Centres", "Heading for", "Share"], rows));
}

/** A button for each of a power's likeliest plans. @param {Shown} shown @param {Outlook} outlook */
export function planButtons(shown, { power, plans }) {
  const likeliest = plans.slice(0, MOST_PLANS);
  const others = plans.slice(MOST_PLANS);
  /** The orders that tell a plan from the others stand out. @param {string} order */
  const words = (order) => {
    const isCommon = likeliest.length > 1 && likeliest.every((it) => it.orders.includes(order));
    return h("span", { class: isCommon ? "soft" : "" }, order);
  };
  /** @param {Plan} plan */
  const line = ({ orders, probability }) =>
    h(
      "button",
      {
        class: "line plan",
        title: "Give these orders",
        onclick: () => act(shown, { adopt: { power, orders } }),
      },
      h("b", {}, percent(probability)),
      h("span", { class: "orders" }, orders.length ? orders.map(words) : "No order"),
    );
  const rest = percent(others.reduce((sum, it) => sum + it.probability, 0));
  const note = `${others.length} other plan${others.length === 1 ? "" : "s"}: ${rest}`;
  return [likeliest.map(line), others.length > 0 && h("p", { class: "soft" }, note)];
}

/** Each mistake is a button that goes to its phase. @param {Shown} shown */
export function reviewCard(shown) {
  const { outline, review, work } = shown;
  if (!review) return;
  const { phases, effort, mistakes, powers } = review;
  /** @param {Mistake} mistake */
  function line({ step, phase, power, centres_lost, value_lost, changes }) {
    const index = outline.headings.findIndex((it) => it.step === step - 1);
    const cost = `costs ${centres_lost.toFixed(1)} centres and ${percent(value_lost, 1)} of share`;
    return h(
      "button",
      { class: "line mistake", "aria-current": index === work.index, onclick: () => goTo(shown, index) },
      h("b", {}, nameOf(outline, power), `, ${outline.headings[index]?.name ?? phase}`),
      h("span", { class: "soft" }, cost),
      changes.map((it) => h("span", {}, `${it.played ?? "no order"} → ${it.better ?? "no order"}`)),
    );
  }
  const rows = powers.map((it) => [nameOf(outline, it.power), `${it.mistakes}`, it.centres_lost.toFixed(1)]);
  return card(
    "Review",
    h("h3", {}, `Review of ${phases} phase${phases === 1 ? "" : "s"}, at effort ${effort}`),
    mistakes.length
      ? h("div", { class: "mistakes" }, mistakes.map(line))
      : h("p", {}, "The search finds no clear mistake."),
    h("details", {}, h("summary", {}, "By power"), table(["Power", "Mistakes", "Centres lost"], rows)),
  );
}
