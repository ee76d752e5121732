"""The API's own address, for whoever opens it first."""

from django.conf import settings
from django.http import HttpResponse
from rest_framework import serializers as fields
from rest_framework.request import Request

from core.api.replies import reply
from core.api.routes import Open, Operation, Route
from core.api.shapes import Shape

INDEX = {"name": "Sea Battle", "docs": "/api/docs", "schema": "/api/schema"}


class Directions(Shape):
    name = fields.CharField()
    version = fields.CharField(help_text="The release that this service runs.")
    docs = fields.CharField()
    schema = fields.CharField()


class Index(Route):
    tag = "Service"

    @Operation("get_index", Open.TO_ANYONE, {200: Directions})
    def get(self, request: Request) -> HttpResponse:
        """Find the version, the reference and the schema."""
        return reply({**INDEX, "version": settings.VERSION})
