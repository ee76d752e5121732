// @ts-check
// The faults that can be caused, and what the builder's client has asked for and been told.

import { h, redrawer } from "../play/ui/dom.js";
import { byId, press } from "./page.js";

/** @import { Entry, Staged, Traffic } from "./staged.js" */

const FAULTS = {
  lost_reply: "Lose the next reply",
  unavailable: "503 for the next move",
  rate_limited: "429 for the next move",
  slow: "Answer the next move late",
  cut_stream: "Cut its streams",
  outage: "An outage of 3 s",
  unknown_event: "An unknown event",
  unknown_field: "Unknown fields from now on",
};
const MOST_LINES = 300;

const [faults, pending, listening] = ["faults", "pending", "listening"].map((id) => redrawer(byId(id)));
const list = byId("traffic");

export const clearTraffic = () => list.replaceChildren();

/**
 * @param {Staged} staged
 * @param {Traffic} traffic
 */
export function showTraffic(staged, traffic) {
  const { game } = staged.made;
  /** @param {string} name */
  const waiting = (name) => traffic.pending.find(({ fault }) => fault === name)?.times ?? 0;
  faults([game, traffic.pending], () =>
    Object.entries(FAULTS).map(([name, label]) => press(label, () => staged.cause(name, waiting(name) + 1))),
  );
  pending([game, traffic.pending], () =>
    traffic.pending.map(({ fault, times }) =>
      press(`Take back ${fault}${times > 1 ? ` × ${times}` : ""}`, () => staged.cause(fault, 0)),
    ),
  );
  for (const entry of traffic.entries) add(entry);
  while (list.children.length > MOST_LINES) list.lastElementChild?.remove();
  const said = list.children.length
    ? `Newest first. Streams, sockets and held requests open now: ${traffic.listening}.`
    : "Nothing yet. Start your client with this game's token.";
  listening(said, () => said);
}

/**
 * A reply or a fault goes on its request's line.
 * @param {Entry} entry
 */
function add(entry) {
  const line = list.querySelector(`[data-request="${entry.request}"]`);
  if (entry.kind === "request") {
    const by = entry.socket && h("small", null, " on the socket");
    const asked = h("code", null, `${entry.method} ${entry.path?.replace("/api/v1", "")}`);
    const body = entry.body !== null && [" ", h("code", null, JSON.stringify(entry.body).slice(0, 300))];
    list.prepend(h("li", { "data-request": entry.number }, clock(entry), asked, body, by));
  } else if (entry.kind === "event") {
    const summary = h("summary", null, clock(entry), `Event ${entry.body.id}: ${entry.body.type}`);
    list.prepend(h("li", null, h("details", null, summary, h("code", null, JSON.stringify(entry.body)))));
  } else if (entry.kind === "fault") {
    const told = h("strong", null, ` Fault: ${entry.fault}`);
    if (line) line.append(told);
    else list.prepend(h("li", null, clock(entry), told));
    (line ?? list.firstElementChild)?.classList.add("caused");
  } else if (line) {
    line.append(h("strong", null, ` → ${entry.status} ${entry.problem?.code ?? ""}`));
    if (entry.problem && entry.advice) {
      const manual = h("a", { href: entry.advice.page, target: "_blank" }, "The manual");
      line.append(h("p", null, withCode(`${entry.problem.detail} ${entry.advice.text} `), manual));
      line.classList.add("refused");
    }
  }
}

/** @param {Entry} entry */
const clock = ({ at }) => [h("time", { datetime: at }, new Date(at).toLocaleTimeString("en-GB")), " "];

/** @param {string} text */
export const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", null, part) : part));
