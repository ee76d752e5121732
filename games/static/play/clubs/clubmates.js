// Choosing an opponent by the name that their club knows them by.

import { account, isMe, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { menu } from "../ui/controls.js";

const GENERATED_USERNAME = /^[a-z]+-[a-z]+-\d{6}$/;

/**
 * A field named `invite`, if the viewer or the player whom they have chosen is a managed member.
 * @param {?string} chosen A username.
 * @param {AbortSignal} signal
 * @returns {Promise<?HTMLElement>}
 */
export async function clubmateField(chosen, signal) {
  let club = account.value?.managed_by;
  if (!club && isSignedIn() && GENERATED_USERNAME.test(chosen)) {
    club = (await client.player(chosen, { signal }).catch(() => null))?.managed_by;
  }
  if (!club) return null;
  const others = (await client.members(club, {}, { signal }).all()).filter(({ username }) => !isMe(username));
  const field = menu("Who", "invite", chosen);
  field.offer(others.map(({ username, name }) => [username, name ?? username]));
  return field.element;
}
