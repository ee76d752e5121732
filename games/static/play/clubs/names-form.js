// Taking a class list, and showing the names as they were understood before any account is made.

import { site } from "../api/site.js";
import { choice, field, form, offerField } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { count } from "../ui/words.js";

const MOST_AT_ONCE = 200;
const LONGEST_NAME = 80;
const LARGEST_LIST = 200_000;
const TOO_LARGE = "This is too large to be a class list. Copy just the names, and paste them.";

/**
 * @param {(wanted: {names: string[], invite_code?: string}) => Promise<unknown>} make
 * @param {string[]} present The names that the club has already.
 */
export async function namesForm(make, present) {
  // The parser is large, and no other screen needs it.
  const { UnreadableList, linesOf, readClassList } = await import("./class-list.js");
  const pasted = field(
    "Names",
    {
      name: "list",
      rows: 7,
      required: false,
      autocomplete: "off",
      dir: "auto",
      oninput: () => read(text.value),
    },
    "One on each line. You can paste columns from a spreadsheet.",
  );
  const text = pasted.querySelector("textarea");
  const file = field(
    "Or a file",
    { name: "file", type: "file", required: false, onchange: open },
    "CSV or plain text.",
  );
  const invitation = field(
    "Invitation code",
    { name: "invite_code" },
    "This server needs one, with a use for each member.",
  );
  offerField(invitation, site.value.sign_ups === "invite");
  const summary = h("p", { role: "status" });
  const columnChoice = h("div");
  const preview = h("ol", {
    class: "understood",
    "aria-label": "The names as they were understood",
    onchange: tally,
  });
  const fields = [pasted, file, summary, columnChoice, preview, invitation];
  const element = form({ class: "card" }, fields, "Make accounts", submit);
  let list,
    lines = [];

  const ticked = () => lines.filter((_, index) => preview.children[index].querySelector("input").checked);

  function open({ target }) {
    const [chosen] = target.files;
    if (!chosen) return;
    if (chosen.size > LARGEST_LIST) return refuse(TOO_LARGE);
    const reader = new FileReader();
    reader.addEventListener("load", () => {
      // So that the same file can be chosen again, once it is mended.
      target.value = "";
      text.value = read(String(reader.result)) ? String(reader.result) : "";
    });
    reader.addEventListener("error", () => refuse("That file cannot be opened."));
    reader.readAsText(chosen);
  }

  function read(written) {
    if (written.length > LARGEST_LIST) return refuse(TOO_LARGE);
    try {
      list = readClassList(written);
    } catch (error) {
      if (!(error instanceof UnreadableList)) throw error;
      return refuse(error.message);
    }
    const options = list.labels.map((label, column) => [column, label || `Column ${column + 1}`]);
    const columns = choice("Columns that make the name", "column", options, list.columns, {
      onchange: recombine,
    });
    fill(columnChoice, options.length > 1 && columns);
    draw(list.columns);
    return true;
  }

  function recombine() {
    const chosen = new FormData(element).getAll("column").map(Number);
    draw([...new Set([...list.columns, ...chosen])].filter((column) => chosen.includes(column)));
  }

  function refuse(sentence) {
    lines = [];
    fill(columnChoice);
    fill(preview);
    tally();
    set(summary, { class: "fault" });
    summary.textContent = sentence;
    return false;
  }

  function draw(columns) {
    lines = linesOf(list, columns);
    const names = lines.filter(({ skipped }) => !skipped).map(({ name }) => name);
    const noteOn = ({ name, skipped }) => {
      if (skipped) return `left out: ${skipped}`;
      if (present.includes(name)) return "the club has someone of this name";
      return names.indexOf(name) !== names.lastIndexOf(name) && "more than one has this name";
    };
    const row = (line) => {
      const [box, note] = [h("input", { type: "checkbox", checked: !line.skipped }), noteOn(line)];
      return h("li", null, h("label", null, box, h("bdi", null, line.name), note && h("small", null, note)));
    };
    fill(preview, lines.map(row));
    tally();
  }

  function tally() {
    const { length } = ticked();
    const advice = list?.heading
      ? "Untick any that is wrong."
      : "No headings were found. Untick any line that is not a name.";
    set(summary, { class: null });
    summary.textContent = lines.length ? `${count(length, "name")}. ${advice}` : "";
    element.lastChild.textContent = length ? `Make ${count(length, "account")}` : "Make accounts";
  }

  async function submit({ invite_code: code }) {
    const names = ticked().map(({ name }) => name);
    const long = names.find((name) => [...name].length > LONGEST_NAME);
    const fault = element.querySelector("[role='alert']");
    if (!names.length) fault.textContent = "There are no names yet. Paste some, or pick a file.";
    else if (names.length > MOST_AT_ONCE) fault.textContent = `Add at most ${MOST_AT_ONCE} at a time.`;
    else if (long)
      fault.textContent = `“${long.slice(0, 30)}…” is too long for a name. Put each on its own line.`;
    else await make({ names, invite_code: code?.trim() });
  }

  return element;
}
