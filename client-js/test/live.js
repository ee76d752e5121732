import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { applyEvent } from "../src/game-state.js";
import { AlreadyFired, Client, NotAuthenticated, NotYourTurn, StaleShot } from "../src/index.js";
import { SERVER, TRANSPORTS, account, collect, firing, playOut } from "./support.js";

/** @import { LiveGame } from "../src/index.js" */

/**
 * The live game is what the service would show. Its `sunk` ships are in the order in which they sank.
 * @type {(client: Client, live: LiveGame) => Promise<void>}
 */
async function assertRight(client, live) {
  const shown = await client.game(live.game.id);
  await live.until((game) => game.last_event >= shown.last_event);
  const { shots, salts } = live.game;
  const comparable = (game) => ({
    ...game,
    server_time: null,
    players: game.players.map((player) => ({ ...player, sunk: new Set(player.sunk) })),
  });
  assert.deepEqual(comparable(live.game), comparable({ ...shown, shots, salts }));
}

for (const [transport, options] of Object.entries(TRANSPORTS)) {
  describe(`over ${transport}`, () => {
    for (const rules of [{}, { shots: 3, together: true }]) {
      test(`a game with the rules ${JSON.stringify(rules)} is right from its table to its end`, async () => {
        const [host, guest] = [await account(options), await account(options)];
        const { id } = await host.createGame({ ruleset: "small", rules, opponent: "player" });
        const [mine, watched] = [await host.live(id), await new Client(SERVER, null, options).live(id)];
        const heard = collect(mine.events({ after: 0 }));
        await guest.join(id);
        const theirs = await guest.live(id);
        await assertRight(host, mine);

        const { fleet } = await host.sampleLayout({ ruleset: "small" });
        await mine.place(fleet, { ready: true });
        assert.deepEqual(mine.game.players[0].fleet, fleet);
        await theirs.shuffle();
        await theirs.ready();
        await assertRight(guest, theirs);

        const updates = [];
        watched.watch(({ game, event }) => event?.type === "shot_fired" && updates.push(game.shots.length));
        const answered = await Promise.all([playOut(mine), playOut(theirs)]);
        await assertRight(host, mine);
        await assertRight(new Client(SERVER), watched);
        assert.deepEqual(await heard, (await host.record(id)).events);
        assert.deepEqual(
          answered.flat().toSorted((a, b) => a.number - b.number),
          mine.game.shots,
        );
        assert.ok(updates.slice(0, 10).every((shots, index) => shots === (index + 1) * (rules.shots ?? 1)));
        assert.equal(mine.secondsLeft, null);
      });
    }

    test("a revoked token stops the game, which says why", async () => {
      const refusals = [];
      const guest = await account({ ...options, onTokenRefused: ({ code }) => refusals.push(code) });
      const live = await guest.live(await firing(await account(), guest));
      const news = collect(guest.myEvents());
      await new Client(SERVER, guest.token).signOut();
      await Promise.all([live.waitForTurn(), news].map((call) => assert.rejects(call, NotAuthenticated)));
      assert.ok(live.state.failure instanceof NotAuthenticated);
      await assert.rejects(live.fire("A1"), NotAuthenticated);
      assert.deepEqual(new Set(refusals), new Set(["not_authenticated"]));
    });

    test("following is presence, and closing ends it", async () => {
      const [host, guest] = [await account(options), await account(options)];
      const id = await firing(host, guest);
      const [mine, theirs] = [await host.live(id), await guest.live(id)];
      await mine.fire("A1");
      await theirs.waitForTurn();
      theirs.close();
      assert.equal(await theirs.waitForTurn(), null);
      await mine.until((game) => game.players[1].away_until);
      await assertRight(host, mine);
      await mine.leave();
      const log = await collect(guest.events(id));
      assert.equal(log.at(-1).type, "game_ended");
      assert.deepEqual(await collect(guest.events(id, { after: log.length })), []);
    });
  });
}

test("where no socket gets through, streams take over", async () => {
  class Blocked extends WebSocket {
    constructor() {
      super(`${SERVER.replace("http", "ws")}/nowhere`);
    }
  }
  const [host, guest] = [await account(), await account({ WebSocket: Blocked })];
  const id = await firing(host, guest);
  const live = await guest.live(id);
  await host.fireAt(id, "A1", 1);
  assert.equal((await live.waitForTurn()).number, 2);
  assert.equal(live.state.brokenAt, null);
  guest.close();
  assert.equal(await live.until(() => false), false);
});

test("a refused shot leaves the game up to date", async () => {
  const [host, guest] = [await account(), await account()];
  const id = await firing(host, guest);
  const gate = new EventTarget();
  const held = new Promise((resolve) => gate.addEventListener("open", resolve));
  const live = await host.live(id, { pace: () => held });
  await host.fireAt(id, "A1", 1);
  const stale = live.fire("B1");
  gate.dispatchEvent(new Event("open"));
  await assert.rejects(stale, StaleShot);
  assert.deepEqual([live.myTurn, live.state.aim], [false, null]);
  await assert.rejects(live.fire("B1"), NotYourTurn);
  await guest.fireAt(id, "A1", 2);
  await live.waitForTurn();
  await assert.rejects(live.fire("A1"), AlreadyFired);
  live.close();
});

test("the time left is by the server's clock", async (t) => {
  const [host, guest] = [await account(), await account()];
  const id = await firing(host, guest, { timer: "daily" });
  const realNow = Date.now;
  t.mock.method(Date, "now", () => realNow() + 10 * 3600_000);
  const live = await host.live(id);
  assert.equal(Math.round(live.secondsLeft / 3600), 24);
  live.close();
});

test("a plan is kept up, though using it makes no event", async () => {
  const [host, guest] = [await account(), await account()];
  const id = await firing(host, guest, { timer: "daily" });
  const live = await guest.live(id);
  await live.setPlan(["A1", "C3", "E5"]);
  assert.deepEqual(live.game.plan, ["A1", "C3", "E5"]);
  await host.fireAt(id, "A1", 1);
  await assertRight(guest, live);
  assert.equal(live.game.shots[1].square, "A1");
  live.close();
});

test("an event of a later release changes only what it carries", async () => {
  const [host, guest] = [await account(), await account()];
  const live = await host.live(await firing(host, guest));
  live.close();
  const event = { id: live.game.last_event + 1, type: "kraken_rose", deadline: null, tentacles: 8 };
  assert.deepEqual(applyEvent(live.game, event), { ...live.game, deadline: null, last_event: event.id });
});
