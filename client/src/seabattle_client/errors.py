"""What the client raises when a request fails. Each of the API's error codes has a class of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime


class SeaBattleError(Exception):
    pass


class Unreachable(SeaBattleError):
    """No answer came. A request that is not safe to repeat may still have been carried out."""


class BadReply(SeaBattleError):
    """The answer is not one of the API's. The address is probably that of something else."""


class BadRecord(SeaBattleError):
    """The message names the first thing that is wrong with a record."""


class SignInRefused(SeaBattleError):
    """`error` is OAuth's word for why, such as `access_denied` or `expired_token`."""

    def __init__(self, error: str, description: str) -> None:
        super().__init__(description)
        self.error = error


@dataclass(frozen=True, kw_only=True)
class FieldError:
    field: str
    code: str
    detail: str


class ApiError(SeaBattleError):
    """A refusal. One whose `code` is newer than this client is raised as this class itself."""

    code: str
    status: int
    errors: Sequence[FieldError] = ()
    limit: str | None = None
    retry_after: float | None = None
    until: datetime | None = None

    @property
    def detail(self) -> str:
        return str(self)


class MalformedJson(ApiError):
    code = "malformed_json"


class BadRequest(ApiError):
    code = "bad_request"


class NotAuthenticated(ApiError):
    code = "not_authenticated"


class InvalidCredentials(ApiError):
    code = "invalid_credentials"


class NotAPlayer(ApiError):
    code = "not_a_player"


class NotInvited(ApiError):
    code = "not_invited"


class ChallengeRefused(ApiError):
    code = "challenge_refused"


class MissingScope(ApiError):
    code = "missing_scope"


class AccountRequired(ApiError):
    code = "account_required"


class Suspended(ApiError):
    code = "suspended"


class NotPermitted(ApiError):
    code = "not_permitted"


class SignUpsClosed(ApiError):
    code = "sign_ups_closed"


class NotLeader(ApiError):
    code = "not_leader"


class NotManaged(ApiError):
    code = "not_managed"


class ClubCodeRequired(ApiError):
    code = "club_code_required"


class GuestsOff(ApiError):
    code = "guests_off"


class NotOrganiser(ApiError):
    code = "not_organiser"


class WrongKind(ApiError):
    code = "wrong_kind"


class EntryRefused(ApiError):
    code = "entry_refused"


class StaffOnly(ApiError):
    code = "staff_only"


class NotFound(ApiError):
    code = "not_found"


class MethodNotAllowed(ApiError):
    code = "method_not_allowed"


class RequestTimeout(ApiError):
    code = "request_timeout"


class Paused(ApiError):
    code = "paused"


class NotYourTurn(ApiError):
    code = "not_your_turn"


class AlreadyFired(ApiError):
    code = "already_fired"


class StaleShot(ApiError):
    code = "stale_shot"


class SalvoRequired(ApiError):
    code = "salvo_required"


class NotSalvo(ApiError):
    code = "not_salvo"


class WrongPhase(ApiError):
    code = "wrong_phase"


class GameOver(ApiError):
    code = "game_over"


class NotSlow(ApiError):
    code = "not_slow"


class AlreadyReady(ApiError):
    code = "already_ready"


class TableFull(ApiError):
    code = "table_full"


class UsernameTaken(ApiError):
    code = "username_taken"


class TooManyGames(ApiError):
    code = "too_many_games"


class TooManyTokens(ApiError):
    code = "too_many_tokens"


class TooManyApps(ApiError):
    code = "too_many_apps"


class TooManyWebhooks(ApiError):
    code = "too_many_webhooks"


class LastLeader(ApiError):
    code = "last_leader"


class ClubFull(ApiError):
    code = "club_full"


class TooManyClubs(ApiError):
    code = "too_many_clubs"


class TooManyBlocks(ApiError):
    code = "too_many_blocks"


class TooManyFollows(ApiError):
    code = "too_many_follows"


class TooManyTournaments(ApiError):
    code = "too_many_tournaments"


class TournamentFull(ApiError):
    code = "tournament_full"


class TooFewEntrants(ApiError):
    code = "too_few_entrants"


class CursorExpired(ApiError):
    code = "cursor_expired"


class LinkExpired(ApiError):
    code = "link_expired"


class TooLarge(ApiError):
    code = "too_large"


class UpgradeRequired(ApiError):
    code = "upgrade_required"


class HeadersTooLarge(ApiError):
    code = "headers_too_large"


class Invalid(ApiError):
    code = "invalid"


class InvalidSquare(ApiError):
    code = "invalid_square"


class IllegalFleet(ApiError):
    code = "illegal_fleet"


class IdempotencyMismatch(ApiError):
    code = "idempotency_mismatch"


class RateLimited(ApiError):
    code = "rate_limited"


class InternalError(ApiError):
    code = "internal_error"


class Unavailable(ApiError):
    code = "unavailable"
