import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./messages.js";

/** A screen's address, ready to copy. */
export const shareLink = (path, name) => copyable(new URL(`#${path}`, location).href, name, "link");

export function copyable(value, name, noun) {
  const input = h("input", { readonly: true, value, "aria-label": name, onfocus: () => input.select() });

  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
    } catch {
      // Plain HTTP has no `navigator.clipboard`, and elsewhere it may be refused.
      input.focus();
      input.select();
      if (!document.execCommand("copy")) return toast(`The ${noun} is selected. Copy it from there.`);
    }
    toast(`The ${noun} is copied.`);
  }

  return h("div", { class: "share" }, input, button(`Copy ${noun}`, copy));
}
