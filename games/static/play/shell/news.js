// What the account's log tells that no list shows: a passing note of each such event.

import { client } from "../api/client.js";
import { news } from "../api/inbox.js";
import { report, toast } from "../ui/messages.js";
import { timeLeft } from "../ui/words.js";
import { shown } from "./router.js";

// Above a board, a note has room for about two lines.
const LONGEST_NAME = 30;

const WHY_OUT = { removed: ": you were removed" };

const CHANGES = {
  edited: (name) => `The settings of ${name} have changed.`,
  entered: (name) => `You have been entered in ${name}.`,
  paused: (name) => `${name} is paused.`,
  resumed: (name) => `${name} goes on.`,
  sat_out: (name) => `You are sitting out of ${name}. Its page brings you back.`,
  brought_back: (name) => `You are back in ${name}.`,
  reinstated: (name) => `You are back in ${name}.`,
  replayed: (name) => `Your match in ${name} is to be played again.`,
  organiser_added: (name) => `You are now a co-organiser of ${name}.`,
  organiser_removed: (name) => `You no longer organise ${name}.`,
};

const OF_A_TOURNAMENT = {
  tournament_started: (name) => `${name} has started.`,
  tournament_ended: (name, { status }) =>
    `${name} ${status === "cancelled" ? "was cancelled" : "has finished"}.`,
  tournament_changed: (name, { change }) =>
    CHANGES[change]?.(name) ?? `Your result in ${name} was corrected.`,
  tournament_withdrawn: (name, { reason }) => `You are out of ${name}${WHY_OUT[reason] ?? ""}.`,
};

const OF_A_SLOW_GAME = {
  your_turn: () => "A slow game is waiting for you. The front page lists it.",
  deadline_near: ({ deadline }) => `You have ${timeLeft(deadline)} left in a slow game.`,
};

const OF_SETTINGS = {
  report_closed: "The staff have closed a report of yours. Settings shows how.",
  webhook_turned_off: "A webhook of yours has been turned off. Settings shows why.",
};

export function startNews() {
  news.watch((event) => event && tell(event).catch(report));
}

async function tell(event) {
  if (event.type in OF_SETTINGS) return toast(OF_SETTINGS[event.type]);
  // It can wait until the player has left the board that they are at.
  if (event.type in OF_A_SLOW_GAME && !shown.value.path?.startsWith("/games/"))
    return toast(OF_A_SLOW_GAME[event.type](event));
  if (!(event.type in OF_A_TOURNAMENT)) return;
  // A club's is no longer there for someone who has left that club.
  const tournament = await client.tournament(event.tournament).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  if (!tournament) return;
  const letters = [...tournament.name];
  const name = letters.slice(0, LONGEST_NAME).join("") + (letters.length > LONGEST_NAME ? "…" : "");
  toast(OF_A_TOURNAMENT[event.type](`“${name}”`, event));
}
