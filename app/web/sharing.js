// Taking things out of the page: a link, an offline file, or an analysis's game file.

import { linkTo } from "#address";
import { download } from "#files";
import { isServed, offlinePageOf } from "#service";
import { messageOf, report, state, update } from "#state";

/** Copies a link, and says what it takes to follow it. @param {Shown} shown */
export async function share(shown) {
  await shown.running;
  const { board } = shown;
  if (board && !board.request) {
    const text =
      "A link cannot hold this analysis, since the service does not have its variant. Send its file.";
    return update(state, { notice: { text, remedy: ["Save the file", () => saveAnalysis(shown)] } });
  }
  const link = linkTo(shown);
  // A page that comes over plain HTTP from another machine has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  const text = `${isCopied ? "The link is copied." : "Copy this link."} ${whatItNeeds(shown)}`;
  /** @type {Message["remedy"]} */
  const remedy = isServed ? ["Download the offline file", () => saveOffline(shown)] : undefined;
  update(state, { notice: { text, link, remedy } });
}

/** @param {Shown} shown */
function whatItNeeds({ board, work, outline, opening }) {
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  const where = isLocal ? " This service is on your machine, so the link works only there." : "";
  if (board) {
    const phase = outline.headings.at(-1)?.name;
    const offline = "The offline file has the past too, and everybody's unjudged orders.";
    return `It holds the position and the orders of ${phase}, but not the past.${where} ${offline}`;
  }
  if (!isServed)
    return `It is to step ${work.index + 1} of this file, so whoever follows it needs the file too.`;
  const secrets = opening?.has_secrets ? ", and holds all the secrets that you now see" : "";
  const needs = `It is to step ${work.index + 1} of ${work.name}, and whoever follows it needs that file.`;
  return `${needs}${where} The offline file needs nothing else${secrets}.`;
}

/** @param {Shown} shown @param {string} extension */
function fileName({ work, board }, extension) {
  const stem = work.name.replace(/\.(jsonl?|log|txt)(\.gz)?/gi, "").replace(", ", "-");
  const isNamed = !board || /analysis/i.test(stem);
  return `${isNamed ? stem : [stem, "analysis"].filter(Boolean).join("-")}.${extension}`;
}

/** @param {Shown} shown */
async function saveOffline(shown) {
  update(state, { notice: { text: "The offline file is being made…" } });
  try {
    const name = fileName(shown, "html");
    download(name, await offlinePageOf(shown));
    const text = `The offline file is ${name}. In it, this step is ${name}#step=${shown.work.index + 1}.`;
    update(state, { notice: { text } });
  } catch (error) {
    state.notice = null;
    report(`There is no offline file: ${messageOf(error)}`);
  }
}

/** It asks nothing of the service, and so works when that has gone. @param {Shown} shown */
export async function saveAnalysis(shown) {
  await shown.running;
  const { index, typed, queue } = shown.work;
  const unsent = queue.flatMap(({ action }) =>
    typeof action === "object" && "order" in action ? action.order : [],
  );
  const orders = [...unsent, typed.orders].filter(Boolean).join("\n");
  const leftAs = JSON.stringify({ index, orders, edits: typed.edits });
  // Parsing the file would spoil its layout, and any number of more than 53 bits.
  const file = shown.files.file.replace('"left_as": null', () => `"left_as": ${leftAs}`);
  download(fileName(shown, "json"), new Blob([file], { type: "application/json" }));
  if (!shown.work.hasSecrets) return;
  const text =
    "This analysis began from a view with secrets. Its file holds them all, unjudged orders and private " +
    "messages included, and whoever opens it sees the orders.";
  update(state, { notice: { text } });
}
