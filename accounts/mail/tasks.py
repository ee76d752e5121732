from accounts.mail.outbox import send_next_mail
from core.background import sender


@sender("mail", rest=1)
def send_mail() -> bool:
    return send_next_mail()
