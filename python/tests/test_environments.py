"""Tests of the PettingZoo environment and of the batched environment."""

import copy
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import isnork
import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

SMALL: dict[str, Any] = {"d": 8, "n": 3}
# A team in which `sweep` plays the middle seat, and agents play the other two.
MIXED: dict[str, Any] = {**SMALL, "strategy": "sweep", "strategy_seats": [1]}


def choose(observation: Any) -> int:
    """Returns an allowed action that depends on every number in the observation."""
    allowed = np.flatnonzero(observation["action_mask"])
    checksum = zlib.crc32(observation["observation"].tobytes())
    return int(allowed[checksum % len(allowed)])


class Chooser(isnork.Policy):
    """Plays `choose` as a strategy, so that a dive can be compared with an episode."""

    def act(self, observation: Any) -> int:
        return choose(observation)


def play(env: Any, policy: Any, seed: int = 1) -> tuple[float, Any]:
    """Plays one episode, and returns the sum of its rewards and its last infos."""
    observations, infos = env.reset(options={"dive_seed": seed})
    total = 0.0
    while env.agents:
        for agent in env.agents:
            assert env.observation_space(agent).contains(observations[agent])
        actions = {agent: policy(observations[agent]) for agent in env.agents}
        observations, rewards, _, _, infos = env.step(actions)
        total += sum(rewards.values())
    return total, infos


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, MIXED])
def test_the_environment_passes_pettingzoos_parallel_tests(options: Any) -> None:
    parallel_api_test(isnork.parallel_env(**options))
    parallel_seed_test(lambda: isnork.parallel_env(**options))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_environment_passes_pettingzoos_turn_based_test() -> None:
    api_test(parallel_to_aec(isnork.parallel_env(**SMALL)), num_cycles=500)


@pytest.mark.parametrize("options", [{}, {"rules": "classic", "mute": True, "r": 2.5}])
def test_an_episode_is_the_dive_of_its_seed(options: Any) -> None:
    env = isnork.parallel_env(**SMALL, **options)
    for seed in [4, 5, 40]:
        total, infos = play(env, choose, seed)
        dive = isnork.dive(**SMALL, **options, strategy=Chooser, seed=seed)
        assert total == dive.score
        assert infos["snorkeler_2"] == {"score": dive.score, "ceiling": dive.ceiling}


def test_a_seed_starts_a_generator_and_no_seed_means_entropy() -> None:
    def dive_seeds(env: Any, seed: int | None = None) -> list[int]:
        """Resets five times, the first time with `seed`, and returns the dives' seeds."""
        resets = [env.reset(seed=seed), *(env.reset() for _ in range(4))]
        return [infos["snorkeler_0"]["dive_seed"] for _, infos in resets]

    env = isnork.parallel_env(**SMALL)
    unseeded = []
    for _ in range(8):
        unseeded += dive_seeds(copy.deepcopy(env))
    seeded = []
    for seed in range(8):
        seeded += dive_seeds(env, seed)

    assert len({*unseeded, *seeded}) == 80
    assert min(unseeded + seeded) >= 10**15
    assert dive_seeds(isnork.parallel_env(**SMALL, seed=0)) == seeded[:5]


def test_seats_go_to_a_strategy_and_the_episode_has_a_replay() -> None:
    env = isnork.parallel_env(**MIXED, set={"danger_radius": 4})
    assert env.possible_agents == ["snorkeler_0", "snorkeler_2"]
    total, infos = play(env, lambda _: isnork.action())
    assert total == infos["snorkeler_0"]["score"]
    assert total > isnork.dive(**SMALL, strategy="idle").score
    env.replay().save("episode.html")
    page = Path("episode.html").read_text(encoding="utf-8")
    assert "agents in seats 0, 2, and sweep" in page
    assert play(copy.deepcopy(env), lambda _: 0)[0] == total


def test_a_class_can_have_seats() -> None:
    env = isnork.parallel_env(**SMALL, strategy=Chooser, strategy_seats=[0, 2])
    assert play(env, choose)[0] == isnork.dive(**SMALL, strategy=Chooser).score


def test_an_action_is_a_step_and_a_letter() -> None:
    env = isnork.parallel_env(n=2)
    env.reset()
    observations = env.step({"snorkeler_0": isnork.action("E", "Z"), "snorkeler_1": 0})[
        0
    ]
    # In the middle of a step she can only wait, with or without a letter.
    allowed = np.flatnonzero(observations["snorkeler_0"]["action_mask"])
    assert allowed.tolist() == list(range(0, 243, 9))
    assert (
        observations["snorkeler_1"]["observation"][env.features.index("team.1.letter")]
        == 1
    )

    observations = env.step(dict.fromkeys(env.agents, 0))[0]
    named = dict(zip(env.features, observations["snorkeler_0"]["observation"]))
    assert (named["x"], named["y"]) == (np.float32(1 / 30), 0)


def test_a_batch_plays_consecutive_seeds() -> None:
    env = isnork.batched_env(2, **SMALL)
    for seeds in ([1, 2], [3, 4]):
        observations = env.reset(dive_seed=seeds[0])
        totals = np.zeros(2)
        is_over = False
        assert observations["observation"].shape == (2, 3, len(env.features))
        while not is_over:
            # Actions may have any integer type, and need not be contiguous in memory.
            actions = np.empty((3, 2), np.uint8).T
            for place in np.ndindex(2, 3):
                observation = {
                    name: array[place] for name, array in observations.items()
                }
                actions[place] = choose(observation)
            observations, rewards, is_over = env.step(actions)
            totals += rewards.sum(axis=1)
        scores = [
            isnork.dive(**SMALL, strategy=Chooser, seed=seed).score for seed in seeds
        ]
        assert totals.tolist() == env.scores.tolist() == scores
    assert "seed 4" in env.replay(1).html


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n is 0"),
        ({"bord": "reef"}, "did you mean `board`"),
        ({"strategy": "pod"}, "needs strategy_seats="),
        ({"strategy_seats": [7]}, "there is no seat 7"),
        ({"strategy_seats": [-1]}, "a seat must be a whole number"),
        ({"strategy_seats": range(7)}, "leave at least one"),
        ({"creatures": 10**9}, "at most 10000 creatures"),
        ({"replay": "x.html"}, "takes no replay="),
    ],
)
def test_bad_options_are_refused(options: Any, message: str) -> None:
    with pytest.raises(isnork.InputError, match=message):
        isnork.parallel_env(**options)


def test_misuse_is_refused() -> None:
    env = isnork.batched_env(1, n=1)
    fresh = isnork.parallel_env(n=1)
    env.reset()
    misuses: list[tuple[Any, str]] = [
        (lambda: fresh.step({"snorkeler_0": 0}), "call reset"),
        (lambda: (fresh.reset(), fresh.step({})), "actions are due for"),
        (lambda: env.step([[243]]), "there is no action 243"),
        (lambda: env.step([[1.5]]), "whole numbers"),
        (lambda: env.step([[1], [1, 2]]), "whole numbers"),
        (lambda: env.reset(-1), "the seed must be"),
        (lambda: env.scores, "has not reached its last minute"),
        (env.replay, "has not reached its last minute"),
        (lambda: ThreadPoolExecutor().submit(env.step, [[0]]).result(), "thread"),
        (isnork.batched_env(10**12).reset, "oceans, not 1000000000000"),
    ]
    for misuse, message in misuses:
        with pytest.raises(isnork.InputError, match=message):
            misuse()
