// Prints where to send the user, and reads the address that they come back to. They refuse the first time.
// Then it prints the address for a sign-in by code.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Client, SignInRefused } from "../src/index.js";
import { SERVER } from "./support.js";

const [clientId, redirectUri] = process.argv.slice(2);
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function askTheUser() {
  const pending = await new Client(SERVER).beginOAuth({ clientId, redirectUri });
  console.log(pending.url);
  return [JSON.parse(JSON.stringify(pending)), (await input.next()).value];
}

const client = new Client(SERVER);
/** @type {(code: string) => (error: unknown) => boolean} */
const is = (code) => (error) => error instanceof SignInRefused && error.code === code;

const [refused, denial] = await askTheUser();
await assert.rejects(client.finishOAuth(refused, denial), is("access_denied"));

const [pending, cameBackTo] = await askTheUser();
await assert.rejects(client.finishOAuth(refused, cameBackTo), is("invalid_state"));
await assert.rejects(client.finishOAuth(null, cameBackTo), is("invalid_state"));
await assert.rejects(
  client.finishOAuth({ ...pending, issuer: "elsewhere" }, cameBackTo),
  is("invalid_state"),
);
const { username } = await client.finishOAuth(pending, cameBackTo);
console.log(username, (await client.createGame({ opponent: "player" })).status);

const terminal = new Client(SERVER);
const account = await terminal.signInByCode(clientId, (code) => console.log(code.verification_uri_complete));
console.log(account.username);
