// Giving an order click by click. The judge lists the clicks of every legal order, and this follows them.

import { act, isLeaving } from "#actions";
import { centreOn } from "#camera";
import { update } from "#state";

/** An order that lacks only its last word is given with one of these, and the others are offered. */
const USUAL_WORDS = ["directly", "any coast"];

/** @param {string} click */
export function isPlace(click) {
  return click.startsWith("@");
}

/** @param {Shown} shown @param {string} click */
export function labelOf({ outline }, click) {
  return isPlace(click) ? outline.places[click.slice(1)].name : click;
}

/** @param {Shown} shown @param {string[]} clicks */
function choicesAfter(shown, clicks) {
  const choices = isLeaving(shown) ? [] : (shown.board?.choices ?? []);
  return choices.filter(([, path]) => clicks.every((click, at) => path[at] === click));
}

/** What may be clicked after these clicks. @param {Shown} shown @param {string[]} clicks */
export function nextClicks(shown, clicks) {
  return [...new Set(choicesAfter(shown, clicks).map(([, path]) => path[clicks.length]))];
}

/** @param {Shown} shown @param {string[]} clicks */
export function follow(shown, clicks) {
  const left = choicesAfter(shown, clicks);
  const needsNoPlace = left.every(([, path]) => !path.slice(clicks.length).some(isPlace));
  const usual =
    left.length === 1 ? left[0] : left.find(([, path]) => USUAL_WORDS.includes(path[clicks.length]));
  if (clicks.length > 1 && needsNoPlace && usual) {
    shown.work.clicks = [];
    act(shown, { order: usual[0] });
    update(shown, { alternatives: left.filter((choice) => choice !== usual) });
    return;
  }
  shown.work.clicks = clicks;
  update(shown, { alternatives: [], hint: "" });
  if (clicks.length === 1) centreOn(clicks[0].slice(1));
}

/**
 * A click on the map. One that leads nowhere leaves the order as it is, unless only a unit has been
 * picked and this is another.
 * @param {Shown} shown
 * @param {string} code
 * @param {string} [coast] The code of the coast whose label was hit.
 */
export function clickPlace(shown, code, coast) {
  const { clicks } = shown.work;
  const place = `@${code}`;
  const withCoast = (/** @type {string[]} */ given) => {
    const word = coast && clicks.length && nextClicks(shown, given).find((it) => it.endsWith(coast));
    return word ? [...given, word] : undefined;
  };
  const onward = [...clicks, place];
  const left = choicesAfter(shown, onward);
  const coasts = shown.outline.places[code].coasts;
  const needsOtherCoast = coast && left.every(([, path]) => Object.hasOwn(coasts, path[onward.length]));
  const given =
    withCoast(clicks) ??
    withCoast(onward) ??
    (left.length && !needsOtherCoast ? onward : undefined) ??
    (clicks.length === 1 && choicesAfter(shown, [place]).length ? [place] : undefined);
  if (given) return follow(shown, given);
  const name = coast ?? labelOf(shown, place);
  if (clicks.length) update(shown, { hint: `${name} is not a choice here. Escape cancels.` });
}
