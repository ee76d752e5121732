from django.urls import path

from accounts.mail import api

urlpatterns = [
    path("me/email", api.MyEmail.as_view()),
    path("email-confirmations", api.EmailConfirmations.as_view()),
    path("password-resets", api.PasswordResets.as_view()),
    path("password-resets/confirm", api.PasswordResetConfirmations.as_view()),
]
