// Monopoly beside its board: the log so far, and what each player and the bank have.

import { make, refill, select, swatch } from "#dom";

/** Older lines are reached by stepping back, or by a filter. */
const MOST_LINES = 300;

/**
 * Returns what makes the panel for a frame. The filters outlast the frames.
 * @param {Timeline} timeline
 * @param {(index: number) => void} go
 */
export function ledger({ frames, seats, parts }, go) {
  const all = frames.flatMap((frame, index) => frame.entries.map((entry) => ({ ...entry, index })));
  const flows = [...new Set(all.flatMap((entry) => entry.tags))].sort();
  const flow = select("Kind of event", [["", "All events"], ...flows.map(pair)]);
  const player = select("Player", [["", "Everybody"], ...seats.map((seat, at) => pair(seat.name, at))]);
  const words = make("input", { type: "search", ariaLabel: "Search the log", placeholder: "Search" });
  const filters = make("div", { className: "row filters", oninput: () => fillLog() }, flow, player, words);
  const log = make("div", { className: "log card", role: "group", ariaLabel: "Log" });
  const holdings = make("div", {});
  let present = 0;

  /** @param {string} label @param {number} at @returns {[string, string]} */
  function pair(label, at) {
    return [`${at}`, label];
  }

  function fillLog() {
    const shown = all.filter(
      (entry) =>
        entry.index <= present &&
        (!flow.value || entry.tags.includes(flows[Number(flow.value)])) &&
        (!player.value || entry.seats.includes(Number(player.value))) &&
        entry.text.toLowerCase().includes(words.value.toLowerCase()),
    );
    const lines = shown
      .slice(-MOST_LINES)
      .reverse()
      .map(({ text, index }) =>
        make(
          "button",
          { className: "line", ariaCurrent: `${index === present}`, tabIndex: -1, onclick: () => go(index) },
          make("span", {}, text),
          make("span", { className: "soft" }, frames[Math.max(index - 1, 0)].name),
        ),
      );
    refill(log, ...lines);
  }

  /** @param {string} key @param {number} at */
  function card(key, at) {
    /** @type {Panel} */
    const { heading, summary, rows } = JSON.parse(parts[key]);
    const title = make("h3", {}, seats[at] ? swatch(seats[at]) : "", heading);
    const list = make(
      "dl",
      {},
      ...rows.flatMap(([label, text]) => [make("dt", {}, label), make("dd", {}, text)]),
    );
    return make("section", { className: "card" }, make("div", { className: "row" }, title, summary), list);
  }

  return (/** @type {number} */ index) => {
    present = index;
    fillLog();
    holdings.replaceChildren(...frames[index].panels.map(card));
    return [filters, log, holdings];
  };
}
