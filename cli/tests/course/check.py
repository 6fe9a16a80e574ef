"""Plays our own players through the course's interface. It needs a JDK 17.

Usage: ISNORK=path/to/isnork python3 check.py [unittest's options]
"""

import collections
import csv
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ISNORK = Path(os.environ["ISNORK"]).resolve()
SOURCES = Path(__file__).resolve().parent / "src"
CACHE = tempfile.TemporaryDirectory()
PROBE, SWIMMER = "course:isnork.probe.Probe src", "course:isnork.old.Swimmer src"
CAVEAT = "cannot repeat a dive"

Cell = tuple[int, int]
Species = collections.namedtuple("Species", "name happiness dangerous moves least most")
BOARD = [
    Species("Clam", 5, False, False, 6, 9),
    Species('Raie "léopard"', 30, True, True, 3, 4),
    Species("Urchin", 7, True, False, 5, 5),
    Species("Wrasse", 11, False, True, 4, 6),
]
D, R, N = 5, 3, 3
# North is -y.
STEPS = {"E": (1, 0), "NE": (1, -1), "N": (0, -1), "NW": (-1, -1)}
STEPS |= {"W": (-1, 0), "SW": (-1, 1), "S": (0, 1), "SE": (1, 1)}


def place(cell: Cell, kind: str = "Double") -> str:
    return f"{kind} {float(cell[0])} {float(cell[1])}"


def line(*fields: object) -> str:
    """As Java prints them."""
    words = {"True": "true", "False": "false", "None": "null"}
    return "|".join(words.get(str(field), str(field)) for field in fields)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.src = shutil.copytree(SOURCES, self.folder / "src")
        self.swimmer = self.src / "isnork/old/Swimmer.java"
        with open(self.folder / "board.csv", "w", newline="", encoding="utf-8") as file:
            header = "name happiness dangerous moves min_count max_count"
            csv.writer(file).writerows([header.split(), *BOARD])

    def isnork(self, options: str, strategy: str, code: int = 0, **env: str) -> str:
        """Gives stderr and then stdout."""
        limits = [] if "-limit" in options else ["--no-time-limits"]
        ended = subprocess.run(
            [ISNORK, *options.split(), *limits, "--strategy", strategy],
            cwd=self.folder,
            env=os.environ | {"XDG_CACHE_HOME": CACHE.name} | env,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(ended.returncode, code, ended.stderr[-3000:] + ended.stdout)
        return ended.stderr + ended.stdout

    def habit(self, tick: str = "", new_game: str = "") -> None:
        text = (SOURCES / "isnork/old/Swimmer.java").read_text()
        text = text.replace("// TICK", tick).replace("// NEW GAME", new_game)
        self.swimmer.write_text(text)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def rows(self, name: str) -> list[dict[str, str]]:
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


class Interface(Case):
    """Works out from the engine's trace what the probe must have been shown."""

    def probe(self, options: str = "") -> str:
        options += f" --board board.csv -d {D} -r {R} -n {N} --rescue-penalty 70"
        shown = self.isnork(f"dive {options} --show-stderr --trace trace.csv", PROBE)
        self.log = collections.defaultdict(list)
        for index, when, text in re.findall(r"\[snorkeler (\d), (.*?)\] (.*)", shown):
            self.log[int(index), when.removeprefix("minute ")].append(text)
        self.team: list[list[Cell]] = [[] for _ in range(481)]
        self.letters: list[list[str]] = [[] for _ in range(481)]
        self.creatures: list[dict[int, tuple[Species, Cell]]] = [{} for _ in range(481)]
        for row in self.rows("trace.csv"):
            minute, cell = int(row["minute"]), (int(row["x"]), -int(row["y"]))
            if row["kind"] == "snorkeler":
                self.team[minute].append(cell)
                self.letters[minute].append(row["letter"])
            else:
                rank = [species.name for species in BOARD].index(row["species"])
                number = sum(it.most for it in BOARD[:rank]) + int(row["id"])
                self.creatures[minute][number] = BOARD[rank], cell
        return shown

    def shown(self, index: int, minute: int, kind: str) -> list[str]:
        lines = (text.partition("|") for text in self.log[index, str(minute)])
        return [rest for first, _, rest in lines if first == kind]

    def test_the_briefing_and_the_snorkelers(self) -> None:
        self.probe("--rules classic")
        briefing = [line("game", 70, D, R, N)] + [
            line("species", name, worth, float(worth), bites, int(moves), least, most)
            for name, worth, bites, moves, least, most in BOARD
        ]
        for index in range(N):
            self.assertEqual(self.log[index, "briefing"], briefing)
            for minute, cells in enumerate(self.team):
                (tick,) = self.shown(index, minute, "tick")
                self.assertEqual(tick.split("|")[0], place(cells[index]))
                everyone = [
                    line(-other, f"probe{other}", place(cell), False, None, 0.0, 0)
                    for other, cell in enumerate(cells)
                ]
                self.assertCountEqual(self.shown(index, minute, "team"), everyone)
                near = [
                    everyone[other]
                    for other in range(N)
                    if other != index and math.dist(cells[index], cells[other]) <= R
                ]
                seen = self.shown(index, minute, "seen")
                self.assertCountEqual([it for it in seen if "probe" in it], near)

    def test_creatures_and_what_they_pay(self) -> None:
        result = json.loads(self.probe("--rules classic --json").splitlines()[-1])
        payments = set()
        for index in range(N):
            total, met = 0.0, set()
            places = {species: [1, 0.5, 0.25] for species in BOARD}
            headings: dict[int, str] = {}
            for minute, creatures in enumerate(self.creatures):
                here, expected = self.team[minute][index], []
                for number, (species, cell) in sorted(creatures.items()):
                    x, y = self.creatures[max(minute - 1, 0)][number][1]
                    for name, step in STEPS.items():
                        if step == (cell[0] - x, cell[1] - y):
                            headings[number] = name
                    if math.dist(here, cell) > R:
                        continue
                    share = 0.0
                    if here != (0, 0):
                        if species.dangerous and math.dist(here, cell) <= 1.5:
                            share = -2
                        elif number not in met and places[species]:
                            share = places[species].pop(0)
                        met.add(number)
                    payments.add(share)
                    total += (paid := float(share * species.happiness))
                    where = place(cell, "Double" if number in headings else "Point")
                    facts = number, species.name, where, species.dangerous
                    expected.append(line(*facts, headings.get(number), paid, int(paid)))
                seen = self.shown(index, minute, "seen")
                self.assertCountEqual([s for s in seen if "probe" not in s], expected)
                (tick,) = self.shown(index, minute, "tick")
                self.assertEqual(float(tick.split("|")[1]), total)
            engine = result["snorkelers"][index]
            self.assertEqual(total, engine["earned"] - engine["danger"])
        self.assertEqual(payments, {-2, 0, 0.25, 0.5, 1})

    def test_moves_and_their_times(self) -> None:
        self.probe()
        kinds = set()
        for index in range(N):
            due, cell = 0, (0, 0)
            for minute in range(481):
                moves = self.shown(index, minute, "move")
                self.assertEqual(len(moves), minute == due)
                for move in moves:
                    self.assertEqual(self.team[minute][index], cell)
                    dx, dy = STEPS.get(move, (0, 0))
                    if move not in STEPS:
                        due += 2 if move == "STAYPUT" else 1
                    elif max(abs(cell[0] + dx), abs(cell[1] + dy)) > D:
                        move, due = "off the grid", due + 1
                    else:
                        cell = cell[0] + dx, cell[1] + dy
                        due += 3 if dx and dy else 2
                    kinds.add(move)
        self.assertEqual(kinds, {*STEPS, "STAYPUT", "null", "off the grid"})

    def test_messages(self) -> None:
        self.probe()
        due: list[str] = []
        for minute in range(481):
            sent = []
            for index in range(N):
                self.assertCountEqual(self.shown(index, minute, "heard"), due)
                (word,) = self.shown(index, minute, "said")
                letter = {"a": "a", "Z": "z"}.get(word)
                self.assertEqual(self.letters[minute][index], (letter or "").upper())
                if word != "null":
                    sent.append(line(letter, -index, place(self.team[minute][index])))
            due = sent

    def test_a_muted_team_hears_no_letter(self) -> None:
        shown = self.probe("--mute")
        self.assertNotRegex(shown, r"heard\|[a-z]\|")
        self.assertNotRegex(shown, r"minute \d\d+\] heard")

    def test_random_follows_from_the_seed_and_the_index(self) -> None:
        # A generator's first two ints give away its seed.
        self.habit(
            new_game='System.out.println(random.nextInt() + " " + random.nextInt());'
        )
        multiplier, size = 0x5DEECE66D, 1 << 48

        def seeds(seed: int) -> list[int]:
            shown = self.isnork(f"dive -n 3 --seed {seed} --show-stderr", SWIMMER)
            return [
                ((state - 11) * pow(multiplier, -1, size) % size) ^ multiplier
                for first, second in re.findall(r"briefing\] (\S+) (\S+)", shown)
                for state in range(int(first) << 16, int(first) + 1 << 16)
                if (state * multiplier + 11) % size >> 16 == int(second) % (1 << 32)
            ]

        first = seeds(1)
        self.assertEqual([seed - first[0] for seed in first], [0, 3, 6])
        self.assertEqual(seeds(1), first)
        self.assertNotEqual(seeds(2), first)


class Submissions(Case):
    def test_the_year_is_told_from_the_classes_that_it_uses(self) -> None:
        counts = 'System.out.println("ways " + Direction.allBut(null).size());'
        self.habit(new_game=counts)
        self.assertIn("ways 8", self.isnork("dive -n 1 --show-stderr", SWIMMER))
        self.habit(new_game=counts + "new isnork.probe.Probe().getName();")
        self.assertIn("ways 9", self.isnork("dive -n 1 --show-stderr", SWIMMER))

    def test_only_what_is_needed_is_compiled_wherever_it_lies(self) -> None:
        expected = self.isnork("dive --json", SWIMMER).split('"score"')[1]
        self.habit(new_game="new Aside();")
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
            shown = self.isnork("dive --json", name, LC_ALL="C")
            self.assertEqual(shown.split('"score"')[1], expected)

    def test_classes_and_jars(self) -> None:
        self.habit(new_game="int fails = 1 / (9 - Direction.allBut(null).size());")
        expected = self.isnork("dive --json", SWIMMER).split('"score"')[1]
        host = next(Path(CACHE.name).rglob("Host.class")).parents[2]
        shutil.copytree(host, self.folder / "team/bin")
        javac = ["javac", "-cp", "team/bin", "-d", "team/bin"]
        subprocess.run([*javac, *self.src.rglob("*.java")], cwd=self.folder, check=True)
        # A team's own copy of the simulator is never loaded.
        self.write("team/bin/isnork/sim/Player.class", "damaged")
        archive = shutil.make_archive(
            f"{self.folder}/a", "zip", self.folder / "team/bin"
        )
        Path(archive).rename(self.folder / "team.jar")
        for path in ["team", "team.jar"]:
            shown = self.isnork("dive --json", f"course:isnork.old.Swimmer {path}")
            self.assertEqual(shown.split('"score"')[1], expected)

    def test_bad_input_ends_with_2_and_its_cause(self) -> None:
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
            self.habit(tick=f"// {tool}")
            for command, strategy in [
                ("dive", SWIMMER),
                ("tournament --roster roster.toml --no-sandbox --seeds 1", "idle"),
            ]:
                message = self.isnork(command, strategy, 1, PATH=path)
                self.assertIn("this machine cannot start a JVM", message)
                self.assertRegex(message, "Cannot create .* thread|unable to create native thread")

    def test_two_copies_of_the_class_are_refused(self) -> None:
        shutil.copytree(self.src, self.folder / "backup")
        said = self.isnork("dive", "course:isnork.old.Swimmer .", 2)
        for folder in ["src", "backup"]:
            self.assertIn(f"{folder}/isnork/old/Swimmer.java", said)

    def test_the_rest_of_the_simulator_and_of_java_6(self) -> None:
        self.habit(
            new_game="""LOG.setLevel(org.apache.log4j.Level.OFF);
            if (!LOG.isDebugEnabled()) LOG.fatal("unseen", new Error());
            var all = new java.util.ArrayList<Integer>();
            for (int i = 0; i < 5000; i++) all.add(random.nextInt(3));
            all.sort((a, b) -> a > b ? 1 : -1);
            System.out.println(GameConfig.d + " " + new GameConfig().getNumDivers() + " " + this + " "
                + species.iterator().next().clone().getName() + " " + new iSnorkMessage("Q").getMsg());"""
        )
        shown = self.isnork("dive --board board.csv -d 7 --show-stderr -n 9", SWIMMER)
        self.assertIn("7 9 swimmer Clam q", shown)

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
        archive = shutil.make_archive(f"{self.folder}/a", "zip", self.folder / "plugin")
        Path(archive).rename(self.src / "plugin.jar")
        self.isnork("dive -n 1", SWIMMER)
        self.assertFalse((self.folder / "ran").exists())


class Fields(Case):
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
        self.habit(new_game='System.out.println("knobs " + new Knobs());')

    def space(self, name: str, kind: str = "integer", low: int = 0) -> None:
        fields = f'name = "{name}"\nkind = "{kind}"\nlow = {low}\nhigh = 30'
        self.write("space.toml", f"[[parameters]]\n{fields}")

    def test_a_written_space_starts_at_the_source_and_reaches_every_use(self) -> None:
        listing = [str(ISNORK), "strategies", SWIMMER, "--write-space", "space.toml"]
        env = os.environ | {"XDG_CACHE_HOME": CACHE.name}
        listed = subprocess.check_output(listing, cwd=self.folder, env=env, text=True)
        self.assertRegex(listed, r"Knobs.REACH +3 .* src/isnork/old/Knobs.java:4")
        names = re.findall(r'name = "(.*)"', (self.folder / "space.toml").read_text())
        self.assertEqual(names, ["Knobs.REACH", "BASE.TWO", "Knobs.PULL", "Knobs.bold"])
        dive = "dive -n 1 --show-stderr --space space.toml"
        self.assertIn("knobs 6 -0.1 false", self.isnork(dive, SWIMMER))
        sets = " --set Knobs.REACH=5 --set Knobs.PULL=-0.2 --set Knobs.bold=true"
        self.assertIn("knobs 10 -0.2 true", self.isnork(dive + sets, SWIMMER))

    def test_tuning_names_the_line_and_edits_nothing(self) -> None:
        # She swims east for as many cells as REACH says, and pays no rescue.
        text = self.swimmer.read_text().replace("minute < 40 ?", "minute < Knobs.TWICE ?")
        text = text.replace("Direction.allBut(null).get(random.nextInt(8))", "Direction.E")
        self.swimmer.write_text(text)
        self.space("Knobs.REACH")
        options = "-n 1 --board lagoon --rescue-penalty 0 --space space.toml"
        said = self.isnork(f"tune {options} --budget 150 --out run", SWIMMER)
        self.assertRegex(said, r"Knobs.java:4, change `REACH = 3` to `REACH = \d\d`")
        self.assertIn("--space space.toml --no-time-limits --params run/best.toml", said)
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
            self.space(name, kind, low)
            self.assertIn(cause, self.isnork("dive --space space.toml", SWIMMER, 2))


class Meaning(Case):
    """A field either keeps its meaning when it is made tunable, or is refused by name."""

    def write_space(self) -> list[str]:
        """Writes the swimmer's suggested space, and returns its parameters' names."""
        subprocess.run(
            [ISNORK, "strategies", SWIMMER, "--write-space", "space.toml"],
            cwd=self.folder,
            env=os.environ | {"XDG_CACHE_HOME": CACHE.name},
            capture_output=True,
            check=True,
        )
        return re.findall(r'name = "(.*)"', (self.folder / "space.toml").read_text())

    def test_a_tunable_player_behaves_the_same_at_its_defaults(self) -> None:
        self.habit(
            new_game="""try { isnork.meaning.Kept.show(); } catch (Exception e) { throw new Error(e); }
            System.out.println("kept directions: " + Direction.allBut(null).size());"""
        )
        self.assertEqual(
            [name.split(".")[1] for name in self.write_space()],
            ["K", "VERBOSE", "TINY", "ZERO", "WRAPPED", "boxed", "own", "SIZE", "VERSION", "late"],
        )
        with open(self.folder / "space.toml", "a") as file:
            file.write('\n[[parameters]]\nname = "Kept.NAME"\nkind = "choice"\n')
            file.write('labels = ["kelp", "reef"]\n')

        def shown(options: str) -> list[str]:
            output = self.isnork(f"dive -n 1 --show-stderr {options}", SWIMMER)
            return re.findall(r"kept (.*)", output)

        original = shown("")
        self.assertEqual(len(original), 12)
        self.assertIn("directions: 8", original)
        self.assertEqual(shown("--space space.toml"), original)
        tuned = shown("--space space.toml --set Kept.K=50 --set Kept.NAME=kelp")
        self.assertEqual(tuned[0], "qualifier: 50kelp next(50) next(1) next(100) ")

    def test_a_field_whose_meaning_would_change_is_refused_and_not_offered(self) -> None:
        self.habit(new_game="isnork.meaning.Refused.use(d);")
        self.assertEqual(self.write_space(), ["Refused.FINE"])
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

    def test_only_the_named_field_changes_and_a_string_is_no_number(self) -> None:
        self.habit(
            new_game="""var first = new Object() { int size = 1; String code = "1"; };
            var second = new Object() { int size = first.size + 1; };
            System.out.println("sizes " + first.size + " " + second.size + " " + first.code);"""
        )
        self.write(
            "space.toml",
            """[[parameters]]\nname = "size"\nkind = "integer"\nlow = 0\nhigh = 9
            [[parameters]]\nname = "code"\nkind = "choice"\nlabels = ["1.0", "1"]""",
        )
        shown = self.isnork("dive -n 1 --show-stderr --space space.toml", SWIMMER)
        self.assertIn("sizes 1 2 1\n", shown)


class Habits(Case):
    def test_failures_end_one_dive_and_name_their_place(self) -> None:
        self.habit(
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
        self.habit(
            new_game="hoard = hoard == null ? new byte[30_000_000] : hoard;",
            tick="""if (minute == 480 && getId() == 0) try {
                System.out.print(java.nio.file.Files.readString(
                    java.nio.file.Path.of("/proc/self/status")));
            } catch (java.io.IOException e) {}""",
        )
        options = "tournament -n 20 --seeds 12 --threads 1 --show-stderr --no-replays"
        shown = self.isnork(options, SWIMMER)
        peaks = [int(peak) for peak in re.findall(r"VmHWM:\s+(\d+) kB", shown)]
        self.assertEqual(len(peaks), 12)
        self.assertEqual(len(set(re.findall(r"\] Pid:\s+(\d+)", shown))), 1)
        print(f"A JVM's peak at n = 20: {max(peaks) * 1024 // 10**6} MB")
        self.assertLess(max(peaks) * 1024, 300e6)

    def test_a_run_resumes_unless_the_sources_change(self) -> None:
        # After the first run it plays otherwise, and each time alike.
        self.habit(tick='minute += new java.io.File("again").exists() ? 40 : 0;')
        options = "tournament -n 2 --board reef --out run"
        first = self.isnork(f"{options} --seeds 2", f"{SWIMMER},{PROBE}")
        self.assertEqual(first.count(CAVEAT), 1)
        played = self.rows("run/dives.csv")
        self.write("again", "")
        self.write("src/isnork/rival/Rival.java", "package isnork.rival;")
        self.isnork(f"{options} --seeds 3 --resume", f"{SWIMMER},{PROBE}")
        self.assertEqual(self.rows("run/dives.csv")[:4], played)
        self.habit()
        refusal = self.isnork(f"{options} --seeds 4 --resume", f"{SWIMMER},{PROBE}", 2)
        self.assertIn("`src/isnork/old/Swimmer.java` has changed", refusal)

    def test_a_roster_gives_each_team_its_own_code_and_folder(self) -> None:
        roster = ""
        for team in ["one", "two"]:
            self.habit(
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
        own = "src/isnork/old/Swimmer.java"
        self.write(f"broken/{own}", "package isnork.old; class Swimmer { int x = y; }")
        (self.folder / "thief" / own).unlink()
        (self.folder / "thief" / own).symlink_to(self.folder / "good" / own)
        options = "tournament --roster roster.toml -n 2"
        said = self.isnork(f"{options} --check", "idle", 1)
        self.assertIn(f"ok    good: good/{own}", said)
        self.assertRegex(said, rf"FAIL  broken: broken/{own}\n.*does not compile")
        self.assertRegex(said, r"FAIL  thief\n.*no such class")
        self.isnork(f"{options} --seeds 1 --out run", "idle")
        failed = [bool(row["failure"]) for row in self.rows("run/dives.csv")]
        self.assertEqual(failed, [False, False, True, True])

    def test_check_player(self) -> None:
        self.habit(
            new_game="random = new java.util.Random(); species.iterator().next();"
        )
        report = self.isnork("check-player", SWIMMER, 1)
        self.assertEqual(report.count(CAVEAT), 1)
        self.assertIn("FAIL  no species", report)
        self.assertNotIn("ready", report)
        self.write("suite.toml", 'boards = ["board.csv"]\nd = 9\nr = 3\nn = 2')
        self.assertIn("is ready", self.isnork("check-player --suite suite.toml", SWIMMER))
        self.habit(tick="int fails = 1 / (100 - minute);")
        self.assertIn("ArithmeticException", self.isnork("check-player", SWIMMER, 1))


if __name__ == "__main__":
    with CACHE:
        unittest.main()
