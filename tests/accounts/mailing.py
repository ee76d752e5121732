"""An account's address, for tests with no worker."""

from accounts.mail.outbox import send_next_mail
from games.community.notices import send_next_notice
from tests.support.mail import token_in
from tests.support.players import PASSWORD, ok

ADA, NEW = "ada@mail.invalid", "another passphrase"


def send_all():
    while send_next_mail() | send_next_notice():
        pass


def ask(player, address):
    reply = player.put("/me/email", {"email": address, "password": PASSWORD})
    send_all()
    return reply


def confirm(player, post, address=ADA):
    ok(ask(player, address))
    ok(player.post("/email-confirmations", {"token": token_in(post.take(address))}), 204)


def reset_token(api, post, **whose):
    ok(api.post("/password-resets", whose or {"email": ADA}), 202)
    send_all()
    return token_in(post.take(ADA))


def reset(api, token):
    return api.post("/password-resets/confirm", {"token": token, "password": NEW})


def remove(player, post):
    """Gives the mail that tells of it."""
    ok(player.delete("/me/email", {"password": PASSWORD}), 204)
    send_all()
    return post.take(ADA)
