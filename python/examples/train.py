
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

STEPS = 9
CREATURES = 4
POINTS_PER_REWARD = 100

OCEANS = isnork.batched_env(32, creatures=CREATURES, seed=1)
CAN_STEP = OCEANS.features.index("can_step")
RETURNS = OCEANS.features.index("returns.wait")


def safe_steps(observations: dict[str, NDArray[Any]]) -> NDArray[np.bool_]:
    features = observations["observation"]
    is_legal = observations["action_mask"][..., :STEPS] == 1
    can_return = features[..., RETURNS : RETURNS + STEPS] == 1
    is_under_way = features[..., CAN_STEP, None] == 0
    safe: NDArray[np.bool_] = is_legal & (can_return | is_under_way)
    return safe


class Snorkelers(VecEnv):  # type: ignore[misc]

    def __init__(self) -> None:
        self.shape = (OCEANS.oceans, len(OCEANS.seats))
        features = spaces.Box(-1, 1, (len(OCEANS.features),), np.float32)
        super().__init__(
            self.shape[0] * self.shape[1], features, spaces.Discrete(STEPS)
        )

    def reset(self) -> NDArray[Any]:
        return self.flatten(OCEANS.reset())

    def flatten(self, observations: dict[str, NDArray[Any]]) -> NDArray[Any]:
        self.masks = safe_steps(observations).reshape(self.num_envs, STEPS)
        return observations["observation"].reshape(self.num_envs, -1)

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = actions.reshape(self.shape)

    def step_wait(self) -> tuple[Any, ...]:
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
    layers = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    network = copy.deepcopy(torch.nn.Sequential(*layers)).requires_grad_(False)

    class Learned(isnork.Policy):
        creatures = CREATURES

        def act(self, observation: dict[str, NDArray[Any]]) -> int:
            if not observation["observation"][CAN_STEP]:
                return isnork.action()  # Wait until the current step has ended.
            logits = network(torch.from_numpy(observation["observation"])).numpy()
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
