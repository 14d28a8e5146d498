"""Trains PPO to play paddles against `wander`, and saves its weights and its learning curve."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from policy import ACTIONS, DECIDE_EVERY
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

import reprise


class Curve(BaseCallback):
    """Notes the share of games won, once in 100 games."""

    def __init__(self) -> None:
        super().__init__()
        self.began = time.monotonic()
        self.wins: list[bool] = []
        self.points: list[tuple[int, float]] = []

    def _on_step(self) -> bool:
        self.wins += [info["won"] for info in self.locals["infos"] if "won" in info]
        if len(self.wins) >= 100:
            share, self.wins = float(np.mean(self.wins)), []
            self.points.append((self.num_timesteps, share))
            seconds = time.monotonic() - self.began
            print(f"{seconds:4.0f} s {self.num_timesteps:10,} steps: won {share:.0%}", flush=True)
        return True


def save_weights(model: PPO, path: Path) -> None:
    """Each layer of the policy as a matrix, with its bias as the last column."""
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    layers = [module for module in modules if isinstance(module, torch.nn.Linear)]
    np.savez(path, *(torch.column_stack([x.weight, x.bias]).detach().numpy() for x in layers))


def draw(points: list[tuple[int, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([steps / 1e6 for steps, _ in points], [100 * share for _, share in points])
    axes.set(xlabel="millions of decisions", ylabel="% of games won", ylim=(0, 102), xlim=0)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=600_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("paddles.npz"), help="for the weights")
    parser.add_argument("--curve", type=Path, help="a picture to draw, which needs Matplotlib")
    options = parser.parse_args()

    torch.set_num_threads(1)  # a network this small is slower on more
    envs = reprise.make_sb3(
        "paddles", 64, opponent="wander", actions=ACTIONS, decide_every=DECIDE_EVERY
    )
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=128,
        batch_size=1024,
        n_epochs=4,
        learning_rate=2e-3,
        gamma=0.97,
        ent_coef=0.003,
        seed=options.seed,
        device="cpu",
    )
    curve = Curve()
    model.learn(options.steps, curve)
    save_weights(model, options.out)
    if options.curve:
        draw(curve.points, options.curve)


if __name__ == "__main__":
    main()
