"""Run as root. It needs haproxy, nftables, vde-switch, vde-wirefilter, iproute2, and Node."""

import argparse
import os
import shutil
import sys
import time
from pathlib import Path

from tests.bench.cluster.checks import Findings
from tests.bench.cluster.faults import FAULTS
from tests.bench.cluster.hosts import Cluster
from tests.bench.cluster.load import Load
from tests.bench.cluster.network import end_all_that_was_started, enter_a_sealed_network
from tools.serve.postgres import temporary_folder

COLUMNS = {
    "fired": "Shots",
    "retried": "Retries",
    "post_failed": "Failed POSTs",
    "player_away": "Away",
    "deadline_extended": "Extended",
    "timed_out": "Time-outs",
}
# An upgrade may cause none of these.
NOTICEABLE = ("post_failed", "player_away", "deadline_extended")


def play_through(cluster, faults, games):
    """Gives the players' notes, and when each fault began and was over."""
    cluster.set_up()
    load, spans = Load(games, cluster.folder / "players"), {}
    load.until_every_game_moves()
    for name in faults:
        print(time.strftime("%X"), name, file=sys.stderr)
        began = time.time()
        FAULTS[name](cluster)
        cluster.until_well()
        load.until_every_game_moves()
        spans[name] = began, time.time()
    load.finish()
    return load.notes, spans


def report(findings, spans):
    """Prints the table, and gives all that went wrong."""
    wrongs = list(findings.wrongs())
    print(f"| Fault | Longest wait, s | {' | '.join(COLUMNS.values())} |")
    for name, span in spans.items():
        longest, counts = findings.between(*span)
        print(f"| {name} | {longest:.1f} | {' | '.join(str(counts[kind]) for kind in COLUMNS)} |")
        if name == "upgrade":
            wrongs += [f"The upgrade caused {counts[kind]} of {kind}." for kind in NOTICEABLE if counts[kind]]
    notes = findings.notes
    print(
        f"{len(findings.logs)} games, {len(notes['fired'])} acknowledged shots, {len(notes['heard'])} events "
        f"heard, {len(notes['posted'])} POSTs without retries. Load average: {os.getloadavg()[1]:.1f}."
    )
    return wrongs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fault", action="append", choices=FAULTS, help="only this one; may be repeated")
    parser.add_argument("--games", type=int, default=200, help="how many at once")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep every process's log")
    options = parser.parse_args()
    enter_a_sealed_network()
    with temporary_folder() as folder:
        folder.chmod(0o711)
        cluster = Cluster(folder)
        try:
            notes, spans = play_through(cluster, options.fault or FAULTS, options.games)
            wrongs = report(Findings(cluster.http, notes), spans)
        finally:
            end_all_that_was_started()
            for log in folder.glob("*/*.log") if options.logs else ():
                options.logs.mkdir(parents=True, exist_ok=True)
                shutil.copy(log, options.logs / f"{log.parent.name}-{log.name}")
    print(
        "\n".join(wrongs) or "No shot was lost or doubled, every event came once, and nobody had a time-out."
    )
    sys.exit(bool(wrongs))


main()
