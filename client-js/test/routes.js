// Prints the requests that each of the client's methods begins with, and the names of its errors.

import * as library from "../src/index.js";

/** @type {Record<string, string[]>} */
const requests = {};
const client = new library.Client("http://127.0.0.1", "token", { WebSocket: null });
const OF_A_MEMBER = "updateMember removeMember restoreMember replaceSignInCode releaseMember cancelRelease";
const ARGUMENTS = {
  request: ["GET", "/me"],
  ...Object.fromEntries(OF_A_MEMBER.split(" ").map((name) => [name, ["ID", "ID"]])),
  fire: [{ id: "ID" }],
  fireSalvo: [{ id: "ID" }],
  signInOrUp: [{ username: "ID" }],
  enterMembers: ["ID", ["ID"]],
  removeEntrant: ["ID", "ID"],
  reinstateEntrant: ["ID", "ID"],
  sitEntrantOut: ["ID", "ID"],
  bringEntrantBack: ["ID", "ID"],
  addOrganiser: ["ID", "ID"],
  removeOrganiser: ["ID", "ID"],
  replayMatch: ["ID", "ID"],
  undoReplay: ["ID", "ID"],
  setMatchResult: ["ID", "ID"],
  undoMatchResult: ["ID", "ID"],
};

for (let part = library.Client.prototype; part !== Object.prototype; part = Object.getPrototypeOf(part)) {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(part))) {
    if (name === "constructor") continue;
    requests[name] = [];
    if (!value || name === "close") continue;
    globalThis.fetch = async (url, { method = "GET" }) => {
      requests[name].push(`${method} ${new URL(url).pathname}`);
      return Response.json({ code: "invalid", error: "invalid" }, { status: 422 });
    };
    const result = client[name](...(ARGUMENTS[name] ?? ["ID"]));
    await Promise.allSettled([result?.[Symbol.asyncIterator]?.().next() ?? result]);
  }
}

const errors = Object.entries(library).flatMap(([name, { code }]) => (code ? [[name, code]] : []));
console.log(JSON.stringify({ requests, errors: Object.fromEntries(errors) }));
