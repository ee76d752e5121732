from core.background import sender
from games.community.notices import send_next_notice


@sender("mail", rest=1)
def send_notice() -> bool:
    return send_next_notice()
