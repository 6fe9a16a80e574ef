"""Tests of the ways to see what a class was thinking, and where it went wrong."""

import json
import logging
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import isnork
import pytest
from conftest import PYTHON, unix_only

SMALL: dict[str, Any] = {"d": 8, "n": 2}

# A class that says something in every way that the replay shows.
TALKER = """
import isnork

class Snorkeler:
    def __init__(self, dive):
        self.index = dive["index"]
        print("ready", self.index)

    def act(self, turn):
        if turn["minute"] != 7:
            return {}
        print("snorkeler", self.index)
        marks = [{"cell": (1, self.index), "text": "eel"}]
        return {"letter": "E", "meaning": "an eel", "marks": marks}

if __name__ == "__main__":
    isnork.serve(Snorkeler)
"""


def thoughts_in(page: str) -> Any:
    """Parses the thoughts that a replay page embeds."""
    return json.loads(page.split('id="data-thoughts">')[1].split("</script>")[0])


def printed(page: str, snorkeler: int) -> list[tuple[int, str]]:
    """Returns the minute and the text of each line that a snorkeler printed."""
    thoughts = thoughts_in(page)
    entries = thoughts["snorkelers"][snorkeler]["printed"]["entries"]
    return [(minute, thoughts["texts"][text]) for minute, text in entries]


def test_a_class_has_the_same_thoughts_in_this_process_and_served() -> None:
    Path("talker.py").write_text(TALKER)
    loaded, served = (
        isnork.dive(strategy=strategy, **SMALL).replay.html
        for strategy in ["python:talker.py", f"exec:{PYTHON} talker.py"]
    )
    assert printed(loaded, 1) == [(0, "ready 1"), (7, "snorkeler 1")]
    assert {"an eel", "eel"} <= set(thoughts_in(loaded)["texts"])
    assert thoughts_in(served) == thoughts_in(loaded)


def test_logging_reaches_the_replay_and_still_reaches_its_stream(
    capsys: pytest.CaptureFixture[str],
) -> None:
    logger = logging.Logger("player")  # noqa: LOG001 - pytest watches the shared loggers
    logger.addHandler(logging.StreamHandler(sys.stderr))

    class Logging:
        def __init__(self, dive: Any) -> None:
            self.index = dive["index"]

        def act(self, turn: Any) -> None:
            if turn["minute"] == 3:
                logger.warning("from %d", self.index)
                print("no newline", end="")
            if turn["minute"] == 4 and self.index == 1:
                print("last words")
                raise ValueError

    with pytest.raises(isnork.RunError):
        isnork.dive(strategy=Logging, replay="dive.html", **SMALL)
    page = Path("dive.html").read_text(encoding="utf-8")
    assert printed(page, 1) == [(3, "from 1"), (3, "no newline"), (4, "last words")]
    assert "from 0\nfrom 1\n" in capsys.readouterr().err


def test_malformed_thoughts_fail_no_dive_and_get_one_warning() -> None:
    marks: list[Any] = []
    marks.append(marks)

    class Sloppy:
        def __init__(self, dive: Any) -> None:
            pass

        def act(self, turn: Any) -> Any:
            return {"goal": (0.5, float("nan")), "note": object(), "marks": marks}

    for command, options in [(isnork.dive, {}), (isnork.tournament, {"seeds": 3})]:
        with pytest.warns(isnork.IsnorkWarning) as warned:
            command(strategy=Sloppy, **options, **SMALL)
        [message] = [str(warning.message) for warning in warned]
        assert all(
            f"`{field}` must be" in message for field in ["goal", "note", "marks"]
        )


def ponder() -> None:
    """Never returns, and is not stopped by an ordinary exception."""
    while True:
        try:
            time.sleep(0.01)
        except Exception:  # noqa: BLE001, S112
            continue


class Hanger:
    def __init__(self, dive: Any) -> None:
        pass

    def act(self, turn: Any) -> None:
        if turn["minute"] == 5:
            ponder()


def test_a_class_that_hangs_fails_its_dive_with_its_stack() -> None:
    stack = r'(?s)minute 5: .*`act` within 1 s.*busy:\n  \| File ".*line \d+ in ponder\n.* in act$'
    with pytest.raises(isnork.RunError, match=stack):
        isnork.dive(strategy=Hanger, turn_limit=0.1, **SMALL)

    with pytest.warns(isnork.IsnorkWarning, match="in ponder"):
        result = isnork.tournament(
            strategy=[Hanger, "idle"], turn_limit=0.1, seeds=1, **SMALL
        )
    assert result.summary.column("failures") == [0, 1]


@unix_only
def test_a_class_that_sleeps_for_ever_on_the_main_thread_is_woken() -> None:
    class Sleeper(Hanger):
        def __init__(self, dive: Any) -> None:
            time.sleep(3600)

    with pytest.raises(isnork.RunError, match=r"(?s)`__init__` within 1 s.* in __init__$"):
        isnork.dive(strategy=Sleeper, startup_limit=0.1, n=1)


def test_a_class_stops_at_a_breakpoint_for_longer_than_the_time_limit() -> None:
    Path("paused.py").write_text(
        TALKER.replace('print("snorkeler", self.index)', "breakpoint()")
    )
    options = ["-n", "1", "--turn-limit", "0.1", "--replay", "dive.html"]
    process = subprocess.run(
        ["isnork", "dive", "--strategy", "python:paused.py", *options],
        input="p ('paused', turn['minute'])\n!import time; time.sleep(1.5)\ncontinue\n",
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert process.returncode == 0, process.stderr
    assert "('paused', 7)" in process.stderr
