import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { Client } from "../src/index.js";
import { SERVER, account, collect, firing, playOut } from "./support.js";

const GAMES = 4;
const RULES = { board: { columns: 5, rows: 5 }, ships: [{ length: 3 }, { length: 2 }] };

/** A proxy on loopback. After `cut`, the sockets that it had carry nothing, and neither end is told. */
async function startProxy() {
  const [ends, sockets] = [[], []];
  const server = createServer((near) => {
    const far = connect(Number(new URL(SERVER).port), "127.0.0.1");
    for (const end of [near, far]) ends.push(end.on("error", () => {}));
    near.on("data", (head) => head.includes("/socket") && sockets.push([near, far]));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut: () => sockets.flat().forEach((end) => end.unpipe()),
    close: () => {
      server.close();
      for (const end of ends) end.destroy();
    },
  };
}

test("a shot does not wait for a silent socket to be given up", async (t) => {
  const proxy = await startProxy();
  t.after(proxy.close);
  let closes = 0;
  class Counted extends WebSocket {
    close() {
      closes++;
      super.close();
    }
  }
  const [host, guest] = [await account(), await account()];
  const id = await firing(host, guest);
  const live = await new Client(proxy.url, guest.token, { WebSocket: Counted }).live(id);
  await host.fireAt(id, "A1", 1);
  await live.waitForTurn();
  proxy.cut();

  const realFetch = fetch;
  const [before, resent] = [closes, []];
  t.mock.method(globalThis, "fetch", (url, request) => {
    if (url.endsWith("/shots")) resent.push(closes - before);
    return realFetch(url, request);
  });
  assert.deepEqual(await live.fire("B2"), live.game.shots[1]);
  assert.deepEqual(resent, [0]);
  live.close();
});

test("games on one socket come through a cut and a lost reply", async (t) => {
  const proxy = await startProxy();
  t.after(proxy.close);
  const statuses = [];
  const news = new EventTarget();
  const moved = once(news, "moved");
  let [cuts, lost] = [0, 0];

  /** Loses the reply to the first shot that it carries. */
  class Lossy extends WebSocket {
    #follows = 0;
    #afterTheCut = cuts > 0;
    #shots = new Set();

    constructor(url) {
      super(url);
      this.addEventListener("message", (message) => {
        const { type, id, status } = JSON.parse(message.data);
        if (type !== "reply" || !this.#shots.has(id)) return;
        statuses.push(status);
        if (!lost++) message.stopImmediatePropagation();
      });
    }

    send(text) {
      const { type, id, path } = JSON.parse(text);
      if (type === "follow" && ++this.#follows === GAMES && this.#afterTheCut)
        news.dispatchEvent(new Event("moved"));
      if (path?.endsWith("/shots")) this.#shots.add(id);
      super.send(text);
    }
  }
  // However slow the machine is, the games cannot get by on streams.
  const realFetch = fetch;
  t.mock.method(globalThis, "fetch", async (url, request) => {
    if (request.headers.Accept) throw new TypeError("No streams.");
    const response = await realFetch(url, request);
    if (url.startsWith(proxy.url) && url.endsWith("/shots")) statuses.push(response.status);
    return response;
  });

  const [host, guest] = [await account(), await account()];
  const ids = [];
  while (ids.length < GAMES) ids.push(await firing(host, guest, { rules: RULES }));
  const troubled = new Client(proxy.url, guest.token, { WebSocket: Lossy, timeout: 2 });
  const mine = await Promise.all(ids.map((id) => troubled.live(id)));
  const theirs = await Promise.all(ids.map((id) => host.live(id)));
  const heard = mine.map((live) => collect(live.events({ after: 0 })));

  // Each game waits for the cut after its fourth shot, and after its sixth until one new socket follows them all.
  const midway = Promise.all(mine.map((live) => live.until((game) => game.shots.length >= 4)));
  const cut = midway.then(() => proxy.cut()).then(() => cuts++);
  const hold = ({ game }) => (game.shots.length >= 6 ? moved : game.shots.length >= 4 && cut);
  const [answered] = await Promise.all([
    Promise.all(mine.map((live) => playOut(live, () => hold(live)))),
    ...theirs.map((live) => playOut(live)),
  ]);

  for (const [index, id] of ids.entries()) {
    const { events } = await host.record(id);
    assert.deepEqual(await heard[index], events);
    const stored = (await host.shots(id).all()).filter(({ seat }) => seat === 1);
    assert.deepEqual(answered[index], stored);
  }
  assert.ok(statuses.includes(200), "The shot whose reply was lost was sent again.");
});

test(
  "a shot whose event is late does not wait for a slower request for it",
  { timeout: 60_000 },
  async (t) => {
    const [host, guest] = [await account({ WebSocket: null }), await account()];
    const id = await firing(host, guest);
    const realFetch = fetch;
    const news = new EventTarget();
    const asked = once(news, "asked");
    // The stream is held back until its events have been asked for, and that request is never answered.
    t.mock.method(globalThis, "fetch", async (url, request) => {
      if (request.headers.Accept) {
        const response = await realFetch(url, request);
        return new Response(response.body.pipeThrough(new TransformStream({ start: () => asked })), response);
      }
      if (!/events\?after=[1-9]/.test(url)) return realFetch(url, request);
      news.dispatchEvent(new Event("asked"));
      await once(request.signal, "abort");
      throw request.signal.reason;
    });
    const live = await host.live(id);
    assert.deepEqual(await live.fire("B2"), live.game.shots[0]);
    host.close();
  },
);
