"""`backup` and `restore` on a machine whose client programs are newer than the server."""

import os
import subprocess

import psycopg
import pytest

from tests.support.service import clean_environment
from tests.support.template import copy_template
from tools.serve.postgres import postgres_user, start_postgres, temporary_folder
from tools.serve.processes import module_command
from tools.serve.programs import find_postgres
from tools.serve.supervisor import lock_folder, supervising


@pytest.mark.timeout(600)
def test_a_backup_by_postgres_18s_programs_is_restored_whole_or_not_at_all():
    with temporary_folder() as folder:
        copy_template(folder, clean_environment())
        with supervising(folder, lock_folder(folder), "test", temporary=True) as supervisor:
            url = start_postgres(supervisor)
            with psycopg.connect(url, autocommit=True) as database:
                if database.info.server_version >= 17_00_00:
                    pytest.skip("This machine has no Postgres older than 17.")
                own = supervisor.state.postgres_programs
                newer = str(find_postgres(supervisor, postgres_user(), 18))

                def manage(*arguments, path=(newer,)):
                    environment = {"DATABASE_URL": url, "SECRET_KEY": "x", "PATH": os.pathsep.join(path)}
                    done = subprocess.run(
                        module_command("manage", *arguments),
                        cwd=folder,
                        env=clean_environment() | environment | {"SEABATTLE_DATA": str(folder)},
                        capture_output=True,
                        text=True,
                    )
                    return done.stdout + done.stderr

                assert "Superuser created" in manage("createsuperuser", "--username", "ada", "--no-input")
                manage("backup", "sound")
                # No other connection may put this row back.
                database.execute("CREATE TABLE mine (pid int CHECK (pid = pg_backend_pid()))")
                database.execute("INSERT INTO mine VALUES (pg_backend_pid())")
                manage("backup", "rejected")
                database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

                assert "violates check constraint" in manage("restore", "rejected")
                # The server's own pg_restore comes first, and cannot read the newer file.
                assert "Restored 1 accounts" in manage("restore", "sound", path=(own, newer))
                assert database.execute("SELECT username FROM accounts_account").fetchall() == [("ada",)]
