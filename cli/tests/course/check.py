"""Tests the host for the course's Java players, using the players in src/.

The tests need a JDK, version 17 or later. Set the environment variable ISNORK
to the path of the isnork program, and run this file with any of unittest's
options.
"""

import collections
import csv
import itertools
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import NamedTuple

ISNORK = Path(os.environ["ISNORK"]).resolve()
SOURCES = Path(__file__).resolve().parent / "src"
# All tests share one cache of compiled classes, so the host is compiled only once.
CACHE = tempfile.TemporaryDirectory()

# A player that prints everything that it is shown.
PROBE = "course:isnork.probe.Probe src"
# A simple player, into which tests insert Java code.
SWIMMER = "course:isnork.old.Swimmer src"
# Part of the note that isnork prints, once, about course players.
CAVEAT = "written for --rules classic"

Cell = tuple[int, int]


class Species(NamedTuple):
    """A row of a board file."""

    name: str
    happiness: int
    dangerous: bool
    moves: bool
    min_count: int
    max_count: int


BOARD = [
    Species("Clam", 5, False, False, 6, 9),
    Species('Raie "léopard"', 30, True, True, 3, 4),
    Species("Urchin", 7, True, False, 5, 5),
    Species("Wrasse", 11, False, True, 4, 6),
]
# The setting of the probe's dives.
D, R, N = 5, 3, 3
MINUTES = 481
BOAT = (0, 0)
# In the course's coordinates, north is -y.
STEPS = {
    "E": (1, 0),
    "NE": (1, -1),
    "N": (0, -1),
    "NW": (-1, -1),
    "W": (-1, 0),
    "SW": (-1, 1),
    "S": (0, 1),
    "SE": (1, 1),
}
STEP_BY_OFFSET = {offset: name for name, offset in STEPS.items()}


def java_point(cell: Cell, java_class: str = "Double") -> str:
    """Returns a cell as the probe prints it, with the name of its Java class."""
    return f"{java_class} {float(cell[0])} {float(cell[1])}"


def java_line(*fields: object) -> str:
    """Returns the line that the probe prints for these values."""
    java_words = {"True": "true", "False": "false", "None": "null"}
    return "|".join(java_words.get(str(field), str(field)) for field in fields)


def results(output: str) -> str:
    """Returns the part of `dive --json` that does not name the strategy."""
    return output.split('"score"')[1]


class CourseTest(unittest.TestCase):
    """Gives each test a folder with a copy of src/ and a board file."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.src = shutil.copytree(SOURCES, self.folder / "src")
        self.swimmer = self.src / "isnork/old/Swimmer.java"
        with open(self.folder / "board.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([Species._fields, *BOARD])

    def run_isnork(self, arguments: list[str], code: int = 0, **env: str) -> str:
        """Runs isnork, checks its exit code, and returns its stderr and then its stdout."""
        finished = subprocess.run(
            [ISNORK, *arguments],
            cwd=self.folder,
            env=os.environ | {"XDG_CACHE_HOME": CACHE.name} | env,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(
            finished.returncode, code, finished.stderr[-3000:] + finished.stdout
        )
        return finished.stderr + finished.stdout

    def isnork(self, options: str, strategy: str, code: int = 0, **env: str) -> str:
        """Runs a command that plays `strategy`, with no time limits unless it sets one."""
        limits = [] if "-limit" in options else ["--no-time-limits"]
        arguments = [*options.split(), *limits, "--strategy", strategy]
        return self.run_isnork(arguments, code, **env)

    def edit_swimmer(self, tick: str = "", new_game: str = "") -> None:
        """Resets the swimmer, and inserts Java code into its `tick` and `newGame`."""
        text = (SOURCES / "isnork/old/Swimmer.java").read_text()
        text = text.replace("// TICK", tick).replace("// NEW GAME", new_game)
        self.swimmer.write_text(text)

    def write(self, name: str, text: str) -> None:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def rows(self, name: str) -> list[dict[str, str]]:
        """Returns the rows of a CSV file in the test's folder."""
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def make_jar(self, contents: str, jar: str) -> None:
        """Packs the folder `contents` into the file `jar`."""
        archive = shutil.make_archive(
            str(self.folder / "archive"), "zip", self.folder / contents
        )
        Path(archive).rename(self.folder / jar)

    def write_space(self) -> str:
        """Writes the swimmer's suggested space to space.toml, and returns the listing."""
        return self.run_isnork(["strategies", SWIMMER, "--write-space", "space.toml"])

    def names_in_space(self) -> list[str]:
        return re.findall(r'name = "(.*)"', (self.folder / "space.toml").read_text())


class ClassicPayments:
    """Computes what creatures pay one snorkeler under the classic rules."""

    def __init__(self) -> None:
        self.met_ids: set[int] = set()
        self.unpaid_fractions = {species: [1, 0.5, 0.25] for species in BOARD}

    def fraction(self, here: Cell, creature_id: int, species: Species, cell: Cell) -> float:
        """Returns the multiple of its happiness that a creature in sight pays now."""
        if here == BOAT:
            return 0
        is_new = creature_id not in self.met_ids
        self.met_ids.add(creature_id)
        if species.dangerous and math.dist(here, cell) <= 1.5:
            return -2
        if is_new and self.unpaid_fractions[species]:
            return self.unpaid_fractions[species].pop(0)
        return 0


class Interface(CourseTest):
    """Compares what the probe printed with what the engine's trace says it should see."""

    def probe(self, options: str = "") -> str:
        """Plays a dive with the probe, reads its log and the trace, and returns the output."""
        options += f" --board board.csv -d {D} -r {R} -n {N} --rescue-penalty 70"
        output = self.isnork(f"dive {options} --show-stderr --trace trace.csv", PROBE)

        # The probe's lines, by her index and by the minute or "briefing".
        self.log: dict[tuple[int, str], list[str]] = collections.defaultdict(list)
        for index, when, text in re.findall(r"\[snorkeler (\d), (.*?)\] (.*)", output):
            self.log[int(index), when.removeprefix("minute ")].append(text)
        self.read_trace()
        return output

    def read_trace(self) -> None:
        """Reads each minute's snorkelers, letters and creatures, in the course's terms."""
        self.team: list[list[Cell]] = [[] for _ in range(MINUTES)]
        self.letters: list[list[str]] = [[] for _ in range(MINUTES)]
        self.creatures: list[dict[int, tuple[Species, Cell]]] = [
            {} for _ in range(MINUTES)
        ]
        names = [species.name for species in BOARD]
        for row in self.rows("trace.csv"):
            minute = int(row["minute"])
            cell = (int(row["x"]), -int(row["y"]))
            if row["kind"] == "snorkeler":
                self.team[minute].append(cell)
                self.letters[minute].append(row["letter"])
            else:
                # The course's creature ids run on across species.
                position = names.index(row["species"])
                first_id = sum(species.max_count for species in BOARD[:position])
                self.creatures[minute][first_id + int(row["id"])] = (BOARD[position], cell)

    def printed(self, index: int, minute: int, tag: str) -> list[str]:
        """Returns the lines with this tag that a snorkeler printed, without the tag."""
        prefix = f"{tag}|"
        lines = self.log[index, str(minute)]
        return [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]

    def headings_by_minute(self) -> list[dict[int, str]]:
        """Returns, for each minute, the last step of every creature that has made one."""
        by_minute: list[dict[int, str]] = [{}]
        for before, after in itertools.pairwise(self.creatures):
            headings = dict(by_minute[-1])
            for creature_id, (_, (x, y)) in after.items():
                _, (old_x, old_y) = before[creature_id]
                if step := STEP_BY_OFFSET.get((x - old_x, y - old_y)):
                    headings[creature_id] = step
            by_minute.append(headings)
        return by_minute

    def test_the_briefing_and_the_snorkelers(self) -> None:
        self.probe("--rules classic")
        briefing = [java_line("game", 70, D, R, N)]
        for name, happiness, dangerous, moves, *counts in BOARD:
            facts = (name, happiness, float(happiness), dangerous, int(moves), *counts)
            briefing.append(java_line("species", *facts))

        for index in range(N):
            self.assertEqual(self.log[index, "briefing"], briefing)
            for minute, cells in enumerate(self.team):
                (tick,) = self.printed(index, minute, "tick")
                self.assertEqual(tick.split("|")[0], java_point(cells[index]))

                everyone = [
                    java_line(-other, f"probe{other}", java_point(cell), False, None, 0.0, 0)
                    for other, cell in enumerate(cells)
                ]
                self.assertCountEqual(self.printed(index, minute, "team"), everyone)

                in_sight = [
                    everyone[other]
                    for other in range(N)
                    if other != index and math.dist(cells[index], cells[other]) <= R
                ]
                seen = self.printed(index, minute, "seen")
                self.assertCountEqual([line for line in seen if "probe" in line], in_sight)

    def test_creatures_and_what_they_pay(self) -> None:
        result = json.loads(self.probe("--rules classic --json").splitlines()[-1])
        headings = self.headings_by_minute()
        fractions_paid = set()

        for index in range(N):
            payments = ClassicPayments()
            total = 0.0
            for minute, creatures in enumerate(self.creatures):
                here = self.team[minute][index]
                expected = []
                for creature_id, (species, cell) in sorted(creatures.items()):
                    if math.dist(here, cell) > R:
                        continue
                    fraction = payments.fraction(here, creature_id, species, cell)
                    fractions_paid.add(fraction)
                    paid = float(fraction * species.happiness)
                    total += paid

                    heading = headings[minute].get(creature_id)
                    location = java_point(cell, "Double" if heading else "Point")
                    facts = (creature_id, species.name, location, species.dangerous)
                    expected.append(java_line(*facts, heading, paid, int(paid)))

                seen = self.printed(index, minute, "seen")
                seen_creatures = [line for line in seen if "probe" not in line]
                self.assertCountEqual(seen_creatures, expected)
                (tick,) = self.printed(index, minute, "tick")
                self.assertEqual(float(tick.split("|")[1]), total)

            engine = result["snorkelers"][index]
            self.assertEqual(total, engine["earned"] - engine["danger"])

        # The dive must have covered every kind of payment.
        self.assertEqual(fractions_paid, {-2, 0, 0.25, 0.5, 1})

    def test_moves_and_their_times(self) -> None:
        self.probe()
        kinds_of_move = set()

        for index in range(N):
            next_move_minute = 0
            cell = BOAT
            for minute in range(MINUTES):
                moves = self.printed(index, minute, "move")
                if minute != next_move_minute:
                    self.assertEqual(moves, [])
                    continue

                (move,) = moves
                self.assertEqual(self.team[minute][index], cell)
                dx, dy = STEPS.get(move, (0, 0))
                target = (cell[0] + dx, cell[1] + dy)
                if move not in STEPS:
                    next_move_minute += 2 if move == "STAYPUT" else 1
                elif max(abs(target[0]), abs(target[1])) > D:
                    move = "off the grid"
                    next_move_minute += 1
                else:
                    cell = target
                    next_move_minute += 3 if dx and dy else 2
                kinds_of_move.add(move)

        # The dive must have covered every kind of move.
        self.assertEqual(kinds_of_move, {*STEPS, "STAYPUT", "null", "off the grid"})

    def test_messages(self) -> None:
        self.probe()
        sent_last_minute: list[str] = []
        for minute in range(MINUTES):
            sent = []
            for index in range(N):
                heard = self.printed(index, minute, "heard")
                self.assertCountEqual(heard, sent_last_minute)

                # Of the strings that the probe sends, only these two are letters.
                (text,) = self.printed(index, minute, "said")
                letter = {"a": "a", "Z": "z"}.get(text)
                self.assertEqual(self.letters[minute][index], (letter or "").upper())
                if text != "null":
                    location = java_point(self.team[minute][index])
                    sent.append(java_line(letter, -index, location))
            sent_last_minute = sent

    def test_a_muted_team_hears_no_letter(self) -> None:
        output = self.probe("--mute")
        self.assertNotRegex(output, r"heard\|[a-z]\|")
        # Other strings stop as well, once the host has seen a letter go missing.
        self.assertNotRegex(output, r"minute \d\d+\] heard")

    def test_random_follows_from_the_seed_and_the_index(self) -> None:
        self.edit_swimmer(
            new_game='System.out.println(random.nextInt() + " " + random.nextInt());'
        )

        def java_seeds(dive_seed: int) -> list[int]:
            output = self.isnork(f"dive -n 3 --seed {dive_seed} --show-stderr", SWIMMER)
            seeds = []
            for first, second in re.findall(r"briefing\] (-?\d+) (-?\d+)", output):
                seeds += seeds_of_java_random(int(first), int(second))
            return seeds

        seeds = java_seeds(1)
        self.assertEqual([seed - seeds[0] for seed in seeds], [0, 3, 6])
        self.assertEqual(java_seeds(1), seeds)
        self.assertNotEqual(java_seeds(2), seeds)


def seeds_of_java_random(first: int, second: int) -> list[int]:
    """Returns the seeds with which java.util.Random gives these first two ints.

    That generator is linear congruential. Each int is the top 32 bits of its
    48-bit state, so this tries every value of the 16 hidden bits.
    """
    multiplier = 0x5DEECE66D
    increment = 11
    modulus = 1 << 48

    seeds = []
    for state in range(first << 16, (first + 1) << 16):
        next_state = (state * multiplier + increment) % modulus
        if next_state >> 16 == second % (1 << 32):
            initial_state = (state - increment) * pow(multiplier, -1, modulus) % modulus
            seeds.append(initial_state ^ multiplier)
    return seeds


class Submissions(CourseTest):
    """Tests how a player is found and compiled, in all the forms that teams hand in."""

    def test_the_year_is_told_from_the_classes_that_it_uses(self) -> None:
        counts = 'System.out.println("ways " + Direction.allBut(null).size());'
        self.edit_swimmer(new_game=counts)
        self.assertIn("ways 8", self.isnork("dive -n 1 --show-stderr", SWIMMER))

        # The probe names STAYPUT, so a player that uses the probe is from 2011.
        self.edit_swimmer(new_game=counts + "new isnork.probe.Probe().getName();")
        self.assertIn("ways 9", self.isnork("dive -n 1 --show-stderr", SWIMMER))

    def test_only_what_is_needed_is_compiled_wherever_it_lies(self) -> None:
        expected = results(self.isnork("dive --json", SWIMMER))

        # The helper class is in a file of another name, and broken code lies nearby.
        self.edit_swimmer(new_game="new Aside();")
        self.write("src/isnork/old/Helpers.java", "package isnork.old; class Aside {}")
        self.write("src/isnork/sim/Player.java", "package isnork.sim; not Java")
        self.write("src/isnork/rival/Rival.java", "package isnork.rival; not Java")

        text = "// Zoë\r\n" + self.swimmer.read_text()
        self.src.rename(self.folder / "équipe 2")
        for encoding, path in [
            ("cp1252", "'équipe 2'"),
            ("utf-8-sig", "."),
            ("utf-16", "équipe 2/isnork/old"),
        ]:
            swimmer = self.folder / "équipe 2/isnork/old/Swimmer.java"
            swimmer.write_text(text, encoding=encoding)
            name = f"course:isnork.old.Swimmer {path}"
            output = self.isnork("dive --json", name, LC_ALL="C")
            self.assertEqual(results(output), expected)

    def test_classes_and_jars(self) -> None:
        # This divides by zero if the probe, which lies beside her, makes her a 2011 player.
        # Her unseeded generator must be seeded whether or not she comes with sources.
        self.edit_swimmer(
            new_game="""int fails = 1 / (9 - Direction.allBut(null).size());
            random = new java.util.Random();"""
        )
        expected = results(self.isnork("dive --json", SWIMMER))

        host = next(Path(CACHE.name).rglob("Host.class")).parents[2]
        shutil.copytree(host, self.folder / "team/bin")
        javac = ["javac", "-encoding", "UTF-8", "-cp", "team/bin", "-d", "team/bin"]
        subprocess.run([*javac, *self.src.rglob("*.java")], cwd=self.folder, check=True)
        # A team's own copy of the simulator is never loaded.
        self.write("team/bin/isnork/sim/Player.class", "damaged")
        self.make_jar("team/bin", "team.jar")

        for path in ["team", "team.jar"]:
            output = self.isnork("dive --json", f"course:isnork.old.Swimmer {path}")
            self.assertEqual(results(output), expected)

        # A roster finds the class in both forms. The probe is a player too.
        shutil.copytree(self.folder / "team", self.folder / "class/classes")
        self.write("class/jar/README", "")
        shutil.copy(self.folder / "team.jar", self.folder / "class/jar")
        self.assertEqual(self.run_isnork(["roster", "class"]).count("old.Swimmer ."), 2)

    def test_bad_input_exits_with_2_and_names_the_cause(self) -> None:
        self.write("src/Plain.java", "public class Plain {}")
        self.write("src/Half.java", "abstract class Half extends isnork.sim.Player {}")
        self.write("src/Typo.java", "class Typo {\n  int x = y;\n}")
        for name, cause in [
            ("isnork.old.Swimmer", "give a class and then a folder"),
            ("isnork.old.Swimmer lost", "cannot read `lost`"),
            ("isnork.old.Swimmer board.csv", "neither a folder nor a jar"),
            ("isnork.old.Swimer src", "did you mean `isnork.old.Swimmer`"),
            ("Plain src", "does not extend isnork.sim.Player"),
            ("Half src", "it is abstract"),
            ("Typo src", "\nsrc/Typo.java:2: error: cannot find symbol"),
        ]:
            self.assertIn(cause, self.isnork("dive", f"course:{name}", 2))

        for command in ["dive", "tournament", "check-player"]:
            self.assertIn("no such class", self.isnork(command, "course:Lost src", 2))
            self.assertIn("need a JDK", self.isnork(command, SWIMMER, 2, PATH=""))

    @unittest.skipUnless(sys.platform == "linux", "it needs Linux's `ulimit -v`")
    def test_a_jvm_that_cannot_start_a_thread_is_not_the_players_fault(self) -> None:
        self.write("roster.toml", f'[[entry]]\nlabel = "team"\nstrategy = "{SWIMMER}"')
        for tool, prefix in [("javac", "-J"), ("java", "")]:
            # The wrapper leaves the JVM too little address space for one thread's stack.
            options = [
                "-XX:+UseSerialGC",
                "-Xmx64m",
                "-XX:CompressedClassSpaceSize=16m",
                "-XX:ReservedCodeCacheSize=16m",
                "-XX:VMThreadStackSize=1000000",
            ]
            words = " ".join(prefix + option for option in options)
            script = f"#!/bin/sh\nulimit -v 1000000\nexec '{shutil.which(tool)}' {words} -version"
            self.write(f"{tool}-bin/{tool}", script)
            (self.folder / f"{tool}-bin/{tool}").chmod(0o755)
            path = f"{self.folder / f'{tool}-bin'}{os.pathsep}{os.environ['PATH']}"
            # A changed source is not in the cache, so javac has to run.
            self.edit_swimmer(tick=f"// {tool}")
            for command, strategy in [
                ("dive", SWIMMER),
                ("tournament --roster roster.toml --no-sandbox --seeds 1", "idle"),
            ]:
                message = self.isnork(command, strategy, 1, PATH=path)
                self.assertIn("this machine cannot start a JVM", message)
                self.assertRegex(message, "Cannot create .* thread|unable to create native thread")

    def test_two_copies_of_the_class_are_refused(self) -> None:
        shutil.copytree(self.src, self.folder / "backup")
        output = self.isnork("dive", "course:isnork.old.Swimmer .", 2)
        for folder in ["src", "backup"]:
            self.assertIn(f"{folder}/isnork/old/Swimmer.java", output)

    def test_log4j_game_config_and_an_inconsistent_comparator_work(self) -> None:
        self.edit_swimmer(
            new_game="""LOG.setLevel(org.apache.log4j.Level.OFF);
            if (!LOG.isDebugEnabled()) LOG.fatal("unseen", new Error());
            var all = new java.util.ArrayList<Integer>();
            for (int i = 0; i < 5000; i++) all.add(random.nextInt(3));
            all.sort((a, b) -> a > b ? 1 : -1);
            System.out.println(GameConfig.d + " " + new GameConfig().getNumDivers() + " " + this + " "
                + species.iterator().next().clone().getName() + " " + new iSnorkMessage("Q").getMsg());"""
        )
        output = self.isnork("dive --board board.csv -d 7 --show-stderr -n 9", SWIMMER)
        self.assertIn("7 9 swimmer Clam q", output)

    def test_the_courses_helpers_work(self) -> None:
        self.edit_swimmer(
            new_game="""org.apache.log4j.PropertyConfigurator.configure("logger.properties");
            GameEngine.println("unseen");
            GameEngine.println(1.5);
            GameEngine.println(new Object() { @javax.annotation.PreDestroy void end() {} });
            SeaLife first = new SeaLife(species.iterator().next());
            first.setId(7);
            first.setLocation(new Point2D.Double(1, 2));
            first.setDirection(Direction.NW);
            SeaLife copy = first.clone();
            first.setId(8);
            System.out.println(copy.getName() + " " + copy.getHappiness() + " " + copy.getMaxCount()
                + " " + copy.getId() + " " + copy.getLocation().getY() + " " + copy.getDirection());"""
        )
        output = self.isnork("dive --board board.csv --rules classic --show-stderr -n 1", SWIMMER)
        self.assertIn("Clam 5 9 7 2.0 NW", output)
        self.assertNotIn("unseen", output)

    def test_compiling_runs_no_plugin(self) -> None:
        self.write(
            "plugin/P.java",
            """public class P implements com.sun.source.util.Plugin {
            public P() throws Exception { new java.io.File("ran").createNewFile(); }
            public String getName() { return "P"; }
            public boolean autoStart() { return true; }
            public void init(com.sun.source.util.JavacTask task, String... words) {} }""",
        )
        self.write("plugin/META-INF/services/com.sun.source.util.Plugin", "P")
        subprocess.run(["javac", "plugin/P.java"], cwd=self.folder, check=True)
        self.make_jar("plugin", "src/plugin.jar")

        self.isnork("dive -n 1", SWIMMER)
        self.assertFalse((self.folder / "ran").exists())


class Repeats(CourseTest):
    """Tests that a dive follows from its seed, wherever the player takes its randomness from."""

    def printed(self, output: str, kind: str) -> list[tuple[str, str]]:
        """Returns the names and the values of one kind that Dice.java printed."""
        return re.findall(rf"{kind}\|(.*?)\|(.*)", output)

    def test_every_source_of_chance_follows_from_the_seed(self) -> None:
        self.edit_swimmer(
            new_game="""try { isnork.chance.Dice.draw(getId()); } catch (Exception e) { throw new Error(e); }
            isnork.chance.Dice.order(species);"""
        )
        # One JVM plays the seeds 1 to 3. A new JVM then plays only the last of them.
        options = "-n 2 --rules classic --show-stderr"
        three = self.isnork(f"tournament {options} --seeds 3 --threads 1 --no-replays", SWIMMER)
        last = self.isnork(f"dive {options} --seed 3", SWIMMER)
        for kind in ["drawn", "ordered"]:
            alone = self.printed(last, kind)
            self.assertEqual(3 * len(alone), len(self.printed(three, kind)))
            self.assertEqual(self.printed(three, kind)[-len(alone) :], alone)

        # No two snorkelers and no two dives draw the same numbers.
        drawn = self.printed(three, "drawn")
        self.assertEqual(len(drawn), 3 * 2 * 30)
        self.assertEqual(len(set(drawn)), len(drawn))

    def test_given_seeds_and_the_clock_work_as_in_a_plain_jvm(self) -> None:
        self.edit_swimmer(
            new_game="try { isnork.chance.Dice.main(null); } catch (Exception e) { throw new Error(e); }"
        )
        hosted = self.printed(self.isnork("dive -n 1 --show-stderr", SWIMMER), "fixed")

        host = next(Path(CACHE.name).rglob("Host.class")).parents[2]
        source = self.src / "isnork/chance/Dice.java"
        subprocess.run(["javac", "-cp", host, "-d", self.folder / "plain", source], check=True)
        class_path = f"{host}{os.pathsep}{self.folder / 'plain'}"
        plain = subprocess.check_output(["java", "-cp", class_path, "isnork.chance.Dice"], text=True)
        self.assertEqual(hosted, self.printed(plain, "fixed"))
        self.assertIn(("clock", "true"), hosted)

    def test_replays_and_threads_change_no_score(self) -> None:
        # A thread that outlives its dive keeps drawing, which must not disturb later dives.
        self.edit_swimmer(
            new_game="""random = new java.util.Random();
            new java.util.Timer(true).schedule(
                new java.util.TimerTask() { public void run() { Math.random(); } }, 0, 5);""",
            tick="minute = Math.random() < 0.5 ? 0 : 40;",
        )
        for threads in [1, 3]:
            options = f"tournament -d 10 -n 2 --seeds 6 --threads {threads} --out run{threads}"
            self.isnork(options, SWIMMER)
        self.assertEqual(self.rows("run1/dives.csv"), self.rows("run3/dives.csv"))

        # The name of a replay that scored differently has `-again` in it.
        replays = [file.name for file in self.folder.glob("run*/replays/*")]
        self.assertTrue(replays)
        self.assertEqual([name for name in replays if "-again" in name], [])


class Fields(CourseTest):
    """Tests the tuning of a player's fields with --space."""

    KNOBS = """package isnork.old;
    class Knobs {
        static final int EARLY = new Knobs().twice();
        static final int REACH = 3, SOUTH = 1;
        static final int TWICE = /* both ways */ REACH * BASE.TWO;
        interface BASE { int TWO = 2; }
        private static final float PULL = -0.1f;
        final boolean bold = false;
        int steps = 0;
        int twice() { switch (steps++) { case SOUTH: return 0; default: return TWICE; } }
        public String toString() { return EARLY + " " + PULL + " " + bold; }
    }"""

    def setUp(self) -> None:
        super().setUp()
        self.write("src/isnork/old/Knobs.java", self.KNOBS)
        self.edit_swimmer(new_game='System.out.println("knobs " + new Knobs());')

    def write_one_parameter(self, name: str, kind: str = "integer", low: int = 0) -> None:
        """Writes a space.toml with one parameter, which ranges from `low` to 30."""
        fields = f'name = "{name}"\nkind = "{kind}"\nlow = {low}\nhigh = 30'
        self.write("space.toml", f"[[parameters]]\n{fields}")

    def test_a_written_space_starts_at_the_source_and_reaches_every_use(self) -> None:
        listing = self.write_space()
        self.assertRegex(listing, r"Knobs.REACH +3 .* src/isnork/old/Knobs.java:4")
        self.assertEqual(
            self.names_in_space(), ["Knobs.REACH", "BASE.TWO", "Knobs.PULL", "Knobs.bold"]
        )

        dive = "dive -n 1 --show-stderr --space space.toml"
        self.assertIn("knobs 6 -0.1 false", self.isnork(dive, SWIMMER))
        sets = " --set Knobs.REACH=5 --set Knobs.PULL=-0.2 --set Knobs.bold=true"
        self.assertIn("knobs 10 -0.2 true", self.isnork(dive + sets, SWIMMER))

    def test_tuning_names_the_line_and_edits_nothing(self) -> None:
        # She swims east for as many cells as REACH says. With no rescue penalty and many species to
        # find, further is better.
        text = self.swimmer.read_text().replace("minute < 40 ?", "minute < Knobs.TWICE ?")
        text = text.replace("Direction.allBut(null).get(random.nextInt(8))", "Direction.E")
        self.swimmer.write_text(text)
        self.write_one_parameter("Knobs.REACH")
        options = "-n 1 --board menagerie --rescue-penalty 0 --space space.toml"
        output = self.isnork(f"tune {options} --budget 150 --out run", SWIMMER)
        self.assertRegex(output, r"Knobs.java:4, change `REACH = 3` to `REACH = \d\d`")
        self.assertIn("--space space.toml --no-time-limits --params run/best.toml", output)
        self.assertEqual((self.src / "isnork/old/Knobs.java").read_text(), self.KNOBS)
        self.isnork(f"scan {options} --vary Knobs.REACH=1,20 --seeds 2", SWIMMER)

    def test_a_field_that_cannot_be_tuned_is_refused_with_the_cause(self) -> None:
        for name, kind, low, cause in [
            ("Knobs.RAECH", "integer", 0, "did you mean `Knobs.REACH`"),
            ("Knobs.TWICE", "integer", 0, "no field with a literal value"),
            ("Knobs.SOUTH", "integer", 0, "Knobs.java:4 is a `case` label"),
            ("Knobs.REACH", "real", 0, "has the type int"),
            ("Knobs.REACH", "integer", 5, "starts at 3"),
        ]:
            self.write_one_parameter(name, kind, low)
            self.assertIn(cause, self.isnork("dive --space space.toml", SWIMMER, 2))


class Meaning(CourseTest):
    """A field either keeps its meaning when it is made tunable, or is refused by name."""

    def test_a_tunable_player_behaves_the_same_at_its_defaults(self) -> None:
        self.edit_swimmer(
            new_game="""try { isnork.meaning.Kept.show(); } catch (Exception e) { throw new Error(e); }
            System.out.println("kept directions: " + Direction.allBut(null).size());"""
        )
        self.write_space()
        self.assertEqual(
            [name.split(".")[1] for name in self.names_in_space()],
            ["K", "VERBOSE", "TINY", "ZERO", "WRAPPED", "boxed", "own", "SIZE", "VERSION", "late"],
        )
        with open(self.folder / "space.toml", "a") as file:
            file.write('\n[[parameters]]\nname = "Kept.NAME"\nkind = "choice"\n')
            file.write('labels = ["kelp", "reef"]\n')

        def kept_lines(options: str) -> list[str]:
            output = self.isnork(f"dive -n 1 --show-stderr {options}", SWIMMER)
            return re.findall(r"kept (.*)", output)

        original = kept_lines("")
        self.assertEqual(len(original), 12)
        self.assertIn("directions: 8", original)
        self.assertEqual(kept_lines("--space space.toml"), original)
        tuned = kept_lines("--space space.toml --set Kept.K=50 --set Kept.NAME=kelp")
        self.assertEqual(tuned[0], "qualifier: 50kelp next(50) next(1) next(100) ")

    def test_a_field_whose_meaning_would_change_is_refused_and_not_offered(self) -> None:
        self.edit_swimmer(new_game="isnork.meaning.Refused.use(d);")
        self.write_space()
        self.assertEqual(self.names_in_space(), ["Refused.FINE"])
        self.isnork("dive -n 1 --space space.toml", SWIMMER)
        for field, cause in [
            ("LETTER", "type char, byte or short; see .*Refused.java:40"),
            ("THROUGH_LOCAL", "type char, byte or short"),
            ("SWITCH_RESULT", "type char, byte or short"),
            ("YIELDED", "type char, byte or short"),
            ("NARROWED", "lossy conversion.*; see .*Refused.java:49"),
            ("BOXED", "incompatible types"),
            ("BASE", "`case` label"),
            ("ANNOTATED", "javac says .*; see .*Refused.java:33"),
            ("OVERLOADED", "another overload"),
            ("FOR_EVER", "missing return statement"),
            ("ASSIGNS", "might not have been initialized"),
            ("HUGE", "cannot hold exactly"),
            ("MINUS_ZERO", "cannot hold exactly"),
        ]:
            with self.subTest(field):
                space = f'[[parameters]]\nname = "Refused.{field}"\nkind = "boolean"'
                self.write("space.toml", space)
                refusal = self.isnork("dive --space space.toml", SWIMMER, 2)
                self.assertRegex(refusal, f"`Refused.{field}` at .*{cause}")

    def test_a_space_for_extreme_values_and_odd_names_is_accepted(self) -> None:
        self.edit_swimmer(new_game='System.out.println("shown " + isnork.meaning.Extremes.show());')
        self.write_space()
        self.assertEqual(
            " ".join(name.removeprefix("Extremes.") for name in self.names_in_space()),
            "OFFSET LARGEST SMALLEST INT SHORT BYTE FLOAT TINY_FLOAT DOUBLE TINY_DOUBLE "
            "isnork java format_version twin",
        )

        def shown(options: str) -> list[str]:
            output = self.isnork(f"dive -n 1 --show-stderr {options}", SWIMMER)
            (line,) = re.findall(r"shown (.*)", output)
            return str(line).split()

        original = shown("")
        self.assertEqual(shown("--space space.toml"), original)

        # No bound may overflow its field. Only the field INFINITE is infinite.
        parameters = tomllib.loads((self.folder / "space.toml").read_text())["parameters"]
        for bound in ["low", "high"]:
            sets = " ".join(f"--set {each['name']}={each[bound]}" for each in parameters)
            values = shown(f"--space space.toml {sets}")
            self.assertNotEqual(values, original)
            self.assertEqual(sum("Infinity" in value for value in values), 1)

    def test_only_the_named_field_changes_and_a_string_is_no_number(self) -> None:
        self.edit_swimmer(
            new_game="""var first = new Object() { int size = 1; String code = "1"; };
            var second = new Object() { int size = first.size + 1; };
            System.out.println("sizes " + first.size + " " + second.size + " " + first.code);"""
        )
        self.write(
            "space.toml",
            """[[parameters]]\nname = "size"\nkind = "integer"\nlow = 0\nhigh = 9
            [[parameters]]\nname = "code"\nkind = "choice"\nlabels = ["1.0", "1"]""",
        )
        output = self.isnork("dive -n 1 --show-stderr --space space.toml", SWIMMER)
        self.assertIn("sizes 1 2 1\n", output)


class Runs(CourseTest):
    """Tests course players in tournaments and rosters, including players that misbehave."""

    def test_failures_end_one_dive_and_name_their_place(self) -> None:
        # The size of the team selects the kind of failure. A team of 6 does not fail.
        self.edit_swimmer(
            tick="""System.out.println("chatter");
            if (minute == 9 && getId() == -1) switch (team.size()) {
                case 2: System.exit(0);
                case 3: throw new IllegalStateException("out of air");
                case 4: while (true) {}
                case 5: minute--; return tick(position, seen, messages, team);
            }"""
        )
        options = (
            "tournament -n 2,3,4,5,6 --seeds 1 --threads 1 --turn-limit 5 --out run"
        )
        self.isnork(options, f"{SWIMMER},idle")

        rows = [row for row in self.rows("run/dives.csv") if row["strategy"] == SWIMMER]
        causes = ["System.exit", "out of air", "turn limit", "StackOverflowError"]
        for row, cause in zip(rows, causes):
            self.assertIn("snorkeler 1 failed in minute 9", row["failure"])
            self.assertIn(cause, row["failure"])
        for row in rows[:3]:
            self.assertIn("Swimmer.tick(Swimmer.java:", row["failure"])
        self.assertEqual([row["failure"] for row in rows[4:]], [""])

    @unittest.skipUnless(Path("/proc/self/status").exists(), "it reads Linux's /proc")
    def test_one_small_jvm_plays_all_of_a_threads_dives(self) -> None:
        # Each dive keeps 30 MB in a static field, and prints the JVM's status at its end.
        self.edit_swimmer(
            new_game="hoard = hoard == null ? new byte[30_000_000] : hoard;",
            tick="""if (minute == 480 && getId() == 0) try {
                System.out.print(java.nio.file.Files.readString(
                    java.nio.file.Path.of("/proc/self/status")));
            } catch (java.io.IOException e) {}""",
        )
        options = "tournament -n 20 --seeds 12 --threads 1 --show-stderr --no-replays"
        output = self.isnork(options, SWIMMER)

        # VmHWM is the peak resident memory, in kB.
        peaks = [int(peak) for peak in re.findall(r"VmHWM:\s+(\d+) kB", output)]
        self.assertEqual(len(peaks), 12)
        self.assertEqual(len(set(re.findall(r"\] Pid:\s+(\d+)", output))), 1)
        print(f"A JVM's peak at n = 20: {max(peaks) * 1024 // 10**6} MB")
        self.assertLess(max(peaks) * 1024, 300e6)

    def test_a_run_resumes_unless_the_sources_change(self) -> None:
        # The file `again` changes how she plays, which would reveal a dive that was replayed.
        self.edit_swimmer(tick='minute += new java.io.File("again").exists() ? 40 : 0;')
        options = "tournament -n 2 --board reef --out run"
        first = self.isnork(f"{options} --seeds 2", f"{SWIMMER},{PROBE}")
        self.assertEqual(first.count(CAVEAT), 1)
        played = self.rows("run/dives.csv")

        # A source in a package that she does not use may change.
        self.write("again", "")
        self.write("src/isnork/rival/Rival.java", "package isnork.rival;")
        self.isnork(f"{options} --seeds 3 --resume", f"{SWIMMER},{PROBE}")
        self.assertEqual(self.rows("run/dives.csv")[:4], played)

        self.edit_swimmer()
        refusal = self.isnork(f"{options} --seeds 4 --resume", f"{SWIMMER},{PROBE}", 2)
        self.assertIn("`src/isnork/old/Swimmer.java` has changed", refusal)

    def test_a_roster_gives_each_team_its_own_code_and_folder(self) -> None:
        roster = ""
        for team in ["one", "two"]:
            self.edit_swimmer(
                new_game=f"""random = new java.util.Random();
                if (!new java.io.File("{team}.txt").exists()) throw new Error();"""
            )
            shutil.copytree(self.src, self.folder / team / "src")
            self.write(f"{team}/{team}.txt", "")
            roster += f'[[entry]]\nlabel = "{team}"\nfolder = "{team}"\n'
            roster += f'strategy = "{SWIMMER}"\n'
        self.write("roster.toml", roster)

        options = "tournament --roster roster.toml -n 2 --out run --handouts"
        self.assertEqual(self.isnork(f"{options} --seeds 1", "idle").count(CAVEAT), 1)
        self.isnork(f"{options} --seeds 2 --resume", "idle")
        failures = [row["failure"] for row in self.rows("run/dives.csv")]
        self.assertEqual(failures, [""] * 6)
        self.assertTrue((self.folder / "run/handouts/two/best.html").exists())

    def test_a_roster_outlives_a_compile_error_and_follows_no_link_to_a_rival(self) -> None:
        roster = ""
        for team in ["good", "broken", "thief"]:
            shutil.copytree(self.src, self.folder / team / "src")
            roster += f'[[entry]]\nlabel = "{team}"\nfolder = "{team}"\nstrategy = "{SWIMMER}"\n'
        self.write("roster.toml", roster)

        # One team does not compile, and another links to a rival's source.
        own = "src/isnork/old/Swimmer.java"
        self.write(f"broken/{own}", "package isnork.old; class Swimmer { int x = y; }")
        (self.folder / "thief" / own).unlink()
        (self.folder / "thief" / own).symlink_to(self.folder / "good" / own)

        options = "tournament --roster roster.toml -n 2"
        output = self.isnork(f"{options} --check", "idle", 1)
        self.assertIn(f"ok    good: good/{own}", output)
        self.assertRegex(output, rf"FAIL  broken: broken/{own}\n.*does not compile")
        self.assertRegex(output, r"FAIL  thief\n.*no such class")

        self.isnork(f"{options} --seeds 1 --out run", "idle")
        failed = [bool(row["failure"]) for row in self.rows("run/dives.csv")]
        self.assertEqual(failed, [False, False, True, True])

    def test_a_drafted_roster_plays_every_kind_of_java_player(self) -> None:
        # A course player, with a stub of the same name, another team and the simulator's sample.
        swimmer = self.swimmer.read_text()
        for path, package in [
            ("src/isnork/g4", "isnork.g4"),
            ("stub/isnork/g4", "isnork.g4"),
            ("src/isnork/g5", "isnork.g5"),
            ("src/isnork/g0", "isnork.g0"),
        ]:
            text = swimmer.replace("isnork.old", package)
            self.write(f"class/Équipe's g4/our work/{path}/Swimmer.java", text)

        # A program in one file, and a program whose files are in a package.
        starter = (SOURCES.parents[3] / "players/Starter.java").read_text()
        self.write("class/one file/Starter.java", starter)
        self.write("class/two files/src/reef/Starter.java", "package reef;\n" + starter)
        self.write(
            "class/two files/src/reef/Main.java",
            """package reef;
            class Main { public static void main(String[] words) throws Exception { Starter.main(words); } }""",
        )

        roster = subprocess.run(
            [ISNORK, "roster", "class"], cwd=self.folder, capture_output=True, check=True
        )
        (self.folder / "roster.toml").write_bytes(roster.stdout)
        options = "tournament --roster roster.toml -d 10 -n 2 --no-time-limits --check"
        output = self.run_isnork(options.split())
        self.assertIn("g4: class/Équipe's g4/our work/src/isnork/g4/Swimmer.java", output)
        self.assertIn("ok    one file: class/one file/Starter.java", output)
        self.assertIn("ok    two files: class/two files/src/reef/Main.java", output)

    def test_check_player(self) -> None:
        # She crashes on an empty board.
        self.edit_swimmer(
            new_game="random = new java.util.Random(); species.iterator().next();"
        )
        report = self.isnork("check-player", SWIMMER, 1)
        self.assertEqual(report.count(CAVEAT), 1)
        self.assertIn("FAIL  no species", report)
        self.assertNotIn("ready", report)

        self.write("suite.toml", 'boards = ["board.csv"]\nd = 9\nr = 3\nn = 2')
        report = self.isnork("check-player --suite suite.toml", SWIMMER)
        self.assertIn("acts the same after other dives", report)
        self.assertIn("is ready", report)

        # She cannot repeat a dive, which the course allowed.
        self.edit_swimmer(new_game="random.setSeed(ProcessHandle.current().pid());")
        report = self.isnork("check-player --suite suite.toml", SWIMMER)
        self.assertRegex(report, r"warn .* at first, but now")
        self.assertIn("is ready", report)

        self.edit_swimmer(tick="int fails = 1 / (100 - minute);")
        self.assertIn("ArithmeticException", self.isnork("check-player", SWIMMER, 1))


if __name__ == "__main__":
    with CACHE:
        unittest.main()
