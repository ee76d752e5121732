"""The page at /sandbox/. Its script uses only the API."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from games.pages import page


@require_safe
def sandbox(request: HttpRequest) -> HttpResponse:
    return page(request, "sandbox/index.html")


urlpatterns = [path("sandbox/", sandbox)]
