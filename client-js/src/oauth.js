// OAuth: the authorization code flow with PKCE, in two halves since a page is unloaded between them, and the
// device grant.

import { SeaBattleError, SignInRefused, Unreachable } from "./errors.js";
import { refusalOf, withQuery } from "./http.js";
import { TimeLimit, pause } from "./time.js";

/** @import { Link } from "./link.js" */

/**
 * @typedef {object} OAuthApp
 * @property {string} clientId
 * @property {string} redirectUri
 * @property {"read" | "play" | "read play"} [scope] By default `play`.
 */
/**
 * Plain data, to be kept until the user comes back. Whoever has it and the code can get the token.
 * @typedef {object} PendingSignIn
 * @property {string} url Where to send the user.
 * @property {string} clientId
 * @property {string} redirectUri
 * @property {string} issuer
 * @property {string} state
 * @property {string} verifier
 */
/**
 * Show the person `verification_uri` and `user_code`. `verification_uri_complete` has both.
 * @typedef {object} DeviceCode
 * @property {string} user_code
 * @property {string} verification_uri
 * @property {string} verification_uri_complete
 * @property {number} expires_in
 */

const DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";
const SLOW_DOWN_SECONDS = 5;
const UNANSWERED = ["authorization_pending", "slow_down"];

/**
 * @param {Link} link
 * @param {OAuthApp} app
 * @returns {Promise<PendingSignIn>}
 */
export async function beginAuthorization(link, { clientId, redirectUri, scope = "play" }) {
  const { issuer } = await ask(link, "/.well-known/oauth-authorization-server");
  const [state, verifier] = [secret(), secret()];
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const url = withQuery(`${link.url}/oauth/authorize`, {
    response_type: "code",
    client_id: clientId,
    redirect_uri: redirectUri,
    scope,
    state,
    code_challenge: base64url(new Uint8Array(hash)),
    code_challenge_method: "S256",
  });
  return { url, clientId, redirectUri, issuer, state, verifier };
}

/**
 * The token.
 * @param {Link} link
 * @param {PendingSignIn} pending
 * @param {string | URL} cameBackTo
 * @returns {Promise<string>}
 */
export async function finishAuthorization(link, pending, cameBackTo) {
  const answer = Object.fromEntries(new URL(cameBackTo).searchParams);
  if (!pending?.state || answer.state !== pending.state || answer.iss !== pending.issuer) {
    throw new SignInRefused("invalid_state", "That address does not answer this sign-in. Begin again.");
  }
  if (answer.error) throw refusalIn(answer);
  const granted = await ask(link, "/oauth/token", {
    grant_type: "authorization_code",
    client_id: pending.clientId,
    redirect_uri: pending.redirectUri,
    code: answer.code,
    code_verifier: pending.verifier,
  });
  return granted.access_token;
}

/**
 * The token, once the person has confirmed the code in a browser.
 * @param {Link} link
 * @param {string} clientId
 * @param {(code: DeviceCode) => unknown} show
 * @param {{scope?: OAuthApp["scope"], signal?: AbortSignal}} options
 * @returns {Promise<string>}
 */
export async function deviceToken(link, clientId, show, { scope = "play", signal }) {
  const started = await ask(link, "/oauth/device-authorization", { client_id: clientId, scope });
  const { device_code, interval, ...code } = started;
  const poll = { grant_type: DEVICE_GRANT, client_id: clientId, device_code };
  const expiresAt = Date.now() + code.expires_in * 1000;
  show(code);
  const task = link.begin(signal);
  try {
    for (let seconds = interval; Date.now() + seconds * 1000 < expiresAt;) {
      await pause(seconds, task.signal);
      task.signal.throwIfAborted();
      try {
        return (await ask(link, "/oauth/token", poll)).access_token;
      } catch (error) {
        if (!(error instanceof SeaBattleError && (error.temporary || UNANSWERED.includes(error.code))))
          throw error;
        if (error.code !== "authorization_pending") seconds += SLOW_DOWN_SECONDS;
      }
    }
  } finally {
    task.end();
  }
  throw new SignInRefused("expired_token", "The code was not confirmed in time. Start again.");
}

/**
 * Tried once: a code that is sent again revokes the token that it gave.
 * @param {Link} link
 * @param {string} path
 * @param {Record<string, string>} [form]
 * @returns {Promise<any>}
 */
async function ask(link, path, form) {
  const limit = new TimeLimit(link.timeout);
  const request = { signal: limit.signal, ...(form && { method: "POST", body: new URLSearchParams(form) }) };
  const [status, answer] = await fetch(link.url + path, request)
    .then(async (response) => [response.status, await response.json().catch(() => null)])
    .catch((cause) => {
      throw new Unreachable(`No answer from ${link.url}.`, { cause });
    })
    .finally(() => limit.end());
  if (status === 200 && answer) return answer;
  if (status < 408 && answer?.error) throw refusalIn(answer);
  throw refusalOf(status, answer) ?? link.strangeReply(`answered ${status}`);
}

/** @type {(answer: Record<string, string>) => SignInRefused} */
const refusalIn = ({ error, error_description }) =>
  new SignInRefused(error, error_description ?? `Signing in was refused: ${error}.`);

const secret = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

/** @type {(bytes: Uint8Array) => string} */
const base64url = (bytes) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
