from django.urls import path

from accounts.oauth.api import Apps, OneApp

urlpatterns = [
    path("apps", Apps.as_view()),
    path("apps/<name:app_id>", OneApp.as_view()),
]
