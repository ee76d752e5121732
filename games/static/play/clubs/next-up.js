// For the top of a member's front page: their club's next game, and its next tournament.

import { account, isManaged, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { news } from "../api/inbox.js";
import { whileVisible } from "../api/time.js";
import { playerAt } from "../rules/game.js";
import { tournamentRow } from "../screens/tournaments.js";
import { myGames } from "../shell/seat.js";
import { nextGame } from "../tournament/next-game.js";
import { linkButton } from "../ui/controls.js";
import { fill, h, redrawer, set } from "../ui/dom.js";
import { gameRow } from "../ui/lists.js";
import { report } from "../ui/messages.js";

const REFRESH_MILLISECONDS = 30_000;
const MOST_TOURNAMENTS = 3;

/**
 * A managed member always has it, with all their games. For anyone else it is hidden while it is empty.
 * @param {AbortSignal} signal
 */
export async function nextUp(signal) {
  let { clubs, tournaments } = isSignedIn() ? await read({ signal }) : { clubs: [], tournaments: [] };
  if (!clubs.length) return null;
  const [offer, list] = [h("div"), h("div")];
  const heading = isManaged()
    ? h("h1", null, "Ahoy, ", h("bdi", null, account.value.name))
    : h("h2", null, "Next in your club");
  const parts = [heading, offer, list, isManaged() && waysToPlay(clubs[0])];
  const element = h("section", { class: "card next-up", "aria-label": "Next in your club" }, parts);
  const redraw = redrawer(list);
  const isTheClubs = (game) =>
    tournaments.some(({ id }) => id === game.tournament) ||
    Boolean(game.players.length === 2 && playerAt(game, 1 - game.you).name);
  let offered, offering;

  /** A child who waits here is led to each game of the tournament, as on its own page. */
  function leadTo(id) {
    if (id === offered) return;
    offering?.abort();
    [offered, offering] = [id, new AbortController()];
    fill(offer, id && nextGame(id, AbortSignal.any([signal, offering.signal])));
  }

  function draw() {
    // The club may have several running.
    if (isManaged()) leadTo(myGames.value.find((game) => game.tournament)?.tournament ?? tournaments[0]?.id);
    const rest = myGames.value.filter(({ tournament }) => tournament !== offered);
    const others = isManaged() ? rest.filter((game) => !isTheClubs(game)) : [];
    const games = [...rest.filter(isTheClubs), ...others];
    const rows = () => [...games.map((game) => gameRow(game)), ...tournaments.map(tournamentRow)];
    const isEmpty = !games.length && !tournaments.length;
    set(element, { hidden: isEmpty && !isManaged() });
    redraw([games.map(({ id, status, turn }) => [id, status, turn?.seat]), tournaments], () =>
      isEmpty ? h("p", null, "No game is waiting for you.") : h("ul", { class: "games" }, rows()),
    );
  }

  async function refresh() {
    ({ clubs, tournaments } = await read({ signal, retryFor: Infinity }));
    draw();
  }

  myGames.watch(draw, signal);
  news.watch((event) => event?.tournament && refresh().catch(report), signal);
  whileVisible(REFRESH_MILLISECONDS, signal, refresh).catch(report);
  return element;
}

/** @param {{signal: AbortSignal, retryFor?: number}} options */
async function read(options) {
  const clubs = await client.myClubs({}, options).all();
  const ids = clubs.flatMap(({ next_tournament: id }) => id ?? []).slice(0, MOST_TOURNAMENTS);
  return { clubs, tournaments: await Promise.all(ids.map((id) => client.tournament(id, options))) };
}

function waysToPlay({ id, name }) {
  return h(
    "div",
    { class: "actions" },
    linkButton("Challenge a clubmate", "#/new?invite="),
    linkButton("Play the computer", "#/new"),
    linkButton(h("bdi", null, name), `#/clubs/${id}`),
    linkButton("How to play", "#/how-to-play"),
    account.value.released && linkButton("Make this account your own", "#/settings"),
  );
}
