from django.urls import include, path, re_path

from config.monitoring import metrics, readyz
from games.api import asyncapi, schema, staff_schema
from games.api.index import Index
from games.staff.admin.site import site

urlpatterns = [
    path("api/v1", Index.as_view()),
    path("api/v1/", include("games.api.urls")),
    path("api/v1/staff/", include("games.staff.api.urls")),
    re_path(r"^api/staff/schema/?$", staff_schema.schema),
    re_path(r"^api/staff/docs/?$", staff_schema.docs),
    re_path(r"^api/schema/?$", schema.schema),
    re_path(r"^api/asyncapi/?$", asyncapi.asyncapi),
    re_path(r"^api/docs/?$", schema.docs),
    path("readyz", readyz),
    path("metrics", metrics),
    path("", include("accounts.oauth.views")),
    path("", include("accounts.mail.views")),
    path("", include("manual.views")),
    path("admin/", site.urls),
    path("", include("games.pages")),
]
