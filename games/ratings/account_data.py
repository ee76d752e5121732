from accounts.data_parts import Part, each_row
from games.ratings.queries import history, present_change

DOWNLOAD: dict[str, Part] = {
    "rating_change": each_row(lambda account: history(account.id, None), present_change),
    "season_result": lambda account: iter(
        [account.season_results.values("season", "ruleset", "wins", "losses", "rating", "rank")]
    ),
}
