// Telling the staff about a player.

import { sendReport } from "../api/people.js";
import { button, choice, field, formDialog } from "../ui/controls.js";
import { toast } from "../ui/messages.js";

export const REASONS = { cheating: "Cheating", abuse: "Abuse", name: "Their name", other: "Something else" };

/** `about` has a `username`, or the `game` in which they were the other player. */
export const reportButton = (who, about, attributes) =>
  button("Report", () => askWhy(who, about), attributes);

function askWhy(who, about) {
  const prose = {
    rows: 4,
    maxlength: 2000,
    required: false,
    autocapitalize: "sentences",
    spellcheck: "true",
  };
  const fields = [
    choice("Reason", "reason", Object.entries(REASONS), "cheating"),
    field("What happened", { name: "text", ...prose }, "Only the staff will read it."),
  ];
  formDialog(`Report ${who}`, fields, "Send the report", async (values) => {
    await sendReport({ ...about, ...values });
    toast("Your report is sent. Settings shows what becomes of it.");
  });
}
