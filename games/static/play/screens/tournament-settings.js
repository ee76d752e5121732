// Making a tournament, and changing its settings.

import { isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { deadEnd, go } from "../shell/router.js";
import { runningForm, settingsForm } from "../tournament/settings-form.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { accountNeeded } from "./sign-in.js";

/** @param {{query: URLSearchParams, signal: AbortSignal}} visit */
export async function newTournamentScreen({ query, signal }) {
  const club = query.has("club") ? await client.club(query.get("club"), { signal }) : null;
  const create = async (wish) =>
    go(`/tournaments/${(await client.createTournament({ ...wish, club: club?.id })).id}`);
  const body = isSignedIn()
    ? settingsForm(null, create, signal, club)
    : accountNeeded("An organiser needs a name");
  const whose = club && h("p", null, "Only the members of ", h("bdi", null, club.name), " can see it and enter it.");
  return h("div", { class: "page" }, h("h1", null, "Organise a tournament"), whose, body);
}

/** @param {{parts: string[], signal: AbortSignal}} visit */
export async function tournamentSettingsScreen({ parts: [id], signal }) {
  const tournament = await client.tournament(id, { signal });
  const path = `/tournaments/${id}`;
  if (!tournament.you_may.includes("rename")) {
    const back = linkButton("See the tournament", `#${path}`, "primary");
    return deadEnd("Only its organisers can change a tournament, and only until it ends.", back);
  }

  /** @param {object} changes */
  async function save(changes) {
    await client.editTournament(id, changes);
    await go(`${path}/desk`);
  }

  const whole = tournament.status === "open" && tournament.you_may.includes("edit");
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", null, "Change the settings"),
      linkButton("Back to the desk", `#${path}/desk`),
    ),
    whole ? settingsForm(tournament, save, signal) : runningForm(tournament, save),
  );
}
