"""A problem that arises on a page, such as too many wrong passwords, is shown as a page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from accounts.problems import Problem


class ProblemPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Problem):
            return None
        response = render(request, "accounts/problem.html", error.document(), status=error.status)
        if error.retry_after:
            response["Retry-After"] = str(error.retry_after)
        return response
