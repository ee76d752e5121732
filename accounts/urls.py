from django.urls import path

from accounts.api import AccountLog, OneToken, Password, Tokens

urlpatterns = [
    path("tokens", Tokens.as_view()),
    path("tokens/<name:token_id>", OneToken.as_view()),
    path("me/password", Password.as_view()),
    path("me/events", AccountLog.as_view()),
]
