// These files are run by tests/client_js, which gives them a server in SEABATTLE_URL. It has no workers and no sweep.

import { Client } from "../src/index.js";

/** @import { ClientOptions, GameState, LiveGame } from "../src/index.js" */

export const SERVER = process.env.SEABATTLE_URL ?? "";
export const PASSWORD = "a long passphrase";
/** @type {Record<string, ClientOptions>} */
export const TRANSPORTS = { "the socket": {}, streams: { WebSocket: null } };

/** @param {ClientOptions} [options] */
export async function account(options) {
  const client = new Client(SERVER, null, options);
  await client.signUp({ username: `p${crypto.randomUUID().slice(0, 8)}`, password: PASSWORD });
  return client;
}

/**
 * The id of a game in which the host is to fire.
 * @type {(host: Client, guest: Client, wanted?: {ruleset?: string, rules?: object, timer?: string}) => Promise<string>}
 */
export async function firing(host, guest, { timer, ...rules } = {}) {
  const options = { first_shot: "host", timer };
  const { id } = await host.createGame({ ruleset: "small", ...rules, opponent: "player", options });
  await guest.join(id);
  await Promise.all([host.ready(id), guest.ready(id)]);
  return id;
}

/** @type {(game: GameState) => string[]} */
export const unfired = ({ players, you }) =>
  players[1 - you].waters.flatMap((marks, row) =>
    [...marks].flatMap((mark, column) => (mark === "." ? [`${"ABCDEFGHIJ"[column]}${row + 1}`] : [])),
  );

/**
 * Plays to the end in reading order, and gives the shots that it was answered with.
 * @type {(live: LiveGame, afterEach?: () => unknown) => Promise<object[]>}
 */
export async function playOut(live, afterEach) {
  const shots = [];
  for (let turn; (turn = await live.waitForTurn()); await afterEach?.()) {
    const squares = unfired(live.game).slice(0, turn.shots);
    shots.push(...(live.game.rules.together ? await live.fireSalvo(squares) : [await live.fire(squares[0])]));
  }
  return shots;
}

/**
 * @template T
 * @param {AsyncIterable<T>} items
 */
export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
