import { fill, h, set } from "./dom.js";
import { report, sentenceFor } from "./messages.js";

/** Runs `action` unless it is running already. `aria-busy`, unlike `disabled`, lets the control keep focus. */
async function whileBusy(control, action, onError) {
  if (control.hasAttribute("aria-busy")) return;
  set(control, { "aria-busy": "true" });
  try {
    await action();
  } catch (error) {
    onError(error);
  } finally {
    set(control, { "aria-busy": null });
  }
}

export function button(label, action, attributes) {
  const onclick = () => whileBusy(element, action, report);
  const element = h("button", { type: "button", onclick, ...attributes }, label);
  return element;
}

export const linkButton = (label, href, kind = "") => h("a", { class: `button ${kind}`, href }, label);

/** `onSubmit` gets the values by name, and the `FormData`. A refusal is shown above the button, and marks its fields. */
export function form(attributes, fields, label, onSubmit) {
  const fault = h("p", { class: "fault", role: "alert" });
  const submit = h("button", { class: "primary" }, label);
  const element = h("form", attributes, fields, fault, submit);

  function refuse(error) {
    fault.textContent = sentenceFor(error);
    const inputs = (error.errors ?? []).map(({ field }) => element.elements[field]).filter(Boolean);
    for (const input of inputs) input.ariaInvalid = "true";
    inputs[0]?.focus?.();
  }

  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fault.textContent = "";
    for (const input of element.elements) input.ariaInvalid = null;
    const values = new FormData(element);
    whileBusy(submit, () => onSubmit(Object.fromEntries(values), values), refuse);
  });
  return element;
}

/** With `rows`, it takes several lines. */
export function field(label, attributes, hint) {
  const id = `field-${attributes.name}`;
  const plain = { autocapitalize: "none", spellcheck: "false", required: true };
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    h(attributes.rows ? "textarea" : "input", {
      id,
      ...plain,
      "aria-describedby": hint && `${id}-hint`,
      ...attributes,
    }),
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}

/** Shows or hides a `field`, which keeps what was typed. While hidden it is neither checked nor sent. */
export function offerField(element, wanted) {
  set(element, { hidden: !wanted });
  set(element.querySelector("input"), { disabled: !wanted });
}

/** A drop-down list. `offer` takes `[value, label]` pairs, and keeps what is chosen. */
export function menu(label, name, chosenAtFirst = "") {
  const select = h("select", { id: `field-${name}`, name });
  let offered;
  return {
    element: h("div", { class: "field" }, h("label", { for: select.id }, label), select),
    offer(options) {
      if (JSON.stringify(options) === offered) return;
      const chosen = offered ? select.value : chosenAtFirst;
      offered = JSON.stringify(options);
      fill(
        select,
        options.map(([value, text]) => h("option", { value, selected: String(value) === chosen }, text)),
      );
    },
  };
}

/** Radio buttons, or check boxes if `chosen` is a list. `options` are `[value, label]` pairs. */
export function choice(legend, name, options, chosen, attributes) {
  const type = Array.isArray(chosen) ? "checkbox" : "radio";
  return h(
    "fieldset",
    { class: "choice", ...attributes },
    h("legend", null, legend),
    h(
      "div",
      null,
      options.map(([value, label]) =>
        h("label", null, h("input", { type, name, value, checked: [chosen].flat().includes(value) }), label),
      ),
    ),
  );
}

function openDialog(title, attributes, ...content) {
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", ...attributes },
    h("h2", { id: "question" }, title),
    content,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** For when what they ask about has gone. It counts as the safe answer. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** Resolves to whether the player agreed. The safe answer has the focus. */
export function ask({ question, detail, yes, no }) {
  const dialog = openDialog(
    question,
    { "aria-describedby": "question-detail" },
    h("p", { id: "question-detail" }, detail),
    h(
      "div",
      { class: "actions" },
      button(no, () => dialog.close(), { autofocus: true }),
      button(yes, () => dialog.close("yes"), { class: "primary" }),
    ),
  );
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}

/** A `form` over the page. It closes once `onSubmit` has succeeded. */
export function formDialog(title, fields, label, onSubmit) {
  const element = form(null, fields, label, async (values, data) => {
    await onSubmit(values, data);
    dialog.close();
  });
  element.append(button("Cancel", () => dialog.close()));
  const dialog = openDialog(title, null, element);
}

/**
 * A choice of things to do, over the page. It closes before the chosen one starts.
 * @param {string} title
 * @param {Array<any[]>} options Each is a label and its action.
 */
export function optionsDialog(title, options) {
  const option = ([label, action]) =>
    button(label, () => {
      dialog.close();
      dialog.remove();
      return action();
    });
  const buttons = [...options.map(option), button("Cancel", () => dialog.close(), { class: "quiet" })];
  const dialog = openDialog(title, null, h("div", { class: "stacked" }, buttons));
}
