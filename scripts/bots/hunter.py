#!/usr/bin/env python3
"""An arena bot that runs at the nearest player and fires.

reprise run --brain 'exec:python3 scripts/bots/hunter.py' --brain wander
"""

import json
import math
import sys
from typing import Any


def decide(state: dict[str, Any]) -> list[str]:
    alive = [player for player in state["players"] if player["position"]]
    mine = [player["position"] for player in alive if player["seat"] == state["seat"]]
    others = [player["position"] for player in alive if player["seat"] != state["seat"]]
    if not mine or not others:
        return ["release"]

    target = min(others, key=lambda position: math.dist(position, mine[0]))
    east, up, south = (there - here for there, here in zip(target, mine[0]))
    yaw = math.degrees(math.atan2(-east, -south))  # 0 faces -Z, and positive turns left
    pitch = math.degrees(math.atan2(up - 0.6, math.hypot(east, south)))  # from eye to chest
    left = state["tick"] // 120 % 2  # sidestep, to get round boxes
    sidestep = ["down KeyA", "up KeyD"] if left else ["down KeyD", "up KeyA"]
    return [f"aim {yaw:.2f} {pitch:.2f}", "down KeyW", "down Mouse0", *sidestep]


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "observe":
        print(json.dumps({"events": decide(message)}), flush=True)
