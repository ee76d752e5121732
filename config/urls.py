from django.urls import include, path, re_path

from config.health import readyz
from config.metrics import metrics
from games.admin.site import site
from games.api import reference
from games.api.index import Index

urlpatterns = [
    path("api/v1", Index.as_view()),
    path("api/v1/", include("games.api.urls")),
    re_path(r"^api/schema/?$", reference.schema),
    re_path(r"^api/docs/?$", reference.docs),
    path("readyz", readyz),
    path("metrics", metrics),
    path("", include("accounts.oauth.views")),
    path("admin/", site.urls),
    path("", include("games.pages")),
]
