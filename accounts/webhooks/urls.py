from django.urls import path

from accounts.webhooks import api

urlpatterns = [
    path("webhooks", api.Webhooks.as_view()),
    path("webhooks/<name:webhook_id>", api.OneWebhook.as_view()),
    path("webhooks/<name:webhook_id>/test", api.WebhookTests.as_view()),
    path("webhooks/<name:webhook_id>/deliveries", api.Deliveries.as_view()),
]
