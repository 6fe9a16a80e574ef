"""Trains one policy for the whole team with PPO, and enters it in a tournament.

    pip install ./python sb3-contrib
    python python/examples/train.py --minutes 8

The policy learns only where to swim, and presses no letters. Its action mask forbids
any step after which the snorkeler could not reach the boat in time, so the policy does
not have to learn to come home.
"""

from __future__ import annotations

import argparse
import copy
import time
from typing import Any

import isnork
import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

# The first 9 actions press no letter. They are waiting and the eight directions.
STEPS = 9
# The number of creatures that an observation lists.
CREATURES = 4
# Rewards are divided by this number, because PPO learns best from rewards near 1.
POINTS_PER_REWARD = 100

OCEANS = isnork.batched_env(32, creatures=CREATURES, seed=1)
# The positions of features in an observation. The nine `returns` features start with
# `returns.wait`, and are in the same order as the actions.
CAN_STEP = OCEANS.features.index("can_step")
RETURNS = OCEANS.features.index("returns.wait")


def safe_steps(observations: dict[str, NDArray[Any]]) -> NDArray[np.bool_]:
    """Returns a mask of the steps that are legal and still let her reach the boat."""
    features = observations["observation"]
    is_legal = observations["action_mask"][..., :STEPS] == 1
    can_return = features[..., RETURNS : RETURNS + STEPS] == 1
    # In the middle of a step she can only wait, so waiting must stay allowed.
    is_under_way = features[..., CAN_STEP, None] == 0
    safe: NDArray[np.bool_] = is_legal & (can_return | is_under_way)
    return safe


class Snorkelers(VecEnv):  # type: ignore[misc]
    """Presents the oceans to Stable-Baselines3 as a vectorised environment.

    Each snorkeler in each ocean counts as one environment, so they all train one policy.
    """

    def __init__(self) -> None:
        self.shape = (OCEANS.oceans, len(OCEANS.seats))
        features = spaces.Box(-1, 1, (len(OCEANS.features),), np.float32)
        super().__init__(
            self.shape[0] * self.shape[1], features, spaces.Discrete(STEPS)
        )

    def reset(self) -> NDArray[Any]:
        return self.flatten(OCEANS.reset())

    def flatten(self, observations: dict[str, NDArray[Any]]) -> NDArray[Any]:
        """Returns a row of features for each snorkeler, and stores her action mask."""
        self.masks = safe_steps(observations).reshape(self.num_envs, STEPS)
        return observations["observation"].reshape(self.num_envs, -1)

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = actions.reshape(self.shape)

    def step_wait(self) -> tuple[Any, ...]:
        """Plays one minute, and starts new dives if that minute was the last."""
        observations, rewards, is_over = OCEANS.step(self.actions)
        if is_over:
            share = OCEANS.scores.sum() / OCEANS.ceilings.sum()
            print(f"share {share:.3f}", flush=True)
            observations = OCEANS.reset()

        scaled_rewards = rewards.ravel() / POINTS_PER_REWARD
        dones = np.full(self.num_envs, is_over)
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        return self.flatten(observations), scaled_rewards, dones, infos

    def env_method(self, method_name: str, *args: Any, **keywords: Any) -> Any:
        """Returns the action masks. MaskablePPO calls no method but `action_masks`."""
        return self.masks

    def get_attr(self, attr_name: str, indices: Any = None) -> list[None]:
        return [None] * int(self.num_envs)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * int(self.num_envs)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError

    def close(self) -> None:
        OCEANS.close()


def to_strategy(model: MaskablePPO) -> type:
    """Returns a strategy that plays with a copy of the model's current weights."""
    layers = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    network = copy.deepcopy(torch.nn.Sequential(*layers)).requires_grad_(False)

    class Learned(isnork.Policy):
        creatures = CREATURES

        def act(self, observation: dict[str, NDArray[Any]]) -> int:
            if not observation["observation"][CAN_STEP]:
                return isnork.action()  # Wait until the current step has ended.
            logits = network(torch.from_numpy(observation["observation"])).numpy()
            # Adding Gumbel noise and taking the largest logit draws an action from the
            # policy's distribution. Using her own generator makes the dive repeatable.
            noisy_logits = logits + self.rng.gumbel(size=STEPS)
            return int(
                np.where(safe_steps(observation), noisy_logits, -np.inf).argmax()
            )

    return Learned


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy, and rank it.")
    parser.add_argument("--minutes", type=float, default=8, help="the time to train")
    parser.add_argument("--seeds", type=int, default=50, help="the tournament's dives")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    model = MaskablePPO(
        "MlpPolicy",
        Snorkelers(),
        n_steps=96,
        batch_size=1024,
        n_epochs=2,
        learning_rate=1e-3,
        gamma=0.99,
        ent_coef=0.005,
        seed=1,
        device="cpu",
    )
    untrained = to_strategy(model)

    # The number of steps is never reached. The callback ends the training on time.
    deadline = time.monotonic() + 60 * arguments.minutes
    model.learn(10**12, callback=lambda *_: time.monotonic() < deadline)
    print(f"{model.num_timesteps:,} steps, in {time.process_time():.0f} s of CPU time")

    entries = {"trained": to_strategy(model), "untrained": untrained}
    result = isnork.tournament(
        strategy=["idle", "sweep"], entry=entries, seeds=arguments.seeds, threads=1
    )
    model.save(result.folder / "policy.zip")
    print(result)


if __name__ == "__main__":
    main()
