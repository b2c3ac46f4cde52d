// Where films come from.

import { part } from "#dom";

export const isServed = document.documentElement.dataset.service === "self";

/** @param {string} path @param {BodyInit} [body] */
async function ask(path, body) {
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body }).catch(() => {
    throw new Error("The judge cannot be reached. Is it still running?");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (response.ok) return answer;
  const hint = response.status === 413 ? "; `boardjudge view` opens larger games" : "";
  throw new Error(answer.error + hint);
}

/** @returns {Promise<Film | null>} */
export async function embeddedFilm() {
  const packed = part("film").textContent;
  if (!packed) return null;
  const bytes = Uint8Array.from(atob(packed), (it) => it.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {File} file @returns {Promise<Film>} */
export function filmOf(file) {
  return ask("ui/film", file);
}

/** @returns {Promise<string[]>} */
export async function variantNames() {
  /** @type {{ name: string, game: string }[]} */
  const variants = await ask("api/v1/variants");
  return variants.filter((it) => it.game === "diplomacy").map((it) => it.name);
}

/**
 * The answer has only the frames that have changed, and the rest are taken from `film`.
 * @param {Action} action
 * @param {Film | null} film
 * @returns {Promise<Analysis>}
 */
export async function analyse(action, film) {
  const have = film?.frames.at(-1)?.picture ?? [];
  /** @type {Analysis} */
  const answer = await ask("ui/analysis", JSON.stringify({ action, file: film?.file, have }));
  answer.film.frames.unshift(...(film?.frames.filter((it) => it.step < answer.since) ?? []));
  answer.film.parts = { ...film?.parts, ...answer.film.parts };
  return answer;
}
