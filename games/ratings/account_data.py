from accounts.data_parts import Part, each_row
from games.models import SeasonResult
from games.ratings.queries import history, present_change

DOWNLOAD: dict[str, Part] = {
    "rating_change": each_row(lambda account: history(account.id, None), present_change),
    "season_result": lambda account: iter(
        [
            SeasonResult.objects.filter(account=account).values(
                "season", "ruleset", "wins", "losses", "rating", "rank"
            )
        ]
    ),
}
