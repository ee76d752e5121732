// The part of the client that signs in and out, and reaches any route.

import { NotAuthenticated, NotFound, UsernameTaken } from "./errors.js";
import { Link } from "./link.js";
import { beginAuthorization, deviceToken, finishAuthorization } from "./oauth.js";

/** @import { Account, NewToken, SignInInput, SignUpInput, Site } from "../types/models.js" */
/** @import { CallOptions, ClientOptions } from "./link.js" */
/** @import { DeviceCode, OAuthApp, PendingSignIn } from "./oauth.js" */

export class Session {
  /**
   * @param {string | URL} url The service's address.
   * @param {string | null} [token] With none, you are a visitor until you sign in.
   * @param {ClientOptions} [options]
   */
  constructor(url, token = null, options = {}) {
    /** @protected */
    this._link = new Link(url, token, options);
  }

  get url() {
    return this._link.url;
  }

  get token() {
    return this._link.token;
  }

  set token(token) {
    this._link.token = token;
  }

  /** The time by the server's clock, as far as its last reply showed it. */
  serverNow() {
    return this._link.clock.now();
  }

  /**
   * By the server's clock. It is negative for a time that has passed.
   * @param {string} time Such as a `deadline`.
   */
  secondsUntil(time) {
    return this._link.clock.secondsUntil(time);
  }

  /** Gives up every request, and stops following. The token still works, for another client. */
  close() {
    this._link.close();
  }

  /**
   * The JSON of any route, by its path under /api/v1. Unless it says otherwise, only a GET is safe to repeat.
   * @param {string} method
   * @param {string} path
   * @param {CallOptions & {query?: object, body?: unknown, headers?: Record<string, string>, repeatable?: boolean}} [request]
   * @returns {Promise<unknown>}
   */
  request(method, path, request = {}) {
    return this._link.sendTo(method.toUpperCase(), rooted(path), request);
  }

  /**
   * What a GET of this path under /api/v1 gives, as a file.
   * @param {string} path
   * @param {CallOptions} [options]
   * @returns {Promise<Blob>}
   */
  download(path, options = {}) {
    return this._link.download(rooted(path), options);
  }

  /**
   * What the operator has set, and whether the service sends mail.
   * @param {CallOptions} [options]
   * @returns {Promise<Site & {mail: boolean}>}
   */
  async site(options) {
    const { site, mail } = await this._link.send("GET /", options);
    return { ...site, mail };
  }

  /**
   * @param {CallOptions} [options]
   * @returns {Promise<Account>}
   */
  me(options) {
    return this._link.send("GET /me", options);
  }

  /**
   * @param {CallOptions} [options]
   * @returns {Promise<Account>}
   */
  async becomeGuest(options) {
    const { token, account } = await this._link.send("POST /guests", { ...options, anonymous: true });
    this.token = token;
    return account;
  }

  /**
   * A guest who signs up keeps their games.
   * @param {SignUpInput} wanted
   * @param {CallOptions} [options]
   * @returns {Promise<Account>}
   */
  async signUp(wanted, options) {
    const { token, account } = await this._link.send("POST /accounts", { ...options, body: wanted });
    this.token = token;
    return account;
  }

  /**
   * @param {SignInInput} credentials
   * @param {CallOptions} [options]
   * @returns {Promise<Account>}
   */
  async signIn(credentials, options) {
    this.token = (await this.createToken({ name: "seabattle-client", ...credentials }, options)).token;
    return this.me(options);
  }

  /**
   * Keeps the token if it is this account's. Otherwise signs in, or signs up if the name is free.
   * @param {SignUpInput} wanted
   * @param {CallOptions} [options]
   * @returns {Promise<Account>}
   */
  async signInOrUp(wanted, options) {
    const { username, password } = wanted;
    const current = this.token && (await unless(NotAuthenticated, this.me(options)));
    if (!current) this.token = null;
    else if (current.username?.toLowerCase() === username.trim().toLowerCase()) return current;
    // Asking first spares the account a failed sign-in, and the address a refused sign-up.
    const lookUp = this._link.send("GET /players/{username}", { ...options, ids: [username] });
    const made =
      !(await unless(NotFound, lookUp)) && (await unless(UsernameTaken, this.signUp(wanted, options)));
    return made || this.signIn({ username, password }, options);
  }

  /**
   * The first half of signing in by OAuth. Keep what it gives, and send the user to its `url`.
   * @param {OAuthApp} app
   * @returns {Promise<PendingSignIn>}
   */
  beginOAuth(app) {
    return beginAuthorization(this._link, app);
  }

  /**
   * @param {PendingSignIn} pending
   * @param {string | URL} cameBackTo The whole address that the user was sent back to.
   * @returns {Promise<Account>}
   */
  async finishOAuth(pending, cameBackTo) {
    this.token = await finishAuthorization(this._link, pending, cameBackTo);
    return this.me();
  }

  /**
   * As that OAuth app. It waits while the person confirms, in a browser, the code that `show` gets.
   * @param {string} clientId
   * @param {(code: DeviceCode) => unknown} show
   * @param {{scope?: OAuthApp["scope"], signal?: AbortSignal}} [options]
   * @returns {Promise<Account>}
   */
  async signInByCode(clientId, show, options = {}) {
    this.token = await deviceToken(this._link, clientId, show, options);
    return this.me();
  }

  /**
   * Revokes the token.
   * @param {CallOptions} [options]
   * @returns {Promise<void>}
   */
  async signOut(options) {
    const request = { ...options, ids: ["current"], repeatable: true };
    await unless(NotAuthenticated, this._link.send("DELETE /tokens/{token_id}", request));
    this.token = null;
  }

  /**
   * Another token. This client keeps the one that it has.
   * @param {SignInInput} credentials
   * @param {CallOptions} [options]
   * @returns {Promise<NewToken>}
   */
  createToken(credentials, options) {
    return this._link.send("POST /tokens", { ...options, body: credentials, anonymous: true });
  }
}

/** @type {(path: string) => string} */
const rooted = (path) => path.replace(/^\/*/, "/");

/**
 * What a call gives, or null if it is refused in this way.
 * @template T
 * @param {Function} refusal
 * @param {Promise<T>} call
 * @returns {Promise<T | null>}
 */
async function unless(refusal, call) {
  try {
    return await call;
  } catch (error) {
    if (error instanceof refusal) return null;
    throw error;
  }
}
