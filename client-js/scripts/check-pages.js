// Type-checks the service's own pages against the client. They are older than this check, and no setting of tsc
// accepts all their idioms, so `known-in-pages.json` lists what it says of those. Anything else fails, and so
// does an entry that is no longer needed.

import { readFileSync } from "node:fs";
import { relative } from "node:path";
import ts from "typescript";

const PAGES = "../games/static/play";
const VENDORED = { "uqr.js": "uqr/dist/index.mjs", "csv-parse.js": "csv-parse/dist/esm/sync.js" };

const { config } = ts.readConfigFile("tsconfig.pages.json", ts.sys.readFile);
const { fileNames, options, errors } = ts.parseJsonConfigFileContent(
  config,
  ts.sys,
  ts.sys.getCurrentDirectory(),
);
/** @type {Record<string, string[]>} */
const known = JSON.parse(readFileSync("known-in-pages.json", "utf8"));

/**
 * An entry is a code and the first line of the text that it is about, so it survives edits elsewhere in its file.
 * @param {ts.Diagnostic} diagnostic
 */
function strikeOff({ file, code, start = 0, length = 0 }) {
  if (!file) return false;
  const entries = known[relative(PAGES, file.fileName).replaceAll("\\", "/")] ?? [];
  const index = entries.indexOf(`TS${code} ${file.text.slice(start, start + length).split("\n")[0]}`);
  return index >= 0 && entries.splice(index, 1).length > 0;
}

const found = [...errors, ...ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options))];
const faults = found
  .filter((diagnostic) => !diagnostic.file?.fileName.includes("/vendor/") && !strikeOff(diagnostic))
  .map((diagnostic) => ts.formatDiagnostic(diagnostic, ts.createCompilerHost(options)));
for (const [file, entries] of Object.entries(known)) {
  faults.push(...entries.map((entry) => `Remove "${entry}" from ${file} in known-in-pages.json.\n`));
}
for (const [copy, original] of Object.entries(VENDORED)) {
  if (!readFileSync(`${PAGES}/vendor/${copy}`).equals(readFileSync(`node_modules/${original}`))) {
    faults.push(`Copy node_modules/${original} to vendor/${copy} again.\n`);
  }
}
if (faults.length) throw new Error(`The pages do not type-check.\n${faults.join("")}`);
