import { isManaged, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { entrantName, factsOf, stageTag } from "../tournament/words.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameList, readList } from "../ui/lists.js";
import { day, moment } from "../ui/words.js";

const AT_A_TIME = 10;

export async function tournamentsScreen({ signal }) {
  const mine = client.myTournaments({ limit: AT_A_TIME }, { signal });
  const listed = (status) => client.tournaments({ limit: AT_A_TIME, status }, { signal });

  async function section(title, listing, whenEmpty) {
    const page = await readList(listing);
    return h("section", null, h("h2", null, title), gameList(page, whenEmpty, signal, tournamentRow));
  }

  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", null, "Tournaments"),
      !isManaged() && linkButton("Organise one", "#/tournaments/new", "primary"),
    ),
    await Promise.all([
      isSignedIn() && section("Yours", mine, "You have not entered or organised one yet."),
      section(
        "Open to enter",
        listed("open"),
        "None is taking entries. Anyone with an account can organise one.",
      ),
      section("Being played now", listed("running"), "None is being played."),
      section("Finished", listed("finished"), "None has finished yet."),
    ]),
  );
}

export function tournamentRow(tournament) {
  const { id, name, status, organiser, winner, starts_at: startsAt, ended_at: endedAt } = tournament;
  const story = [
    tournament.has_winner ? `Won by ${entrantName(winner, tournament.winner_name)}` : `Organised by ${entrantName(organiser)}`,
    status === "open" && startsAt && `Starts ${moment(startsAt)}`,
    status === "running" && tournament.sitting_out && "You are sitting out",
    status === "running" && tournament.takes_entries && !tournament.entered && "You can still enter",
    endedAt && day(endedAt),
  ];
  return h(
    "li",
    null,
    h(
      "div",
      null,
      h(
        "p",
        null,
        h("strong", null, h("a", { href: `#/tournaments/${id}` }, name)),
        " ",
        stageTag(tournament),
      ),
      h("small", null, factsOf(tournament)),
      h("small", null, story.filter(Boolean).join(" · ")),
    ),
  );
}
