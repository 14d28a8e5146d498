"""The first release, taken from git's history. Run this file to build and install it."""

import shutil
import subprocess
import sys
from pathlib import Path

COMMIT = "ae7a1fa747ec479775e78ff41a85bac539aaf13d"
ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "build/released" / COMMIT[:12]
SOURCE = FOLDER / "source"
RELEASED_PREFIX = FOLDER / "install"
RELEASED = RELEASED_PREFIX / "bin/reprise"
NEEDED = """CMakeLists.txt README.md sim schema replay server scripts/cmake
    scripts/deploy/server.toml docs/tutorial docs/examples tests/package/sim_only
    tests/golden/config tests/golden/levels tests/golden/scripts""".split()


def extract(folder):
    git = ["git", "-C", ROOT]
    if subprocess.run([*git, "cat-file", "-e", COMMIT], capture_output=True).returncode != 0:
        sys.exit(
            f"The release, commit {COMMIT}, is not in this folder's git history.\n"
            "In a shallow clone, run `git fetch --unshallow`."
        )
    archive = subprocess.check_output([*git, "archive", COMMIT, *NEEDED])
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def install(prefix):
    build = FOLDER / "build"
    configure = ["cmake", "-G", "Ninja", "-S", SOURCE, "-B", build]
    configure += ["-DREPRISE_WEB=OFF", "-DREPRISE_TESTS=OFF"]
    # Quicker to compile than -O3, and no hash depends on it.
    configure += ["-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG"]
    quiet = {"check": True, "stdout": subprocess.DEVNULL}
    subprocess.run(configure, **quiet)
    subprocess.run(["cmake", "--build", build], check=True)
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], **quiet)


def once(make, folder):
    """The folder gets its name only when whole, so an interrupted run leaves nothing to reuse."""
    if not folder.exists():
        partial = FOLDER / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        make(partial)
        partial.rename(folder)


if __name__ == "__main__":
    once(extract, SOURCE)
    once(install, RELEASED_PREFIX)
