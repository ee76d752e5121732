from importlib import import_module

from django.apps import AppConfig


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Actions send tasks through whichever Celery application is current.
        import_module("config.celery")
