"""The release and today's build, side by side: their commands, servers and programs."""

import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path

import rig
from release import RELEASED, RELEASED_PREFIX
from rig import PATIENCE

TODAY = rig.REPRISE
TODAY_PREFIX = Path(os.environ["REPRISE_PREFIX"])
PROGRAMS = Path(__file__).resolve().parent / "programs"
TCP, UDP = [], ["--udp"]
# Without it, today's build plays a new match by newer rules, to other hashes.
RELEASED_RULES = ["--engine-rules", 1]
# Something happens from the first tick, and the game does not end by itself.
ARENA = ["--game", "arena", "--set", "warmup=0", "--set", "score_limit=0", "--bots", 2]
PADDLES = ["--game", "paddles", "--set", "lives=99"]

scratch = tempfile.TemporaryDirectory()


def output(*command, code=0, timeout=PATIENCE):
    command = list(map(str, command))
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    assert done.returncode == code, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def report(*command, code=0):
    return json.loads(output(*command, "--json", code=code))


def ending(match):
    return match["ticks"], match["hash"]


@functools.cache
def built(project, prefix, own_names=False):
    """Builds a CMake project against an installation, and gives the folder of its programs."""
    folder = Path(tempfile.mkdtemp(dir=scratch.name))
    headers = sorted((RELEASED_PREFIX / "include").rglob("*.hpp"))
    assert headers
    lines = [f"#include <{path.relative_to(RELEASED_PREFIX / 'include')}>\n" for path in headers]
    (folder / "released_headers.hpp").write_text("".join(lines))
    options = [f"-DCMAKE_PREFIX_PATH={prefix}"]
    options += [f"-DCMAKE_PROJECT_INCLUDE={PROGRAMS}/own_names.cmake"] if own_names else []
    output("cmake", "-G", "Ninja", "-S", project, "-B", folder, *options)
    assert f"reprise_DIR:PATH={prefix}/" in (folder / "CMakeCache.txt").read_text()
    output("cmake", "--build", folder, timeout=10 * PATIENCE)
    return folder


class Server(rig.Server):
    """`serve`, of any build."""

    def __init__(self, case, binary, *arguments):
        self.binary = binary
        if binary == RELEASED:
            self.options = []  # It lacks those limits, and refuses --resume beside --step.
        super().__init__(case, *arguments)

    def play_until(self, name, ticks):
        rig.eventually(lambda: self.api(f"matches/{name}")[1].get("ticks", 0) >= ticks)


class Bots:
    """`bot`, of any build."""

    def __init__(self, server, binary, *arguments, token=None):
        self.process = server.case.start(
            *(binary, "bot", "--json", "--connect", server.ready["listen"]),
            *("--token", token or rig.token(), *arguments),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        server.case.addCleanup(self.process.stdout.close)
        server.case.addCleanup(self.process.stderr.close)

    def totals(self, code=0):
        printed, self.log = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == code, f"bot gave {self.process.returncode}:\n{self.log}"
        return json.loads(printed)


class Case(rig.Case):
    def assert_verifies(self, binary, match, *options):
        """`match` is what `run` printed, or a `match_ended`."""
        (file,) = report(binary, "verify", match["replay"], *options)["files"]
        self.assertGreater(match["ticks"], 0)
        self.assertEqual((file["status"], *ending(file)), ("ok", *ending(match)))

    def assert_played(self, bots, count, match):
        totals = bots.totals()
        self.assertEqual((totals["joined"], totals["failed"]), (count, 0))
        self.assertGreater(totals["snapshots"], 10 * count)
        self.assertEqual(totals["result"], match["result"])
        return totals

    def seats_that_acted(self, binary, match, since=0):
        lines = output(binary, "export", match["replay"], "--what", "actions").splitlines()
        # A release is not proof of input, since a server records one for a seat that drops.
        return {x["seat"] for x in map(json.loads, lines) if x["tick"] >= since and x["value"]}

    def serve_a_match(self, host, guest, *options, bots=2, link=TCP, ticks=240):
        """Gives the `match_ended` of a match that every bot saw to its end."""
        server = Server(self, host, "--matches", 1, "--ticks", ticks, *options)
        players = Bots(server, guest, "--count", bots, *link)
        match = server.event("match_ended")
        self.assert_played(players, bots, match)
        self.assertEqual((server.exit_code(), match["ticks"]), (0, ticks))
        self.assertEqual(len(server.all("joined")), bots)
        self.assertEqual(server.all("refused"), [])
        return match
