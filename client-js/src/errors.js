// What the client throws when a request fails. Each of the API's error codes has a class of its own.

/** @import { FieldError, Problem } from "../types/models.js" */
/** @typedef {Pick<Problem, "status" | "code"> & Partial<Problem>} Refusal */

export class SeaBattleError extends Error {
  /** The HTTP status, or 0 if the service gave none. */
  status = 0;
  /** @type {FieldError[]} */
  errors = [];
  /** The seconds that the service asked us to wait. */
  retryAfter = 0;

  /**
   * @param {string} code
   * @param {string} message
   * @param {{cause?: unknown}} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = new.target.name;
    this.code = code;
  }

  /** Whether the same request might succeed later. */
  get temporary() {
    return this.code === "unreachable" || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

/** No answer came. A request that is not safe to repeat may still have been carried out. */
export class Unreachable extends SeaBattleError {
  /** @readonly */
  code = "unreachable";

  /**
   * @param {string} message
   * @param {{cause?: unknown}} [options]
   */
  constructor(message, options) {
    super("unreachable", message, options);
  }
}

/** The answer is not one of the API's. The address is probably that of something else. */
export class BadReply extends SeaBattleError {
  /** @readonly */
  code = "bad_reply";

  /** @param {string} message */
  constructor(message) {
    super("bad_reply", message);
  }
}

/** Signing in by OAuth failed. `code` is OAuth's own, such as `access_denied`. */
export class SignInRefused extends SeaBattleError {
  /** @readonly */
  protocol = "oauth";
}

/** A refusal. One whose `code` is newer than this client is thrown as this class itself. */
export class ApiError extends SeaBattleError {
  /** @param {Refusal} problem */
  constructor({ status, code, detail = code, errors = [], limit, retry_after = 0, until }) {
    super(code, detail);
    this.status = status;
    this.errors = errors;
    this.retryAfter = retry_after;
    /** What went wrong, in words for people. */
    this.detail = detail;
    /** The name of the limit that was reached. */
    this.limit = limit ?? null;
    /** When a suspension ends, if it has an end. */
    this.until = until ?? null;
  }
}

/**
 * @template {string} Code
 * @param {Code} code
 * @returns {{code: Code, new (problem: Refusal): ApiError & {code: Code}}}
 */
const refusal = (code) => /** @type {any} */ (Object.assign(class extends ApiError {}, { code }));

export class MalformedJson extends refusal("malformed_json") {}
export class BadRequest extends refusal("bad_request") {}
export class NotAuthenticated extends refusal("not_authenticated") {}
export class InvalidCredentials extends refusal("invalid_credentials") {}
export class NotAPlayer extends refusal("not_a_player") {}
export class NotInvited extends refusal("not_invited") {}
export class ChallengeRefused extends refusal("challenge_refused") {}
export class MissingScope extends refusal("missing_scope") {}
export class AccountRequired extends refusal("account_required") {}
export class Suspended extends refusal("suspended") {}
export class NotPermitted extends refusal("not_permitted") {}
export class SignUpsClosed extends refusal("sign_ups_closed") {}
export class NotLeader extends refusal("not_leader") {}
export class NotManaged extends refusal("not_managed") {}
export class ClubCodeRequired extends refusal("club_code_required") {}
export class GuestsOff extends refusal("guests_off") {}
export class NotOrganiser extends refusal("not_organiser") {}
export class WrongKind extends refusal("wrong_kind") {}
export class EntryRefused extends refusal("entry_refused") {}
export class StaffOnly extends refusal("staff_only") {}
export class NotFound extends refusal("not_found") {}
export class MethodNotAllowed extends refusal("method_not_allowed") {}
export class RequestTimeout extends refusal("request_timeout") {}
export class Paused extends refusal("paused") {}
export class NotYourTurn extends refusal("not_your_turn") {}
export class AlreadyFired extends refusal("already_fired") {}
export class StaleShot extends refusal("stale_shot") {}
export class SalvoRequired extends refusal("salvo_required") {}
export class NotSalvo extends refusal("not_salvo") {}
export class WrongPhase extends refusal("wrong_phase") {}
export class GameOver extends refusal("game_over") {}
export class NotSlow extends refusal("not_slow") {}
export class AlreadyReady extends refusal("already_ready") {}
export class TableFull extends refusal("table_full") {}
export class UsernameTaken extends refusal("username_taken") {}
export class TooManyGames extends refusal("too_many_games") {}
export class TooManyTokens extends refusal("too_many_tokens") {}
export class TooManyApps extends refusal("too_many_apps") {}
export class TooManyWebhooks extends refusal("too_many_webhooks") {}
export class LastLeader extends refusal("last_leader") {}
export class ClubFull extends refusal("club_full") {}
export class TooManyClubs extends refusal("too_many_clubs") {}
export class TooManyBlocks extends refusal("too_many_blocks") {}
export class TooManyFollows extends refusal("too_many_follows") {}
export class TooManyTournaments extends refusal("too_many_tournaments") {}
export class TournamentFull extends refusal("tournament_full") {}
export class TooFewEntrants extends refusal("too_few_entrants") {}
export class CursorExpired extends refusal("cursor_expired") {}
export class LinkExpired extends refusal("link_expired") {}
export class TooLarge extends refusal("too_large") {}
export class UpgradeRequired extends refusal("upgrade_required") {}
export class HeadersTooLarge extends refusal("headers_too_large") {}
export class Invalid extends refusal("invalid") {}
export class InvalidSquare extends refusal("invalid_square") {}
export class IllegalFleet extends refusal("illegal_fleet") {}
export class IdempotencyMismatch extends refusal("idempotency_mismatch") {}
export class RateLimited extends refusal("rate_limited") {}
export class InternalError extends refusal("internal_error") {}
export class Unavailable extends refusal("unavailable") {}
