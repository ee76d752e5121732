import { setBlocked } from "../api/people.js";
import { ask, button } from "../ui/controls.js";
import { toast } from "../ui/messages.js";

export const WHAT_A_BLOCK_DOES =
  "Neither of you can challenge the other, join their table or meet them in the ranked queue. A game under way goes on, and a tournament may still pair you. They are not told.";

/** Asks first. True if they are now blocked. `name` is as for `setBlocked`. */
export async function block(name, who = name) {
  const question = { question: `Block ${who}?`, detail: WHAT_A_BLOCK_DOES, yes: "Block", no: "Not now" };
  if (!(await ask(question))) return false;
  await setBlocked(name, true);
  toast(`You have blocked ${who}. Settings can undo it.`);
  return true;
}

/** The other player of a game or a challenge, if that is someone who can be blocked or reported. */
export function otherPerson(game) {
  const player = game.players.find(({ seat }) => seat !== game.you);
  return player && !player.house && (player.username || player.kind === "guest") ? player : null;
}

/** It goes by the game, since a guest has no name. */
export function blockButton(game, attributes) {
  const other = otherPerson(game);
  return other && button("Block", () => block(game.id, other.name ?? other.username ?? "this guest"), attributes);
}
