from functools import cache

from accounts.webhooks.delivery import Courier
from core.background import sender

LOOK_EVERY = 0.5

_courier = cache(Courier)


@sender("webhooks", rest=LOOK_EVERY)
def call_webhooks() -> bool:
    return _courier().step(LOOK_EVERY)
