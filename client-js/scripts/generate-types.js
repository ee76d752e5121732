// Makes the API's types from its schema. Every check and every pack runs this, and git keeps none of the output.

import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

const SCHEMA = new URL("../../docs/openapi.json", import.meta.url);
const TYPES = new URL("../types/", import.meta.url);
// TypeScript has a `Record` of its own, which an import of ours would hide.
const RENAMED = { Record: "GameRecord" };

const schema = JSON.parse(await readFile(SCHEMA, "utf8"));

const models = Object.keys(schema.components.schemas).map(
  (name) => `export type ${RENAMED[name] ?? name} = components["schemas"]["${name}"];`,
);
const routes = Object.entries(schema.paths).flatMap(([path, operations]) =>
  Object.entries(operations).map(([method, { operationId }]) => {
    const route = `${method.toUpperCase()} ${path.replace(/^\/api\/v1/, "") || "/"}`;
    return `  "${route}": operations["${operationId}"];`;
  }),
);

/** A set that may grow is any string, but an editor can still offer the values so far. */
function transform({ type, "x-extensible-enum": known }) {
  if (!known) return undefined;
  const values = [...known.map((value) => JSON.stringify(value)), "(string & {})"];
  return ts.factory.createTypeReferenceNode(
    `(${[...values, ...(type.includes("null") ? ["null"] : [])].join(" | ")})`,
  );
}

// A field that has a default may still be left out of a request.
const generated = await openapiTS(schema, { transform, defaultNonNullable: false, silent: true });

const files = {
  "schema.d.ts": [astToString(generated)],
  "models.d.ts": [
    'import type { components, operations } from "./schema.js";',
    ...models,
    "export interface Routes {",
    ...routes,
    "}",
  ],
  "package.d.ts": ['export * from "./index.js";', 'export * from "./models.js";'],
};

await rm(TYPES, { recursive: true, force: true });
await mkdir(TYPES);
for (const [name, lines] of Object.entries(files))
  await writeFile(new URL(name, TYPES), `${lines.join("\n")}\n`);
