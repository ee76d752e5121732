"""What every staff route does first: find the staff token, and act within its permissions."""

from typing import Any, ClassVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from accounts.models import Account, Token
from core.api.callers import Open
from core.api.routes import Operation, Route
from core.problems import Problem
from games.engine.state import Refused
from games.models.staff import acting_token
from games.staff.admin.base import DetailAdmin
from games.staff.authority import require, to_view
from games.staff.declaring import StaffAction, for_staff
from games.staff.queries import account_called
from games.staff.tokens import staff_tokens


def staff_operation(name: str, replies: Any, *errors: str, **more: Any) -> Operation:
    return Operation(name, Open.TO_STAFF, replies, errors=["missing_scope", "not_permitted", *errors], **more)


class StaffRoute(Route):
    token: Token

    @property
    def staff(self) -> Account:
        return self.token.account

    def admit(self) -> None:
        token = staff_tokens().filter(id=self.me.token_id).first()
        if token is None:
            advice = "Make one in the admin, under Tokens, or with `seabattle staff-token`."
            raise Problem("missing_scope", f"This needs a staff token. {advice}")
        if not token.account.is_staff:
            raise Problem("not_authenticated", "This token's owner is no longer staff.")
        self.token = token
        # The admin's pages ask the request who is looking.
        self.request._request.user = token.account
        acting_token.set(token)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        finally:
            acting_token.set(None)

    def explain(self, error: Exception) -> Exception:
        match error:
            case PermissionDenied():
                return Problem("not_permitted", str(error))
            case Refused():
                return Problem(error.code, for_staff(error))
        return error


class PageRoute(StaffRoute):
    """A route that shows what one of the admin's pages does."""

    page: ClassVar[DetailAdmin]
    # What its POST or PATCH does.
    action: ClassVar[StaffAction | None] = None

    def admit(self) -> None:
        super().admit()
        require(self.staff, to_view(self.page.model))

    def find(self, subject_id: str) -> Any:
        return self.page.subject_for(self.request._request, subject_id)

    def subject(self) -> Any:
        """What the address names."""
        if "username" in self.kwargs:
            found = account_called(self.kwargs["username"])
        else:
            found = self.find(self.kwargs.get("id", ""))
        if found is None:
            raise Problem("not_found", f"There is no such {self.page.opts.verbose_name} that you can see.")
        return found
