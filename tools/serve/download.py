"""Installs a conda-forge package: `python -m tools.serve.download SPEC PREFIX`.

It has a process of its own so that it can be stopped at any moment, and nothing else loads rattler.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def download(spec: str, prefix: Path) -> None:
    scratch = prefix / "downloading"
    records = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=scratch / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=scratch / "packages", show_progress=False)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    os.umask(0o022)  # Under root, another user runs these programs.
    try:
        asyncio.run(download(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # rattler's errors have no common base.
        sys.exit(str(error))
