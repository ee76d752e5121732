// The organiser's desk: every correction as a button, and each with its undo.

import { client } from "../api/client.js";
import { readMatches } from "../api/tournaments.js";
import { deadEnd } from "../shell/router.js";
import { clockOf } from "../tournament/clock.js";
import { deskControls } from "../tournament/desk-controls.js";
import { deskMatches } from "../tournament/desk-matches.js";
import { holdingUp, organisers, whoIsHere } from "../tournament/desk-people.js";
import { organises } from "../tournament/entry.js";
import { following } from "../tournament/following.js";
import { historySection, rowsWithUndo } from "../tournament/history.js";
import { stageTag } from "../tournament/words.js";
import { button } from "../ui/controls.js";
import { h, redrawer } from "../ui/dom.js";

const MATCHES_AT_A_TIME = 30;
const LATEST_CORRECTIONS = 20;

/** @param {{parts: string[], signal: AbortSignal}} visit */
export async function deskScreen({ parts: [id], signal }) {
  const path = `#/tournaments/${id}`;
  if (!organises(await client.tournament(id, { signal }))) {
    const back = h("a", { class: "button primary", href: path }, "See the tournament");
    return deadEnd("This desk is for the tournament’s organisers. If you are one, sign in.", back);
  }
  const [summary, controls] = [h("p"), h("div", { class: "card entry" })];
  const sections = Array.from({ length: 5 }, () => h("section"));
  const [redrawSummary, redrawControls] = [summary, controls].map(redrawer);
  const [redrawLate, redrawMatches, redrawPeople, redrawHistory, redrawOrganisers] = sections.map(redrawer);
  const clock = clockOf(signal);
  const { start, refresh, act } = following(id, signal, draw);
  let most = MATCHES_AT_A_TIME;

  function showMore() {
    most += MATCHES_AT_A_TIME;
    return refresh();
  }

  /**
   * @param {object} tournament
   * @param {object} options
   */
  async function draw(tournament, options) {
    const { round, format, you_may: may } = tournament;
    const order = format === "arena" ? "newest" : "oldest";
    const [attendance, { results: history }, { matches, more }] = await Promise.all([
      client.attendance(id, {}, options).all(),
      client.tournamentHistory(id, { limit: LATEST_CORRECTIONS }, options).page(),
      readMatches(id, { round, order }, { most, ...options }),
    ]);
    // Whose turn it is changes all the time, and a button must not be drawn again under a finger.
    const people = attendance.map(({ awaited: _awaited, deadline: _deadline, ...row }) => row);
    // What an organiser has just done stands beside the buttons, where its undo is easy to find.
    const onTop = history[0]?.role === "organiser" ? 1 : 0;
    const corrections = () => rowsWithUndo(tournament, history, act);
    clock.show(tournament);
    redrawSummary(tournament, () => [stageTag(tournament), " ", h("a", { href: path }, tournament.name)]);
    redrawControls([tournament, history], () => [
      deskControls(tournament, act),
      h("ul", { class: "games", "aria-label": "The latest correction" }, corrections().slice(0, onTop)),
    ]);
    redrawLate(attendance, () => !tournament.paused && holdingUp(attendance));
    redrawMatches([may, matches, more], () => [
      deskMatches(tournament, matches, act),
      more && button("Show more", showMore),
    ]);
    redrawPeople([may, people], () => whoIsHere(tournament, attendance, act));
    redrawHistory([tournament, history], () => historySection(corrections().slice(onTop)));
    redrawOrganisers(tournament, () => organisers(tournament, act));
  }

  await start();
  const projector = h(
    "a",
    { class: "button", href: `${path}/projector`, target: "_blank" },
    "Projector view",
  );
  return h(
    "div",
    { class: "page desk" },
    h("div", { class: "heading" }, h("h1", null, "Organiser’s desk"), projector),
    h("div", { class: "title" }, summary, clock.element),
    controls,
    h("div", { class: "sections" }, sections),
  );
}
