// @ts-check
// A sandbox for your tests. It starts a program, so it is for Node, Deno and Bun, and not for browsers.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Client } from "seabattle-client";

/** @import { Game, OptionsInput, RulesInput, Ship } from "seabattle-client" */
/**
 * @typedef {object} Staging
 * @property {number} [seed]
 * @property {string} [ruleset]
 * @property {RulesInput} [rules]
 * @property {OptionsInput} [options]
 * @property {"manual" | "automatic"} [opponent]
 */
/** @typedef {{game: string, seed: number, tokens: string[], fleets: (Ship[] | null)[]}} Made */
/**
 * @typedef {"lost_reply" | "unavailable" | "rate_limited" | "slow" | "unknown_event" | "cut_stream" | "outage"
 *   | "unknown_field"} Fault
 */

/** `tokens`, `fleets` and `clients` are by seat. Seat 0 is yours. */
export class StagedGame {
  /**
   * @param {string} url
   * @param {Made} made
   */
  constructor(url, { game, seed, tokens, fleets }) {
    this.id = game;
    this.seed = seed;
    this.tokens = tokens;
    this.fleets = fleets;
    this.clients = tokens.map((token) => new Client(url, token));
  }

  /**
   * Moves the game's time on, and gives the game once every timer that fell due has run.
   * @param {number} seconds
   */
  advance(seconds) {
    const path = `/sandbox/games/${this.id}/advance`;
    return /** @type {Promise<Game>} */ (this.clients[0].request("POST", path, { body: { seconds } }));
  }

  /**
   * For seat 0's token.
   * @param {Fault} fault
   * @param {{times?: number, seconds?: number}} [more]
   */
  async fault(fault, more) {
    await this.clients[0].request("POST", "/sandbox/faults", { body: { fault, ...more } });
  }

  /** What seat 0's token has asked for and been told. */
  async traffic() {
    const page = await this.clients[0].request("GET", "/sandbox/traffic");
    return /** @type {{entries: Record<string, unknown>[]}} */ (page).entries;
  }
}

export class Sandbox {
  #stop;
  /** @type {Client[]} */
  #clients = [];

  /**
   * @param {string} url
   * @param {() => Promise<unknown>} [stop]
   */
  constructor(url, stop) {
    this.url = url.replace(/\/$/, "");
    this.#stop = stop;
  }

  /**
   * A new game in that scenario's state, between two new accounts.
   * @param {string} scenario
   * @param {Staging} [staging]
   */
  async game(scenario, staging) {
    const made = await new Client(this.url).request("POST", "/sandbox/games", {
      body: { scenario, ...staging },
    });
    const staged = new StagedGame(this.url, /** @type {Made} */ (made));
    this.#clients.push(...staged.clients);
    return staged;
  }

  /** Closes its games' clients too. */
  async stop() {
    for (const client of this.#clients.splice(0)) client.close();
    await this.#stop?.();
  }
}

/**
 * Starts `seabattle serve --sandbox` on a free port. `command` stands in for `seabattle`. With a `url`, it uses
 * that running sandbox instead.
 * @param {{command?: string[], url?: string}} [options]
 * @returns {Promise<Sandbox>}
 */
export async function startSandbox({ command, url = command ? "" : process.env.SEABATTLE_SANDBOX_URL } = {}) {
  if (url) return new Sandbox(url);
  // The variable is a command line, which only a shell can take apart.
  const [program, ...words] = command ?? [
    "sh",
    "-c",
    `exec ${process.env.SEABATTLE_COMMAND || "seabattle"} "$@"`,
    "sh",
  ];
  const child = spawn(program, [...words, "serve", "--sandbox", "--port", "0"], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const kill = () => child.kill();
  process.once("exit", kill);
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  child.on("error", (error) => (said += error.message));
  const ended = new Promise((resolve) => child.on("close", resolve)).then(() => process.off("exit", kill));

  for await (const line of createInterface({ input: child.stdout })) {
    const ready = /ready at (\S+)/.exec(line);
    if (ready) return new Sandbox(ready[1], () => (kill(), child.stdout.resume(), ended));
  }
  await ended;
  const advice = "If the service is not installed as `seabattle`, say how to run it in SEABATTLE_COMMAND.";
  throw new Error(`The sandbox did not start. ${advice}\n${said}`);
}
