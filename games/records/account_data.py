from accounts.data_parts import Part
from games.lobby.queries import seats_of
from games.records.queries import records_at

DOWNLOAD: dict[str, Part] = {"record": lambda account: records_at(seats_of(account.id, None), account.id)}
