import assert from "node:assert/strict";
import { test } from "node:test";
import { ApiError, BadReply, Client, Invalid, RateLimited, Unavailable, Unreachable } from "../src/index.js";
import { PASSWORD, SERVER, account, collect, firing } from "./support.js";

const realFetch = fetch;

/** @type {(...request: Parameters<typeof fetch>) => Promise<never>} */
async function loseReply(...request) {
  await (await realFetch(...request)).text();
  throw new TypeError("fetch failed");
}

/** @type {(status: number, body: string, headers?: Record<string, string>) => typeof fetch} */
const answer = (status, body, headers) => async () => new Response(body, { status, headers });

/**
 * The next requests get these acts, one each. Gives the record of all requests.
 * @type {(t: import("node:test").TestContext, ...acts: (typeof fetch)[]) => {callCount: () => number}}
 */
const intercept = (t, ...acts) =>
  t.mock.method(globalThis, "fetch", (...request) => (acts.shift() ?? realFetch)(...request)).mock;

test("a new game whose reply is lost is asked for again, and made once", async (t) => {
  const counts = [];
  const client = await account({ onRetrying: (count) => counts.push(count) });
  intercept(t, loseReply);
  const { id } = await client.createGame({ opponent: "player" });
  assert.deepEqual(
    (await client.myGames().all()).map((game) => game.id),
    [id],
  );
  assert.deepEqual(counts, [1, 0]);
});

test("what is not safe to repeat is sent again only if it surely changed nothing", async (t) => {
  const client = new Client(SERVER);
  const sent = intercept(t, loseReply, answer(502, "<h1>Bad gateway</h1>"), answer(429, "Slow down"));
  await assert.rejects(client.becomeGuest(), Unreachable);
  await assert.rejects(client.becomeGuest(), Unavailable);
  assert.equal((await client.becomeGuest()).kind, "guest");
  assert.equal(sent.callCount(), 4);
});

test("a wait that is longer than the caller's patience is an error at once", async (t) => {
  intercept(t, answer(429, "", { "Retry-After": "3600" }));
  await assert.rejects(
    new Client(SERVER).site(),
    (error) => error instanceof RateLimited && error.retryAfter === 3600,
  );
});

test("a signal, or closing the client, gives up a request that is being tried again", async (t) => {
  intercept(t, answer(503, ""), answer(503, ""));
  const stop = new AbortController();
  const aborted = new Client(SERVER, null, { onRetrying: () => stop.abort() });
  await assert.rejects(aborted.site({ signal: stop.signal }), { name: "AbortError" });
  const closed = new Client(SERVER, null, { onRetrying: () => closed.close() });
  await assert.rejects(closed.site(), { name: "AbortError" });
});

test("a refusal has its class and its fields, and a new code is still a refusal", async (t) => {
  const client = await account();
  const refused = await client.createGame({ rulset: "classic" }).catch((error) => error);
  assert.ok(refused instanceof Invalid);
  assert.deepEqual([refused.name, refused.status, refused.errors[0].field], ["Invalid", 422, "rulset"]);
  intercept(t, answer(409, '{"code": "mutiny", "detail": "No."}'));
  await assert.rejects(client.me(), (error) => error.constructor === ApiError && error.code === "mutiny");
});

test("another site is a bad reply, unless the service has answered there before", async (t) => {
  const client = await account();
  intercept(
    t,
    answer(404, "<h1>Not found</h1>"),
    answer(200, "<h1>Welcome</h1>"),
    answer(200, "<h1>Sign in to the wifi</h1>"),
  );
  await assert.rejects(new Client(SERVER).site(), BadReply);
  await assert.rejects(new Client(SERVER).site(), BadReply);
  assert.equal((await client.me()).kind, "human");
});

test("an id cannot steer a request to another route", async () => {
  const client = await account();
  await assert.rejects(client.game("../me"), { code: "not_found" });
  for (const id of ["..", "", undefined]) await assert.rejects(client.game(id), TypeError);
  assert.throws(() => new Client("ftp://127.0.0.1"), TypeError);
  assert.equal(new Client("127.0.0.1:8000/api/v1/").url, "http://127.0.0.1:8000");
});

test("lists are read to their end, and downloads line by line", async () => {
  const [host, guest] = [await account(), await account()];
  const ids = [];
  while (ids.length < 3) ids.unshift((await host.leave(await firing(host, guest))).id);
  const games = host.myGames({ limit: 2, since: new Date(0), opponent: undefined });
  assert.equal((await games.page()).results.length, 2);
  assert.deepEqual(
    (await games.all()).map(({ id }) => id),
    ids,
  );
  const records = await collect(host.playerRecords((await host.me()).username));
  assert.deepEqual(
    records.map(({ game }) => game.id),
    ids,
  );
});

test("signing in or up keeps to one account", async () => {
  const [first, second] = [new Client(SERVER), new Client(SERVER, "revoked")];
  const wanted = { username: "grace", password: PASSWORD };
  const { id } = await first.signInOrUp(wanted);
  const { token } = first;
  assert.deepEqual([(await first.signInOrUp(wanted)).id, first.token], [id, token]);
  assert.equal((await second.signInOrUp(wanted)).id, id);
  await second.signOut();
  assert.deepEqual([second.token, (await first.tokens().all()).length], [null, 1]);
});

test("a search for a ranked game that is given up leaves the queue", async () => {
  const client = await account();
  assert.equal(await client.findRankedGame({}, { signal: AbortSignal.abort() }), null);
  assert.equal((await client.ticket()).status, "idle");
});
