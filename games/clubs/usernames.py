"""Usernames for managed accounts. They say nothing of the member, and are too many to try."""

import secrets

from accounts.models import Account, FormerName, name_hash

ADJECTIVES = (
    "amber azure bold brave bright brisk calm clever coral daring eager fair gentle golden happy hardy jolly "
    "keen kind lively lucky merry mighty nimble noble plucky quick silver steady sunny swift witty"
)
ANIMALS = (
    "auk avocet beluga cod crab curlew dolphin egret eider gannet gull heron herring ibis lobster manta "
    "marlin narwhal octopus orca osprey otter pelican penguin petrel plover puffin salmon seal skua tern ray"
)


def unused(count: int) -> list[str]:
    """Deleted accounts' names are slow to look up, by design. Among 900 million, these hardly meet one."""
    found: set[str] = set()
    while len(found) < count:
        drawn = {name_hash(name): name for name in (_draw() for _ in range(count - len(found)))}
        held = Account.objects.filter(name_hash__in=drawn).values_list("name_hash", flat=True)
        taken = set(held.union(FormerName.objects.filter(name_hash__in=drawn).values_list("name_hash")))
        found |= {name for hashed, name in drawn.items() if hashed not in taken}
    return list(found)


def _draw() -> str:
    adjective, animal = (secrets.choice(words.split()) for words in (ADJECTIVES, ANIMALS))
    return f"{adjective}-{animal}-{100_000 + secrets.randbelow(900_000)}"
