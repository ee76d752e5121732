// One game, kept up to date: a snapshot, and then each event of its log.

import {
  applyEvent,
  isMyTurn,
  isPlaying,
  isTimed,
  mustPlace,
  planAfter,
  playerAt,
  withLog,
  withoutShortPlan,
} from "../rules/game.js";
import { hasSalvos, isMidSalvo } from "../rules/turns.js";
import { call, get } from "./http.js";
import { follow } from "./stream.js";
import { pause } from "./time.js";
import { Watched } from "./watched.js";

// The server takes 300 layouts a minute, and a key that is held down makes many more.
const SAVE_EVERY_MILLISECONDS = 250;

/** The game as it stands, with its shots. */
export async function readGame(id, signal) {
  const game = await get(`/games/${id}`, { signal });
  const log = [];
  while (log.length < game.last_event) {
    log.push(...(await get(`/games/${id}/events`, { signal, query: { after: log.length } })).events);
  }
  // Events that came after the snapshot are left for the stream.
  return withLog(game, log.slice(0, game.last_event));
}

/**
 * Its value is `{game, event, aim, brokenAt, failure}`. `event` is set only in the update that it caused, and
 * `brokenAt` while the server is out of reach. A whole salvo is one update, with the event of its last shot.
 */
export class LiveGame extends Watched {
  #closing = new AbortController();
  #showing = Promise.resolve();
  #arranging = Promise.resolve();
  #unsaved = null;
  #savedAt = 0;
  #plansSent = 0;
  #lastShot = 0;
  #salvo = [];
  #received;
  #pace;

  /** `pace(event, game, backlog)` is awaited before each event is shown. */
  constructor(game, pace) {
    super({ game, aim: null });
    this.path = `/games/${game.id}`;
    this.#received = game.last_event;
    this.#pace = pace;
    if (game.result) return;
    follow(`${this.path}/events`, {
      after: game.last_event,
      signal: this.#closing.signal,
      presence: this.needsPresence,
      onEvent: (event) => this.#receive(event),
      onBreak: (brokenAt) => this.#update({ brokenAt }),
    }).catch((failure) => this.#update({ failure }));
  }

  get game() {
    return this.value.game;
  }

  get needsPresence() {
    return isPlaying(this.game) && isTimed(this.game);
  }

  /** For a player this ends their presence: the server starts counting the time they have to come back. */
  close() {
    this.#closing.abort();
  }

  /** @param {string[]} squares The whole salvo, or under other rules one square. */
  async fire(squares) {
    if (!isMyTurn(this.game) || this.value.aim) return;
    // With its number, a shot can be sent any number of times and is still taken once.
    const aim = { squares, number: this.game.turn.number };
    const [verb, body] = hasSalvos(this.game.rules)
      ? ["salvos", aim]
      : ["shots", { square: squares[0], number: aim.number }];
    this.#update({ aim });
    try {
      await this.#move("POST", verb, body, { Prefer: "return=minimal" });
      await this.#catchUpIf(this.#lastShot < aim.number + squares.length - 1);
    } finally {
      if (this.value.aim === aim) this.#update({ aim: null });
    }
  }

  /** A repeat can fire nothing twice: once the first square has been fired at, it is refused. */
  async setPlan(squares) {
    this.#plansSent++;
    await this.#takePlan(await call("PUT", `${this.path}/plan`, { body: { squares }, repeatable: true }));
  }

  /** A change of plan makes no event, so one that was made on another device has to be asked for. */
  async readPlan() {
    const sent = this.#plansSent;
    const reply = await get(this.path);
    if (sent === this.#plansSent) await this.#takePlan(reply);
  }

  /** The stream may have brought shots that came after the reply. */
  async #takePlan(reply) {
    await this.#catchUp(reply);
    const { game } = this;
    if (!reply.turn || game.result) return;
    const since = game.shots.filter(({ number }) => number >= reply.turn.number);
    const plan = since.reduce((left, shot) => planAfter(left, shot, game.you), reply.plan);
    this.#update({ game: withoutShortPlan({ ...game, plan }) });
  }

  /** Of the layouts that are waiting to be saved, only the last is sent. */
  async saveFleet(ships) {
    const waiting = this.#unsaved;
    this.#unsaved = ships;
    if (waiting) return;
    await this.#arrange(async () => {
      await pause(this.#savedAt + SAVE_EVERY_MILLISECONDS - performance.now());
      const body = { ships: this.#unsaved };
      [this.#unsaved, this.#savedAt] = [null, performance.now()];
      return call("PUT", `${this.path}/fleet`, { body, repeatable: true });
    });
  }

  /** A repeat only deals again, and the reply shows the layout that stands. */
  shuffle() {
    return this.#arrange(() => call("POST", `${this.path}/shuffle`, { repeatable: true }));
  }

  async ready(ships) {
    await this.#catchUp(await this.#arrange(() => this.#move("PUT", "fleet", { ships, ready: true })));
  }

  async leave() {
    await this.#catchUp(await this.#move("POST", "leave"));
  }

  /** It never gives up: the time that an outage takes is given back only to a player who keeps trying. */
  #move(method, verb, body, headers) {
    return call(method, `${this.path}/${verb}`, { body, headers, repeatable: true, patience: Infinity });
  }

  /** One at a time, or an older layout could land after a newer one. */
  #arrange(request) {
    const sent = this.#arranging.then(async () => {
      const reply = await request();
      // A reply that was slow must not hide a layout that the server has dealt since.
      if (mustPlace(this.game)) this.#update({ game: withOwnFleet(this.game, reply) });
      return reply;
    });
    this.#arranging = sent.catch(() => {});
    return sent;
  }

  #catchUp(reply) {
    return this.#catchUpIf(reply.last_event > this.#received);
  }

  /** The stream is usually ahead of a reply. When it is not, it may be down, so we do not wait for it. */
  async #catchUpIf(behind) {
    if (behind) {
      const { events } = await get(`${this.path}/events`, { query: { after: this.#received } });
      for (const event of events) this.#receive(event);
    }
    await this.#showing;
  }

  #receive(event) {
    if (event.id !== this.#received + 1) return;
    this.#received = event.id;
    this.#lastShot = event.shot?.number ?? this.#lastShot;
    if (isMidSalvo(this.game.rules, event)) {
      this.#salvo.push(event);
      return;
    }
    const earlier = this.#salvo.splice(0);
    this.#showing = this.#showing
      .then(() => this.#show(event, earlier))
      .catch((failure) => this.#update({ failure }));
    if (event.type === "game_ended") this.close();
  }

  async #show(event, earlier) {
    await this.#pace?.(event, this.game, this.#received - event.id);
    // The log holds no secrets, so the player's own fleet is read whenever the server may have set it.
    const { you } = this.game;
    const dealt = event.type === "placing_started" || (event.type === "player_ready" && event.seat === you);
    const fresh = dealt && you !== null ? await get(this.path, { patience: Infinity }) : null;
    const game = [...earlier, event].reduce(applyEvent, this.game);
    // Nor does it say why a challenge was declined, which is for the two accounts alone.
    if (event.result?.reason === "declined") {
      game.decline_reason = (await get(this.path, { patience: Infinity })).decline_reason;
    }
    const aim = game.turn?.number === this.value.aim?.number ? this.value.aim : null;
    this.#update({ game: fresh ? withOwnFleet(game, fresh) : game, event, aim });
  }

  #update(changes) {
    this.set({ ...this.value, event: null, ...changes });
  }
}

function withOwnFleet(game, reply) {
  const { fleet } = playerAt(reply, game.you);
  return { ...game, players: game.players.map((one) => (one.seat === game.you ? { ...one, fleet } : one)) };
}
