"""A problem that arises on a page, such as too many wrong passwords, is shown as a page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from core import sql
from core.problems import Problem, unavailable


class ProblemPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if sql.is_database_failure(error) or sql.is_lock_timeout(error):
            error = unavailable()
        if not isinstance(error, Problem):
            return None
        response = render(request, "accounts/problem.html", error.document(), status=error.status)
        if error.retry_after:
            response["Retry-After"] = str(error.retry_after)
        return response
