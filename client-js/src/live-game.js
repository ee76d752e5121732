// One game, kept up to date: a snapshot, and then each event of its log.

import { SeaBattleError } from "./errors.js";
import { Follower } from "./following.js";
import { applyEvent, isMidSalvo, withLog, withOwnFleet, withPlan } from "./game-state.js";
import { MINIMAL, fillPath } from "./http.js";
import { pause } from "./time.js";

/** @import { Game, GameEvent, ShipInput, Shot, Turn } from "../types/models.js" */
/** @import { GameState } from "./game-state.js" */
/** @import { CallOptions, Link } from "./link.js" */

/**
 * @typedef {object} LiveState
 * @property {GameState} game
 * @property {GameEvent | null} event What caused this update. A whole salvo is one, with its last shot's event.
 * @property {{squares: string[], number: number} | null} aim Your shot or salvo, while it is on its way.
 * @property {Date | null} brokenAt Since when the service has been out of reach, by its own clock.
 * @property {Error | null} failure Why the game is no longer followed, if something has stopped that.
 */
/**
 * @typedef {object} LiveOptions
 * @property {boolean} [presence] False keeps the following from counting as a player's connection.
 * @property {(event: GameEvent, game: GameState, backlog: number) => unknown} [pace] Awaited before each update.
 */

// The service takes 300 layouts a minute, and a key that is held down makes many more.
const SAVE_EVERY_SECONDS = 0.25;
// A move's events and its reply travel apart. If the events are later than this, they are asked for.
const STRAGGLE_SECONDS = 0.3;

/**
 * @param {Link} link
 * @param {string} id
 * @param {LiveOptions & CallOptions} options
 * @returns {Promise<LiveGame>}
 */
export async function openLive(link, id, { presence, pace, ...options }) {
  const request = { ...options, ids: [id] };
  const game = await link.send("GET /games/{game_id}", request);
  /** @type {GameEvent[]} */
  const log = [];
  while (log.length < game.last_event) {
    const page = await link.send("GET /games/{game_id}/events", { ...request, query: { after: log.length } });
    log.push(...(page?.events ?? []));
  }
  // Events that came after the snapshot are left for the follower.
  return new LiveGame(link, game, log.slice(0, game.last_event), { presence, pace });
}

/** `client.live` makes one. */
export class LiveGame {
  #link;
  #pace;
  #following;
  #closedAt = Infinity;
  /** @type {LiveState} */
  #state;
  /** @type {Set<(state: LiveState) => void>} */
  #watchers = new Set();
  /** Everything that has arrived. The game shows it up to its `last_event`. */
  #log;
  #lastShot;
  /** @type {Set<() => void>} Told of each arrival, each update and the close. */
  #waiters = new Set();
  #showing = Promise.resolve();
  /** @type {Promise<unknown>} */
  #arranging = Promise.resolve();
  /** @type {{ships: ShipInput[], saved: Promise<Game>} | null} */
  #draft = null;
  #savedAt = -Infinity;
  #plansSent = 0;

  /**
   * @param {Link} link
   * @param {Game} game
   * @param {GameEvent[]} log
   * @param {LiveOptions} options
   */
  constructor(link, game, log, { presence, pace }) {
    this.#link = link;
    this.#pace = pace;
    this.#log = log;
    this.#state = { game: withLog(game, log), event: null, aim: null, brokenAt: null, failure: null };
    this.#lastShot = this.game.shots.length;
    this.#following = link.begin();
    if (game.result) this.close();
    else this.#follow(presence);
  }

  get state() {
    return this.#state;
  }

  get game() {
    return this.#state.game;
  }

  /** Whether you are to fire. Nobody is while the game is paused. */
  get myTurn() {
    return this.game.turn !== null && this.game.turn.seat === this.game.you && !this.game.paused;
  }

  /** Until the game's `deadline` by the server's clock, or null if no timer is running. */
  get secondsLeft() {
    const { deadline } = this.game;
    return deadline === null ? null : Math.max(0, this.#link.clock.secondsUntil(deadline));
  }

  /**
   * Calls `watcher` now and at every change, until `signal` aborts.
   * @param {(state: LiveState) => void} watcher
   * @param {AbortSignal} [signal]
   */
  watch(watcher, signal) {
    if (signal?.aborted) return;
    this.#watchers.add(watcher);
    signal?.addEventListener("abort", () => this.#watchers.delete(watcher));
    watcher(this.#state);
  }

  /**
   * Each event once and in order, until the game ends or this is closed. `game` already shows it.
   * @param {{after?: number}} [from] By default, from now on.
   * @returns {AsyncGenerator<GameEvent, void>}
   */
  events({ after = this.game.last_event } = {}) {
    return this.#eventsAfter(after);
  }

  /**
   * Waits until `test` holds of the game. False means that it never will: the game has ended, or this is closed.
   * @param {(game: GameState) => unknown} test
   * @returns {Promise<boolean>}
   */
  async until(test) {
    await this.#when(() => test(this.game) || this.#state.failure || this.#closedAt !== Infinity);
    if (test(this.game)) return true;
    if (this.#state.failure) throw this.#state.failure;
    return false;
  }

  /**
   * Waits until you are to fire. Null means that the game has ended, or this is closed.
   * @returns {Promise<Turn | null>}
   */
  async waitForTurn() {
    const mayFire = () => this.myTurn && !this.#state.aim && this.#closedAt === Infinity;
    return (await this.until(mayFire)) ? this.game.turn : null;
  }

  /**
   * Saves a layout, and with `ready` fixes it. Of the layouts that are waiting to be saved, only the last is sent.
   * @param {ShipInput[]} ships
   * @param {{ready?: boolean}} [options]
   * @returns {Promise<void>}
   */
  async place(ships, { ready = false } = {}) {
    if (!ready) return void (await this.#saveDraft(ships));
    const request = this.#move({ body: { ships, ready } });
    return this.#settle(this.#arrange(() => this.#link.send("PUT /games/{game_id}/fleet", request)));
  }

  /**
   * Deals another layout. A repeat only deals again, and the reply shows the one that stands.
   * @returns {Promise<Game>}
   */
  shuffle() {
    const request = { ...this.#request, repeatable: true };
    return this.#arrange(() => this.#link.send("POST /games/{game_id}/shuffle", request));
  }

  /** Fixes the layout that you have. */
  ready() {
    return this.#settle(this.#arrange(() => this.#link.send("POST /games/{game_id}/ready", this.#move({}))));
  }

  /**
   * Takes the next shot of the game as you see it. When this resolves, `game` shows the shot.
   * @param {string} square
   * @returns {Promise<Shot>}
   */
  async fire(square) {
    const reply = await this.#aimAt([square], (number) =>
      this.#link.send(
        "POST /games/{game_id}/shots",
        this.#move({ body: { square, number }, headers: MINIMAL }),
      ),
    );
    return reply.shot;
  }

  /**
   * Takes the whole turn, under rules whose shots are called together.
   * @param {string[]} squares
   * @returns {Promise<Shot[]>}
   */
  async fireSalvo(squares) {
    const reply = await this.#aimAt(squares, (number) =>
      this.#link.send(
        "POST /games/{game_id}/salvos",
        this.#move({ body: { squares, number }, headers: MINIMAL }),
      ),
    );
    return reply.shots;
  }

  /**
   * Replaces your plan in a slow game. A repeat fires nothing twice: once a square has been fired at, it is refused.
   * @param {string[]} squares
   */
  async setPlan(squares) {
    this.#plansSent++;
    const request = { ...this.#request, body: { squares }, repeatable: true };
    await this.#takePlan(await this.#link.send("PUT /games/{game_id}/plan", request));
  }

  /** A change of plan makes no event, so one that was made on another device has to be asked for. */
  async readPlan() {
    const sent = this.#plansSent;
    const reply = await this.#link.send("GET /games/{game_id}", this.#request);
    if (sent === this.#plansSent) await this.#takePlan(reply);
  }

  /** Forfeits the game, or closes its table. */
  leave() {
    return this.#settle(this.#link.send("POST /games/{game_id}/leave", this.#move({})));
  }

  /** Stops following. For a player this ends their presence, and starts their time to come back. */
  close() {
    this.#closedAt = Math.min(this.#closedAt, Date.now());
    this.#following.end();
    this.#wake();
  }

  get #request() {
    return { ids: [this.game.id], bySocket: true };
  }

  /**
   * A move is safe to repeat, and never given up while the game is followed: the time that an outage takes is
   * given back only to a player who keeps trying.
   * @template {object} T
   * @param {T} request
   */
  #move(request) {
    const isFinal = () => Date.now() - this.#closedAt > this.#link.retryFor * 1000;
    return { ...this.#request, ...request, repeatable: true, retryFor: Infinity, isFinal };
  }

  /** @param {boolean | undefined} presence */
  async #follow(presence) {
    const { id, you, pace, options, last_event: after } = this.game;
    const vital = presence !== false && you !== null && pace === "live" && options.timer !== "off";
    const path = fillPath("/games/{game_id}/events", [id]);
    const follower = new Follower(
      this.#link,
      { path, after, presence, vital, ends: true, signal: this.#following.signal },
      { onEvent: (event) => this.#receive(event), onBreak: (brokenAt) => this.#update({ brokenAt }) },
    );
    try {
      await follower.run();
      await this.#showing;
      this.close();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {number} after */
  async *#eventsAfter(after) {
    for (let id = after; await this.until((game) => game.last_event > id); id++) yield this.#log[id];
  }

  /**
   * With its number, a shot can be sent any number of times and is still taken once.
   * @template T
   * @param {string[]} squares
   * @param {(number: number) => Promise<T>} send
   * @returns {Promise<T>}
   */
  async #aimAt(squares, send) {
    const aim = { squares, number: this.game.turn?.number ?? this.game.shots.length + 1 };
    this.#update({ aim });
    try {
      const reply = await this.#answer(send(aim.number));
      await this.#catchUp(() => this.#lastShot >= aim.number + squares.length - 1);
      return reply;
    } finally {
      if (this.#state.aim === aim) this.#update({ aim: null });
    }
  }

  /** @param {ShipInput[]} ships */
  #saveDraft(ships) {
    const save = async () => {
      await pause(SAVE_EVERY_SECONDS - (performance.now() - this.#savedAt) / 1000);
      const body = { ships: this.#draft?.ships ?? ships };
      [this.#draft, this.#savedAt] = [null, performance.now()];
      return this.#link.send("PUT /games/{game_id}/fleet", { ...this.#request, body, repeatable: true });
    };
    this.#draft = { ships, saved: this.#draft?.saved ?? this.#arrange(save) };
    return this.#draft.saved;
  }

  /**
   * One at a time, or an older layout could land after a newer one.
   * @param {() => Promise<Game>} send
   */
  #arrange(send) {
    const sent = this.#arranging.then(async () => {
      const reply = await send();
      // A reply that was slow must not hide a layout that the service has dealt since.
      const { status, players, you } = this.game;
      const placing = status === "placing" && players.some(({ seat, ready }) => seat === you && !ready);
      if (placing) this.#update({ game: withOwnFleet(this.game, reply) });
      return reply;
    });
    this.#arranging = sent.catch(() => {});
    return sent;
  }

  /** @param {Game} reply */
  async #takePlan(reply) {
    await this.#catchUp(() => this.#log.length >= reply.last_event);
    this.#update({ game: withPlan(this.game, reply) });
  }

  /**
   * Waits until the game shows all that the move's reply does.
   * @param {Promise<Game>} move
   */
  async #settle(move) {
    const reply = await this.#answer(move);
    await this.#catchUp(() => this.#log.length >= reply.last_event);
  }

  /**
   * A conflict may mean that the game has moved on, and the caller's next try must not be as stale.
   * @template T
   * @param {Promise<T>} move
   */
  async #answer(move) {
    try {
      return await move;
    } catch (error) {
      if (error instanceof SeaBattleError && error.status === 409) await this.#fetchEvents();
      throw error;
    }
  }

  /**
   * The follower is usually ahead of a reply. When it stays behind, it may be down.
   * @param {() => boolean} arrived
   */
  async #catchUp(arrived) {
    if (!arrived()) {
      const patience = new AbortController();
      const asked = pause(STRAGGLE_SECONDS, patience.signal).then(() =>
        patience.signal.aborted ? undefined : this.#fetchEvents(),
      );
      // On a busy service the follower may still come first.
      await Promise.race([asked, this.#when(() => arrived() || patience.signal.aborted)]).finally(() =>
        patience.abort(),
      );
    }
    await this.#showing;
  }

  async #fetchEvents() {
    const request = this.#move({ query: { after: this.#log.length } });
    const page = await this.#link.send("GET /games/{game_id}/events", request);
    for (const event of page?.events ?? []) this.#receive(event);
    await this.#showing;
  }

  /** @param {GameEvent} event */
  #receive(event) {
    if (event.id !== this.#log.length + 1) return;
    this.#log.push(event);
    this.#link.clock.reached(event.at);
    if (event.type === "shot_fired") this.#lastShot = event.shot.number;
    if (!isMidSalvo(this.game.rules, event)) {
      this.#showing = this.#showing.then(() => this.#show(event)).catch((error) => this.#fail(error));
    }
    if (event.type === "game_ended") this.#following.end();
    this.#wake();
  }

  /** @param {GameEvent} event */
  async #show(event) {
    if (this.#state.failure) return;
    await this.#pace?.(event, this.game, this.#log.length - event.id);
    const { you } = this.game;
    // The log does not tell a player their own fleet, nor why their challenge was declined.
    const dealt = event.type === "placing_started" || (event.type === "player_ready" && event.seat === you);
    const declined = event.type === "game_ended" && event.result.reason === "declined";
    const secret = (dealt && you !== null) || declined;
    const fresh = secret ? await this.#link.send("GET /games/{game_id}", this.#move({})) : null;

    let game = this.#log.slice(this.game.last_event, event.id).reduce(applyEvent, this.game);
    if (fresh) game = dealt ? withOwnFleet(game, fresh) : { ...game, decline_reason: fresh.decline_reason };
    const { aim } = this.#state;
    this.#update({ game, event, aim: game.turn?.number === aim?.number ? aim : null });
  }

  /** @param {unknown} error */
  #fail(error) {
    const failure = error instanceof Error ? error : new Error(String(error));
    try {
      if (!this.#state.failure) this.#update({ failure });
    } finally {
      this.close();
    }
  }

  /** @param {Partial<LiveState>} changes */
  #update(changes) {
    const state = (this.#state = { ...this.#state, event: null, ...changes });
    // A watcher may add another, which has then been called already.
    for (const watcher of Array.from(this.#watchers)) watcher(state);
    this.#wake();
  }

  /** @param {() => unknown} test */
  async #when(test) {
    while (!test()) await new Promise((resolve) => this.#waiters.add(() => resolve(null)));
  }

  #wake() {
    for (const waiter of this.#waiters) waiter();
    this.#waiters.clear();
  }
}
