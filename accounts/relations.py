"""What accounts have chosen about each other. It changes under the lock of each account that it names."""

from collections.abc import Collection

from django.db.models import Q

from accounts.models import Block, Follow, Kind, Preferences


def preferences_of(account_id: str) -> Preferences:
    return Preferences.objects.filter(account=account_id).first() or Preferences(account_id=account_id)


def takes_slow_games(preferences: Preferences, kind: str) -> bool:
    return kind != Kind.BOT if preferences.slow_games is None else preferences.slow_games


def blocks(account_id: str, other_id: str) -> bool:
    return Block.objects.filter(account=account_id, other=other_id).exists()


def either_blocks(one: str, other: str) -> bool:
    return Block.objects.filter(Q(account=one, other=other) | Q(account=other, other=one)).exists()


def blocks_among(account_ids: Collection[str]) -> set[frozenset[str]]:
    among = Block.objects.filter(account__in=account_ids, other__in=account_ids)
    return set(map(frozenset, among.values_list("account", "other")))


def follows(account_id: str, other_id: str) -> bool:
    return Follow.objects.filter(account=account_id, other=other_id).exists()
