from importlib import import_module

from django.apps import AppConfig

from core import subjects


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        subjects.gather()
        # Actions send tasks through whichever Celery application is current.
        import_module("config.celery")
