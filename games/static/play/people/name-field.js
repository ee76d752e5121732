// A field for a username, which suggests names as it is typed.

import { findPlayers } from "../api/people.js";
import { pause } from "../api/time.js";
import { field } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

const SUGGESTIONS = 8;
const TYPING_MILLISECONDS = 150;

/** `filter` narrows the suggestions, as in `GET /players`. Any name can still be typed. */
export function nameField(label, attributes, filter) {
  const names = h("datalist", { id: `names-${attributes.name}` });
  let asking;

  async function suggest(q, signal) {
    if (!/^[\w-]{1,24}$/.test(q)) return fill(names);
    await pause(TYPING_MILLISECONDS, signal);
    const { results } = await findPlayers({ q, limit: SUGGESTIONS, ...filter }, { signal, retryFor: 0 });
    const offered = results.filter(({ blocked }) => !(blocked && filter?.challengeable));
    fill(
      names,
      offered.map(({ username, name }) => h("option", { value: username }, name)),
    );
  }

  function oninput({ target }) {
    asking?.abort();
    asking = new AbortController();
    // The field works without suggestions, so a failure is not worth an interruption.
    suggest(target.value.trim(), asking.signal).catch(() => {});
  }

  const element = field(label, { autocomplete: "off", list: names.id, oninput, ...attributes });
  element.append(names);
  return element;
}
