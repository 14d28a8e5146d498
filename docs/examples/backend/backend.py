"""A studio's backend in miniature: it makes matches for two, lets them in, and rates them.

    POST /play     {"ticket": "t1", "users": ["ada", "bob"]} gives a token for each
    POST /results  is where the server's --results-url points
    GET  /ratings

A real one would know who is asking, and give each user only its own token.
"""

import argparse
import hmac
import json
import sqlite3
import time
import urllib.error
import urllib.request
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import jwt

SCHEMA = """
CREATE TABLE IF NOT EXISTS results (id TEXT PRIMARY KEY, ticket TEXT);
CREATE TABLE IF NOT EXISTS ratings (user TEXT PRIMARY KEY, rating REAL, matches INTEGER);
"""


def mint(**claims: Any) -> str:
    claims |= {"aud": "reprise", "exp": int(time.time()) + 300}
    return jwt.encode(claims, secret, algorithm="HS256")


def play(ticket: str, users: list[str]) -> dict[str, Any]:
    """Asking again with the same ticket gives the same match, so a caller may simply retry."""
    roster = [{"user": user, "name": user, "team": team} for team, user in enumerate(users)]
    body = {"name": ticket, "metadata": {"ticket": ticket}, "users": roster, "wait": 30}
    headers = {"Authorization": f"Bearer {mint(admin=True)}", "Idempotency-Key": ticket}
    request = urllib.request.Request(f"{server}/api/matches", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=10) as answer:
        match = json.load(answer)
    if match.get("ended"):
        return {"tokens": {}}
    key = match["server_key"]
    return {"tokens": {user: f"{mint(sub=user, match=ticket)}~{key}" for user in users}}


def rate(database: sqlite3.Connection, result: dict[str, Any]) -> None:
    """A result may come twice. Its id and its effect are stored together, so it counts once."""
    row = (result["id"], result["metadata"].get("ticket"))
    is_new = database.execute("INSERT OR IGNORE INTO results VALUES (?, ?)", row).rowcount
    players = [player for player in result["players"] if player["user"]]
    if not is_new or not result["result"] or len(players) != 2:
        return
    users = [player["user"] for player in players]
    database.executemany("INSERT OR IGNORE INTO ratings VALUES (?, 1000, 0)", zip(users))
    query = "SELECT rating FROM ratings WHERE user = ?"
    first, second = (database.execute(query, [user]).fetchone()[0] for user in users)
    # One who stayed beats one who did not, whatever the score.
    stayed = [p["left"] is None and not (p["forfeited"] or p["away"]) for p in players]
    a, b = ((stays, p["won"], p["score"] or 0) for stays, p in zip(stayed, players))
    change = 32 * ((a > b) + (a == b) / 2 - 1 / (1 + 10 ** ((second - first) / 400)))
    update = "UPDATE ratings SET rating = rating + ?, matches = matches + 1 WHERE user = ?"
    database.executemany(update, zip((change, -change), users))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute("SELECT * FROM ratings ORDER BY rating DESC").fetchall()
        self.answer(200, [dict(zip(("user", "rating", "matches"), row)) for row in rows])

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        signature = b"sha256=" + hmac.new(secret, body, "sha256").hexdigest().encode()
        if self.path == "/play":
            try:
                self.answer(200, play(**json.loads(body)))
            except urllib.error.HTTPError as error:
                self.answer(502, {"error": f"no match was made: {error.read().decode()}"})
            except (OSError, ValueError) as error:
                self.answer(502, {"error": f"no match was made: {error}"})
        elif hmac.compare_digest(self.headers.get("Reprise-Signature", "").encode(), signature):
            with closing(sqlite3.connect(path)) as database, database:
                rate(database, json.loads(body))
            self.answer(200, {})  # Only now that it is committed may the server forget it.
        else:
            self.answer(403, {"error": "the signature is wrong"})

    def answer(self, status: int, content: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Makes matches, and rates their players.")
    parser.add_argument("--secret-file", type=Path, required=True)
    parser.add_argument("--server", default="http://127.0.0.1:8080")
    parser.add_argument("--database", default="ratings.db")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    secret = options.secret_file.read_text("utf-8-sig").strip().encode()
    server, path = options.server, options.database
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(SCHEMA)
    ThreadingHTTPServer(("127.0.0.1", options.port), Handler).serve_forever()
