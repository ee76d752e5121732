import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./messages.js";

/** A screen's address, ready to copy. */
export function shareLink(path, name) {
  const value = new URL(`#${path}`, location).href;
  const input = h("input", { readonly: true, value, "aria-label": name, onfocus: () => input.select() });

  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
    } catch {
      // Plain HTTP has no `navigator.clipboard`, and elsewhere it may be refused.
      input.focus();
      input.select();
      if (!document.execCommand("copy")) return toast("The link is selected. Copy it from there.");
    }
    toast("The link is copied.");
  }

  return h("div", { class: "share" }, input, button("Copy link", copy));
}
