// Tables that play game after game with the JavaScript client, until standard input ends. `players.py` is
// the same for the Python client, and `checks.py` reads the lines that both print.

import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../../client-js/src/index.js";

const { url, tables, think } = JSON.parse(process.argv[2]);
const now = () => Date.now() / 1000;
const note = (kind, fields) => console.log(JSON.stringify({ kind, at: now(), ...fields }));
const isFinal = (error) => void note("retried", { error: String(error) });
let finishing = false;
process.stdin.on("end", () => (finishing = true)).resume();

async function timed(call) {
  const since = now();
  const result = await call();
  note("waited", { since });
  return result;
}

async function listen(live) {
  for await (const event of live.events({ after: 0 })) {
    note("heard", { game: live.game.id, seat: live.game.you, event });
  }
}

async function play(client, game) {
  const live = await timed(() => client.live(game));
  const listening = listen(live);
  await timed(() => live.ready());
  while (await live.waitForTurn()) {
    await sleep(1000 * (think[0] + Math.random() * (think[1] - think[0])));
    const { players, you } = live.game;
    const unfired = players[1 - you].waters.flatMap((marks, row) =>
      [...marks].flatMap((mark, column) => (mark === "." ? [`${"ABCDEFGHIJ"[column]}${row + 1}`] : [])),
    );
    try {
      if (finishing) await timed(() => live.leave());
      else note("fired", { game, shot: await timed(() => live.fire(unfired[0])) });
    } catch (error) {
      note("failed", { error: String(error) });
    }
  }
  await listening;
}

async function sitAt({ socket, table }, place) {
  await sleep(150 * place);
  const options = { isFinal, ...(!socket && { WebSocket: null }) };
  const clients = Array.from({ length: table.opponent === "player" ? 2 : 1 }, () => new Client(url, null, options));
  for (const client of clients) await client.becomeGuest();
  const [host, guest] = clients;
  while (!finishing) {
    const { id } = await timed(() => host.createGame(table));
    note("began", { game: id, token: host.token, people: clients.length });
    if (guest) await timed(() => guest.join(id));
    await Promise.all(clients.map((client) => play(client, id)));
  }
}

/** A POST that the client may not send twice, so that any break in it shows. */
async function postWithoutRetries() {
  for (const client = new Client(url); !finishing; await sleep(500)) {
    await client.request("POST", "/layouts", { body: {} }).then(
      () => note("posted"),
      (error) => note("post_failed", { error: String(error) }),
    );
  }
}

await Promise.all([postWithoutRetries(), ...tables.map(sitAt)]);
