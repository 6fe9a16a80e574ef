"""Tests that messages name keywords and calls, and never flags or shell commands."""

import ast
import re
import warnings
from pathlib import Path
from typing import Any

import isnork
import pytest
from conftest import Command

SMALL: dict[str, Any] = {"d": 4, "n": 1}
SPACE = [{"name": "x", "kind": "real", "low": 0, "high": 1, "default": 0}]
SECRET = "0123456789abcdef" * 2
SHELL = re.compile(r"(?<![\w-])(--[a-z]|-[dnr]\b)|isnork (dive|tune|report)|`report`")


def loss(values: Any, seed: int, instance: int = 0) -> float:
    return float(values["x"] + seed % 3)


class Crasher:
    PARAMETERS = (
        {"name": "size", "kind": "choice", "labels": ["010", 8, True], "default": 8},
        {"name": "rate", "kind": "real", "low": 0, "high": 1, "default": 0},
    )

    def __init__(self, dive: Any) -> None:
        raise ValueError(f"try --resume with {dive['parameters']}")

    def act(self, turn: Any) -> None:
        pass


def everything_said(name: str, keywords: Any) -> str:
    """Makes a call, and returns its warnings with its error or its text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            said = str(getattr(isnork, name)(**keywords))
        except isnork.Error as error:
            said = str(error)
    return "\n".join([*(str(warning.message) for warning in caught), said])


RESUME = {"out": "old", "resume": True}
FUNCTION = {"objective": loss, "space": SPACE}
SCRIPT = {"objective": "echo 1", "space": "space.toml"}


@pytest.mark.parametrize(
    ("name", "keywords", "expected"),
    [
        ("dive", {"set": {"nothing": 1}}, "set=: "),
        ("dive", {"turn_limit": 0}, "use no_time_limits=True"),
        ("dive", {"space": "space.toml"}, "space= is for a function or a script"),
        ("dive", {"strategy": "python:mine.py", "sandbox": True}, "no_sandbox=True"),
        ("strategies", {"write_space": "new.toml"}, "write_space= takes"),
        ("tournament", {"out": "old"}, "add resume=True to continue it or force=True"),
        ("tournament", {"out": "."}, "choose another out=, or add force=True"),
        ("tournament", {"threads": 0}, "threads= must be"),
        ("tournament", {"cluster": "here"}, "cluster= `here` is not"),
        ("tournament", {"entry": ["a="]}, "entry=: "),
        (
            "tournament",
            SMALL | {"set": {"altruism": 1}, "seeds": 1},
            "`altruism=1` in set=",
        ),
        ("tournament", {"set": ["caution=1", "caution=2"]}, "scan(vary=...)"),
        ("tournament", {"params": "space.toml"}, "space.toml"),
        ("tournament", {"minimise": True}, "minimise= is for a function"),
        ("tournament", {"add": {"a": "idle"}}, "the folder of one in out="),
        ("tournament", RESUME | {"n": 2}, "name it in add=, replace= or drop="),
        (
            "tournament",
            RESUME | {"suite": "builtin"},
            "suite= or board=, d=, r= and n=",
        ),
        ("tournament", RESUME | {"drop": ["x"]}, "drop=: the run has no entry"),
        ("tournament", RESUME | {"replace": {"x": "idle"}}, "replace=: the run has no"),
        ("tournament", RESUME | {"add": {"idle": "pod"}}, "or use replace="),
        ("tournament", RESUME | {"add": {"idle": "idle"}}, "replace= plays it anew"),
        (
            "tournament",
            RESUME | {"drop": ["idle"], "add": ["idle=pod"]},
            "twice in add=",
        ),
        (
            "tournament",
            SMALL | {"seeds": 1, "secret": SECRET},
            f'give secret="{SECRET}"',
        ),
        ("compare", {}, 'as in `compare("sweep", ("sweep", "best.toml"))`'),
        ("compare", {"fail_if_slower": -1}, "fail_if_slower= takes"),
        (
            "compare",
            SMALL | {"old": "idle", "new": "sweep", "seeds": 3, "no_replays": True},
            'isnork.dive(board="reef", d=4',
        ),
        ("scan", {}, 'as in vary="NAME"'),
        ("tune", {"time": 3}, "time= is `3`; write a time above 0 with its unit, such"),
        ("tune", {"solver": "magic"}, "solver=: there is no solver"),
        ("tune", {"bounds": {"caution": 3}}, '{"NAME": (LOW, HIGH)}'),
        ("tune", {"from_": 3}, "from_=3: "),
        ("tune", {"objective": "echo 1"}, "needs a file in space="),
        ("tune", {"space": SPACE}, "go with a function in objective="),
        ("tune", SCRIPT | {"strategy": "pod"}, "with objective= the only one"),
        ("tune", SCRIPT | {"objective": "'"}, "objective=: "),
        ("tune", SCRIPT | {"instances": "empty.txt"}, "leave out instances="),
        ("tune", FUNCTION | {"time": "1ms"}, "in place of time="),
        ("tune", RESUME | {"budget": 50}, 'from_="old" to begin with this one'),
    ],
)
def test_a_message_names_keywords(name: str, keywords: Any, expected: str) -> None:
    Path("space.toml").write_text(
        "[[parameters]]\nname = 'x'\nkind = 'integer'\nlow = 0\nhigh = 9"
    )
    Path("empty.txt").touch()
    isnork.tournament(strategy=["idle", "random"], seeds=1, out="old", **SMALL)
    said = everything_said(name, keywords)
    assert expected in said
    assert not SHELL.search(said), said


def test_the_advice_to_use_tuned_values_is_a_call_that_works() -> None:
    rash = {"set": {"danger_radius": 1.5}, "only": "danger_radius"}
    tuning = isnork.tune(
        strategy="sweep", d=15, n=1, board="kraken", budget=300, **rash
    )
    assert not SHELL.search(tuning.text), tuning.text
    call = tuning.text.partition("To use the values:\n")[2].splitlines()[0]
    assert eval(call).parameters == tuning.best


@pytest.mark.parametrize("name", ["tournament", "check"])
@pytest.mark.parametrize("size", ["010", True])
def test_a_failure_is_repeated_by_a_call_and_keeps_its_own_text(
    name: str, size: object
) -> None:
    class Local(Crasher):
        pass

    values = {"size": size, "rate": 0.25}
    keywords = {"strategy": Local, "seeds": 1, "set": values, "mute": True, **SMALL}
    if name == "check":
        said = isnork.check(**keywords)[0]["problems"][0]
    else:
        said = everything_said(name, keywords)
    own_text = f"try --resume with {values}"
    assert own_text in said
    assert not SHELL.search(said.replace("try --resume", "")), said

    (call,) = re.findall(r"isnork\.dive\(.*", said)
    assert "mute=True" in call
    with pytest.raises(isnork.RunError, match=re.escape(own_text)):
        eval(call)


def test_a_run_in_which_everything_fails_gives_a_call() -> None:
    said = everything_said("tune", {"strategy": Crasher, **SMALL})
    assert "to reproduce: isnork.dive(" in said


def test_paths_labels_and_commands_that_look_like_flags_stay_as_they_are() -> None:
    out = "add --force or --out"
    isnork.tournament(entry={"--resume": "idle"}, seeds=1, out=out, **SMALL)
    assert f"the folder {out} already" in everything_said("tournament", {"out": out})
    again = {"out": out, "resume": True, "add": {"--resume": "pod"}}
    assert "an entry `--resume` already" in everything_said("tournament", again)
    player = "exec:no-such-program --seed 3"
    assert player in everything_said("dive", {"strategy": player})


def test_a_report_is_the_same_from_python_and_from_the_command(
    command: Command,
) -> None:
    run = isnork.tournament(strategy="idle", seeds=1, secret=SECRET, **SMALL)
    assert "give --secret 0123" in run.report
    assert "give --secret 0123" in command(f"report {run.folder}").stdout
    assert (run.folder / "report.html").read_bytes().decode() == run.report


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "the function `loss`; pass objective=, space= and instances= again"),
        (FUNCTION, "its instances; pass the same instances= again"),
        (
            {"objective": lambda values, seed, instance: 0, "space": SPACE},
            "a third argument needs instances=",
        ),
    ],
)
def test_a_resume_says_what_it_needs_again(keywords: Any, message: str) -> None:
    isnork.tune(objective=loss, space=SPACE, instances=[1, 2], budget=50, out="run")
    with pytest.raises(isnork.InputError, match=message):
        isnork.tune(**keywords, out="run", resume=True)


def test_a_resume_asks_for_a_class_that_no_file_holds() -> None:
    class Idler(isnork.Policy):
        def act(self, observation: Any) -> int:
            return 0

    isnork.tournament(strategy=Idler, seeds=1, **SMALL)
    with pytest.raises(isnork.InputError, match="cannot store the class `Idler`"):
        isnork.tournament(resume=True, seeds=2)


def test_an_interrupt_before_a_forced_run_begins_does_not_advise_a_resume(
    capsys: Any,
) -> None:
    def interrupt(values: Any, seed: int) -> float:
        raise KeyboardInterrupt

    isnork.tune(objective=loss, space=SPACE, budget=50, out="run")
    with pytest.raises(KeyboardInterrupt):
        isnork.tune(objective=interrupt, space=SPACE, out="run", force=True)
    assert "repeat the call" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("space", "expected"),
    [
        ({"x": (0.5, 2)}, {"name": "x", "kind": "real", "low": 0.5, "high": 2}),
        ({"x": [1, 4]}, {"name": "x", "kind": "integer", "low": 1, "high": 4}),
        ({"x": range(1, 5)}, {"name": "x", "kind": "integer", "low": 1, "high": 4}),
        ({"x": [1, 2, 4]}, {"name": "x", "kind": "choice", "labels": [1, 2, 4]}),
        ({"x": object()}, {"name": "x", "kind": "real", "low": 0, "high": 1}),
        (SPACE[0], SPACE[0]),
    ],
)
def test_a_dict_as_the_space_is_answered_with_a_list_that_works(
    space: Any, expected: Any
) -> None:
    with pytest.raises(isnork.InputError, match="space= must be a list") as raised:
        isnork.tune(objective=loss, space=space)
    suggestion = ast.literal_eval(str(raised.value).partition("\n")[2])
    assert suggestion == [expected]
    assert isnork.tune(objective=loss, space=suggestion, budget=50).is_finished
