"""Upgrading during play, to a copy of this code in which games have one more column."""

import shutil
import time

from tests.bench.cluster.manual import ROOT

# HAProxy checks once a second.
TAKEN_BACK_AFTER = 2
FIELD = '\nGame.add_to_class("weather", models.TextField(null=True))\n'
HAS_IT = "SELECT count(*) FROM pg_attribute WHERE attrelid = 'games_game'::regclass AND attname = 'weather'"


def make(cluster):
    """Whatever is not copied is imported from this release."""
    release = cluster.folder / "next"
    shutil.copytree(ROOT / "games", release / "games")
    shutil.copy(ROOT / "manage.py", release)
    with (release / "games/models/games.py").open("a") as models:
        models.write(FIELD)
    cluster.release = release
    cluster.manage("makemigrations", "games")


def roll_over(cluster):
    make(cluster)
    assert cluster.database.ask(HAS_IT) == "0"
    assert "Backed up" in cluster.manage("upgrade")
    assert cluster.database.ask(HAS_IT) == "1"
    for host in [*cluster.webs, *cluster.workers]:
        old, host.processes = host.processes, []
        for process in old:
            process.terminate()
        for process in old:
            process.wait(30)
        cluster.start(host)
        time.sleep(TAKEN_BACK_AFTER)
