// The part of the client that plays. It inherits the other parts, each of which has a file of its own.

import { eventsOf } from "./following.js";
import { MINIMAL, fillPath, randomKey } from "./http.js";
import { list } from "./listing.js";
import { openLive } from "./live-game.js";
import { awaitMatch } from "./queue.js";
import { Tournaments } from "./tournaments.js";

/**
 * @import {
 *   AccountEvent, Analysis, DeclineInput, Fired, FleetInput, Game, GameEvent, GameRecord, GameSummary,
 *   LayoutInput, QueueInput, Ruleset, SalvoFired, SampleLayout, Shot, TableInput, Ticket,
 * } from "../types/models.js"
 */
/** @import { CallOptions, Query } from "./link.js" */
/** @import { Listing } from "./listing.js" */
/** @import { LiveGame, LiveOptions } from "./live-game.js" */

/** One caller of one server. */
export class Client extends Tournaments {
  /**
   * @param {Query<"GET /rulesets">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Ruleset>}
   */
  rulesets(query, options) {
    return list(this._link, "GET /rulesets", { ...options, query });
  }

  /**
   * Checks some rules as `createGame` would, with no table opened. It needs no token.
   * @param {LayoutInput} [wanted]
   * @param {CallOptions} [options]
   * @returns {Promise<SampleLayout>}
   */
  sampleLayout(wanted = {}, options) {
    return this._link.send("POST /layouts", { ...options, body: wanted, repeatable: true });
  }

  /**
   * Public games, newest first. The status `waiting` is the lobby.
   * @param {Query<"GET /games">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<GameSummary>}
   */
  games(query, options) {
    return list(this._link, "GET /games", { ...options, query });
  }

  /**
   * The status `live` finds games to resume, and `invited` the challenges to you.
   * @param {Query<"GET /me/games">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<GameSummary>}
   */
  myGames(query, options) {
    return list(this._link, "GET /me/games", { ...options, query });
  }

  /**
   * The first page of the games that need you, whole, nearest deadline first. `wait` waits for one.
   * @param {Pick<Query<"GET /me/games">, "wait" | "pace">} [query]
   * @param {CallOptions} [options]
   * @returns {Promise<Game[]>}
   */
  async myTurns(query, options) {
    const page = await this._link.send("GET /me/games", {
      ...options,
      query: { ...query, status: "my_turn" },
    });
    return /** @type {Game[]} */ (page.results);
  }

  /**
   * @param {string} username
   * @param {Query<"GET /players/{username}/games">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<GameSummary>}
   */
  playerGames(username, query, options) {
    return list(this._link, "GET /players/{username}/games", { ...options, ids: [username], query });
  }

  /**
   * A player's public records, newest first, as they download.
   * @param {string} username
   * @param {Query<"GET /players/{username}/records">} [query]
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<GameRecord, void>}
   */
  playerRecords(username, query, options) {
    return this._link.lines("GET /players/{username}/records", { ...options, ids: [username], query });
  }

  /**
   * Against the computer, unless the `opponent` is `player` or there is an `invite`.
   * @param {TableInput} [table]
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  createGame(table = {}, options) {
    return this._link.send("POST /games", {
      ...options,
      body: table,
      headers: { "Idempotency-Key": randomKey() },
      repeatable: true,
    });
  }

  /**
   * Waits in the queue until matched. `signal` leaves it, and gives null unless you were matched just before.
   * @param {QueueInput} [wanted]
   * @param {CallOptions} [options]
   * @returns {Promise<Game | null>}
   */
  async findRankedGame(wanted = {}, options = {}) {
    const gameId = await awaitMatch(this._link, wanted, options);
    return gameId ? this.game(gameId, {}, { retryFor: options.retryFor }) : null;
  }

  /**
   * @param {Query<"GET /queue">} [query]
   * @param {CallOptions} [options]
   * @returns {Promise<Ticket>}
   */
  ticket(query, options) {
    return this._link.send("GET /queue", { ...options, query });
  }

  /**
   * You are paired only while you keep asking for your `ticket`. `findRankedGame` does that.
   * @param {QueueInput & Query<"PUT /queue">} [wanted]
   * @param {CallOptions} [options]
   * @returns {Promise<Ticket>}
   */
  joinQueue({ wait, ...wanted } = {}, options) {
    return this._link.send("PUT /queue", { ...options, query: { wait }, body: wanted, repeatable: true });
  }

  /**
   * @param {CallOptions} [options]
   * @returns {Promise<Ticket>}
   */
  leaveQueue(options) {
    return this._link.send("DELETE /queue", { ...options, repeatable: true });
  }

  /**
   * The game as an object that keeps itself up to date, until it ends or is closed.
   * @param {string} gameId
   * @param {LiveOptions & CallOptions} [options] Its `signal` gives up only the opening.
   * @returns {Promise<LiveGame>}
   */
  live(gameId, options = {}) {
    return openLive(this._link, gameId, options);
  }

  /**
   * With `wait`, it is held for up to that many seconds until you have something to do.
   * @param {string} gameId
   * @param {Query<"GET /games/{game_id}">} [query]
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  game(gameId, query, options) {
    return this._link.send("GET /games/{game_id}", { ...options, ids: [gameId], query });
  }

  /**
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  join(gameId, options) {
    return this._link.send("POST /games/{game_id}/join", { ...options, ids: [gameId], repeatable: true });
  }

  /**
   * @param {string} gameId
   * @param {DeclineInput} [why]
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  decline(gameId, why = {}, options) {
    return this._link.send("POST /games/{game_id}/decline", {
      ...options,
      ids: [gameId],
      body: why,
      repeatable: true,
    });
  }

  /**
   * @param {string} gameId
   * @param {FleetInput} fleet
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  place(gameId, fleet, options) {
    return this._link.send("PUT /games/{game_id}/fleet", {
      ...options,
      ids: [gameId],
      body: fleet,
      repeatable: true,
    });
  }

  /**
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  shuffle(gameId, options) {
    return this._link.send("POST /games/{game_id}/shuffle", { ...options, ids: [gameId] });
  }

  /**
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  ready(gameId, options) {
    return this._link.send("POST /games/{game_id}/ready", { ...options, ids: [gameId], repeatable: true });
  }

  /**
   * Takes the next shot of `game` as you saw it. If the game has moved on, this is `StaleShot`.
   * @param {Pick<Game, "id" | "turn">} game
   * @param {string} square
   * @param {CallOptions} [options]
   * @returns {Promise<Fired>}
   */
  fire(game, square, options) {
    const request = {
      ...options,
      ids: [game.id],
      body: { square, number: nextShot(game) },
      repeatable: true,
    };
    return this._link.send("POST /games/{game_id}/shots", request);
  }

  /**
   * Takes the shot of that number. It costs the service less than `fire`.
   * @param {string} gameId
   * @param {string} square
   * @param {number} number
   * @param {CallOptions} [options]
   * @returns {Promise<Shot>}
   */
  async fireAt(gameId, square, number, options) {
    const request = {
      ...options,
      ids: [gameId],
      body: { square, number },
      headers: MINIMAL,
      repeatable: Boolean(number),
    };
    return (await this._link.send("POST /games/{game_id}/shots", request)).shot;
  }

  /**
   * Takes the whole turn of `game` as you saw it. Every square is fired at, or none is.
   * @param {Pick<Game, "id" | "turn">} game
   * @param {string[]} squares
   * @param {CallOptions} [options]
   * @returns {Promise<SalvoFired>}
   */
  fireSalvo(game, squares, options) {
    const request = {
      ...options,
      ids: [game.id],
      body: { squares, number: nextShot(game) },
      repeatable: true,
    };
    return this._link.send("POST /games/{game_id}/salvos", request);
  }

  /**
   * Takes the salvo whose first shot has that number.
   * @param {string} gameId
   * @param {string[]} squares
   * @param {number} number
   * @param {CallOptions} [options]
   * @returns {Promise<Shot[]>}
   */
  async fireSalvoAt(gameId, squares, number, options) {
    const request = {
      ...options,
      ids: [gameId],
      body: { squares, number },
      headers: MINIMAL,
      repeatable: Boolean(number),
    };
    return (await this._link.send("POST /games/{game_id}/salvos", request)).shots;
  }

  /**
   * Replaces your plan in a slow game. If it is your turn, the first square is fired at now.
   * @param {string} gameId
   * @param {string[]} squares
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  setPlan(gameId, squares, options) {
    // A repeat fires nothing twice: once one of its squares has been fired at, it is `AlreadyFired`.
    const request = { ...options, ids: [gameId], body: { squares }, repeatable: true };
    return this._link.send("PUT /games/{game_id}/plan", request);
  }

  /**
   * @param {string} gameId
   * @param {Query<"GET /games/{game_id}/shots">} [query]
   * @param {CallOptions} [options]
   * @returns {Listing<Shot>}
   */
  shots(gameId, query, options) {
    return list(this._link, "GET /games/{game_id}/shots", { ...options, ids: [gameId], query });
  }

  /**
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  leave(gameId, options) {
    return this._link.send("POST /games/{game_id}/leave", { ...options, ids: [gameId], repeatable: true });
  }

  /**
   * It is not sent again, which could make the offer afresh to someone who had just declined it.
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<Game>}
   */
  rematch(gameId, options) {
    return this._link.send("POST /games/{game_id}/rematch", { ...options, ids: [gameId] });
  }

  /**
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<GameRecord>}
   */
  record(gameId, options) {
    return this._link.send("GET /games/{game_id}/record", { ...options, ids: [gameId] });
  }

  /**
   * How good each shot of an ended game was. It is null until the service has worked that out.
   * @param {string} gameId
   * @param {CallOptions} [options]
   * @returns {Promise<Analysis | null>}
   */
  async analysis(gameId, options) {
    const reply = await this._link.send("GET /games/{game_id}/analysis", { ...options, ids: [gameId] });
    return "shots" in reply ? reply : null;
  }

  /**
   * Follows a game to its end. A player who stops early is away, unless `presence` is false.
   * @param {string} gameId
   * @param {{after?: number, presence?: boolean, signal?: AbortSignal}} [from]
   * @returns {AsyncGenerator<GameEvent, void>}
   */
  async *events(gameId, { after = 0, presence, signal } = {}) {
    // The socket does not say that a follow has begun at the very end of its log.
    const game = after ? await this.game(gameId, {}, { signal }) : null;
    if (game?.result && game.last_event === after) return;
    const path = fillPath("/games/{game_id}/events", [gameId]);
    yield* eventsOf(this._link, { path, after, presence, signal, ends: true });
  }

  /**
   * Follows the account's own log without end, by default from the oldest event that is kept.
   * @param {{after?: number, signal?: AbortSignal}} [from]
   * @returns {AsyncGenerator<AccountEvent, void>}
   */
  myEvents({ after, signal } = {}) {
    return eventsOf(this._link, { path: "/me/events", after, signal });
  }
}

/**
 * With no turn in sight, the only shot that could be meant is the first.
 * @type {(game: Pick<Game, "turn">) => number}
 */
const nextShot = ({ turn }) => turn?.number ?? 1;
