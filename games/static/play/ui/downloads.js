// Saving a file from the API. A plain link could not carry the token.

import { ONCE, client } from "../api/client.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

const DOWNLOAD_MILLISECONDS = 60_000;

/**
 * @param {string} label
 * @param {string} path The route.
 * @param {string} filename
 * @returns {HTMLButtonElement}
 */
export const downloadButton = (label, path, filename) =>
  button(label, async () => {
    const href = URL.createObjectURL(await client.download(path, ONCE));
    h("a", { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  });
