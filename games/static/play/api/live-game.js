// One game, kept up to date: a snapshot, and then each event of its log.

import { applyEvent, isMyTurn, mustPlace, playerAt, withLog } from "../rules/game.js";
import { call, get } from "./http.js";
import { follow } from "./stream.js";
import { Watched } from "./watched.js";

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

/** Its value is `{game, event, aim, failure}`. `event` is set only in the update that it caused. */
export class LiveGame extends Watched {
  #closing = new AbortController();
  #showing = Promise.resolve();
  #arranging = Promise.resolve();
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
      onEvent: (event) => this.#receive(event),
    }).catch((failure) => this.#update({ failure }));
  }

  get game() {
    return this.value.game;
  }

  /** For a player this ends their presence: the server starts counting the time they have to come back. */
  close() {
    this.#closing.abort();
  }

  async fire(square) {
    if (!isMyTurn(this.game) || this.value.aim) return;
    // With its number, a shot can be sent any number of times and is still taken once.
    const aim = { square, number: this.game.turn.number };
    this.#update({ aim });
    try {
      await this.#catchUp((await this.#send("POST", "shots", aim)).game);
    } finally {
      if (this.value.aim === aim) this.#update({ aim: null });
    }
  }

  saveFleet(ships) {
    return this.#arrange("PUT", "fleet", { ships });
  }

  /** A repeat only deals again, and the reply shows the layout that stands. */
  shuffle() {
    return this.#arrange("POST", "shuffle");
  }

  async ready(ships) {
    await this.#catchUp(await this.#arrange("PUT", "fleet", { ships, ready: true }));
  }

  async leave() {
    await this.#catchUp(await this.#send("POST", "leave"));
  }

  #send(method, verb, body) {
    return call(method, `${this.path}/${verb}`, { body, repeatable: true });
  }

  /** One at a time, or an older layout could land after a newer one. */
  #arrange(method, verb, body) {
    const sent = this.#arranging.then(async () => {
      const reply = await this.#send(method, verb, body);
      // A reply that was slow must not hide a layout that the server has dealt since.
      if (mustPlace(this.game)) this.#update({ game: withOwnFleet(this.game, reply) });
      return reply;
    });
    this.#arranging = sent.catch(() => {});
    return sent;
  }

  /** The stream is usually ahead of a reply. When it is not, it may be down, so we do not wait for it. */
  async #catchUp(reply) {
    if (reply.last_event > this.#received) {
      const { events } = await get(`${this.path}/events`, { query: { after: this.#received } });
      for (const event of events) this.#receive(event);
    }
    await this.#showing;
  }

  #receive(event) {
    if (event.id !== this.#received + 1) return;
    this.#received = event.id;
    this.#showing = this.#showing.then(() => this.#show(event)).catch((failure) => this.#update({ failure }));
    if (event.type === "game_ended") this.close();
  }

  async #show(event) {
    await this.#pace?.(event, this.game, this.#received - event.id);
    // The log holds no secrets, so the player's own fleet is read whenever the server may have set it.
    const { you } = this.game;
    const dealt = event.type === "placing_started" || (event.type === "player_ready" && event.seat === you);
    const fresh = dealt && you !== null ? await get(this.path, { patience: Infinity }) : null;
    const game = applyEvent(this.game, event);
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
