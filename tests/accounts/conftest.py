import pytest

from config import environment
from tests.support.mail import Mailbox


@pytest.fixture
def post(api, settings, monkeypatch):
    with Mailbox() as mailbox:
        monkeypatch.setenv("EMAIL_URL", mailbox.url)
        for name, value in environment.mail_server(None).items():
            setattr(settings, name, value)
        settings.SITE_URL = "http://testserver"
        yield mailbox
