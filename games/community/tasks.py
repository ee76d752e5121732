from core.background import sender
from games.community.notices import due_notices, send_next_notice


@sender("mail", rest=1, when=lambda: [due_notices()])
def send_notice() -> bool:
    return send_next_notice()
