//! Reports of toy games. The browser tests cover those of the real ones.

use isnork_parameters::{Parameter, Space};
use isnork_reports::{handout, tournament_report, tuning_report};
use isnork_tournament::{
    Candidate, Description, Goal, Objective, Outcome, Scenario, Terms, Tournament, Trial,
};
use tuner::Tuner;

const HOSTILE: &str = "</script><b>";
const ESCAPED: &str = "&lt;/script&gt;&lt;b&gt;";

/// Pays `n` times a candidate's skill, plus luck that `wobble` turns up or down.
struct Toy {
    goal: Goal,
    terms: Terms,
    weight: f64,
}

const SIZES: [u32; 2] = [2, 8];

impl Objective for Toy {
    fn describe(&self) -> Description {
        let scenario = |board, n| {
            Scenario::new(format!("{board} {n}"))
                .setting("board", board)
                .setting("n", n)
        };
        let scenarios = ["pond", HOSTILE]
            .into_iter()
            .flat_map(|board| SIZES.map(|n| scenario(board, n)));
        Description::new(HOSTILE, self.goal, scenarios)
            .terms(self.terms.clone())
            .columns(["earned", "tolls"])
            .fact(HOSTILE, HOSTILE)
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |candidate: &Candidate| {
            let luck =
                candidate.values.real("wobble") * if seed.is_multiple_of(2) { 1.0 } else { -1.0 };
            let value = f64::from(SIZES[scenario % 2]) * candidate.values.real("skill") + luck;
            if candidate.label == "broken" {
                Outcome::failed(HOSTILE)
            } else {
                Outcome::new(value).columns([value + 3.0, 3.0])
            }
        };
        Trial::new(candidates.iter().map(play).collect()).weight(self.weight)
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        format!("play {} {scenario} {seed}", candidate.label)
    }
}

fn shares() -> Toy {
    Toy {
        goal: Goal::Raise,
        terms: Terms::new("dive", "score", "share").weight("ceiling"),
        weight: 100.0,
    }
}

fn rounds() -> Toy {
    Toy {
        goal: Goal::Lower,
        terms: Terms::new("game", "rounds", "mean rounds"),
        weight: 1.0,
    }
}

fn entry(label: &str, values: &str) -> Candidate {
    let skill = Parameter::real("skill", 1.0..=10.0, 5.0)
        .meaning(HOSTILE)
        .unit(HOSTILE);
    let space = Space::new([skill, Parameter::real("wobble", 0.0..=9.0, 1.0)]).unwrap();
    Candidate::new("toy", space.parse(values).unwrap()).labelled(label)
}

fn tournament(game: &Toy, seeds: u64, entries: &[(&str, &str)]) -> String {
    let entries: Vec<_> = entries
        .iter()
        .map(|(label, values)| entry(label, values))
        .collect();
    checked(tournament_report(
        &Tournament::new(game, entries).seeds(seeds).run().unwrap(),
    ))
}

fn tuning(game: &Toy, start: &str) -> String {
    checked(tuning_report(
        &Tuner::new(game, entry("toy", start))
            .budget(2000)
            .run()
            .unwrap(),
    ))
}

/// What holds for every report. Returns its `<main>`.
fn checked(page: String) -> String {
    assert!(!page.contains("<b>") && page.contains(ESCAPED));
    let main = page
        .split_once("<main>")
        .unwrap()
        .1
        .split_once("</main>")
        .unwrap()
        .0;
    assert!(!main.contains("NaN") && !main.contains("inf%"), "{main}");
    main.into()
}

/// The words of one section, without its tags.
fn words(main: &str, id: &str) -> String {
    let start = main
        .find(&format!(r#"id="{id}""#))
        .unwrap_or_else(|| panic!("no section {id}"));
    let section = main[start..].split_once("</section>").unwrap().0;
    let texts = section
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1));
    texts
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn check(main: &str, id: &str, expected: &str) {
    let words = words(main, id);
    assert!(words.contains(expected), "{expected:?} is not in {words:?}");
}

#[test]
fn a_clear_win_is_reported_from_every_side() {
    let main = tournament(
        &shares(),
        20,
        &[(HOSTILE, "skill = 4"), ("keen", "skill = 6")],
    );
    check(
        &main,
        "verdict",
        "keen wins (share 30.0%). Its lead of 10.0 percentage points",
    );
    check(&main, "ranking", "1 keen toy 30.0% 29.4% to 30.6%");
    check(&main, "differences", "keen +10.0 pp +8.39 to +11.6");
    check(
        &main,
        "parameters",
        &format!("skill ({ESCAPED}) {ESCAPED} 6 4"),
    );
    check(&main, "measures", "keen 1.00 1.00 to 1.00 30.0%");
    check(&main, "duels", "keen 100% 80 of 80 dives 4 of 4 scenarios");
    check(&main, "ranks", "pond 8 1 48.0% 47.4% to 48.6%");
    check(&main, "heat-maps", "keen n 2 8 pond 12% 48%");
    check(&main, "trends", "Share against n");
    check(&main, "breakdown", "keen 30 33 3");
    assert!(main.contains(r#"data-tip="Tolls: 3""#));
    check(
        &main,
        "extremes",
        "Best : share 49.0% (score 49, ceiling 100), on pond 8, seed 2. play keen 1 2",
    );
    assert!(!words(&main, "parameters").contains("wobble"));
}

#[test]
fn a_doubtful_lead_is_called_noise() {
    let entries = [("wild", "skill = 5.1\nwobble = 9"), ("calm", "")];
    let main = tournament(&shares(), 20, &entries);
    check(&main, "verdict", "may be only noise");
    check(&main, "ranking", "1= 1–2 wild");
    check(&main, "differences", "+0.50 pp noise");
    check(
        &tournament(&shares(), 1, &entries),
        "verdict",
        "one seed cannot tell",
    );
    check(
        &tournament(&shares(), 4, &[("a", ""), ("b", "")]),
        "verdict",
        "a and b are level",
    );
}

#[test]
fn equal_results_are_said_to_be_so() {
    let main = tournament(&shares(), 20, &[("a", ""), ("b", "")]);
    check(&main, "verdict", "they were identical on all 80 dives");
    check(&main, "differences", "0.00 pp identical on all 80 dives");
}

#[test]
fn a_game_that_lowers_rounds_keeps_its_own_words() {
    let main = tournament(
        &rounds(),
        20,
        &[("slow", "skill = 6"), ("quick", "skill = 4")],
    );
    check(
        &main,
        "verdict",
        "quick wins (mean rounds 20). Its lead of 10 over slow",
    );
    check(&main, "ranking", "Lower is better");
    assert!(main.contains("--level:100%\" data-tip=\"quick, pond 2"));
    let tuned = tuning(&rounds(), "");
    check(&tuned, "verdict", "Games spent");
    for word in ["dive", "share", "ceiling", "percent"] {
        assert!(!main.contains(word) && !tuned.contains(word), "{word}");
    }
}

#[test]
fn failures_and_empty_scenarios_are_explained() {
    let main = tournament(&shares(), 6, &[("broken", ""), ("sound", "")]);
    check(
        &main,
        "failures",
        &format!("24 dives in 4 scenarios, first on pond 2, seed 1 {ESCAPED} play broken 0 1 Copy"),
    );
    let main = tournament(
        &Toy {
            weight: 0.0,
            ..shares()
        },
        2,
        &[("sound", "")],
    );
    check(
        &main,
        "verdict",
        "No dive gave a result to rank by. Left out, since the ceiling is always 0: pond 2;",
    );
}

#[test]
fn a_handout_gives_the_rank_and_the_weakest_scenario_first() {
    let entries = [
        entry("keen", "skill = 6"),
        entry(HOSTILE, "skill = 4"),
        entry("broken", ""),
    ];
    let standings = Tournament::new(&shares(), entries).seeds(20).run().unwrap();
    let main = checked(handout(&standings, 1));
    check(&main, "verdict", "Rank 2 of 3, by share. Share 20.0%");
    check(&main, "scenarios", "Rank Share pond 2 2 8.0%");
    // The leader's share of the pond.
    assert!(!main.contains("12.0%"));
    assert!(!main.contains("keen") && !main.contains("broken") && !main.contains("play "));
}

#[test]
fn tuning_shows_the_gain_and_where_it_came_from() {
    let main = tuning(&shares(), "skill = 2");
    check(&main, "verdict", "beat the start");
    check(&main, "progress", "Validation Final test");
    check(&main, "parameters", "skill at its upper bound");
    check(&main, "scenarios", "pond 8");
    let parameters = words(&main, "parameters");
    assert!(parameters.find("skill") < parameters.find("wobble"));
}

#[test]
fn tuning_says_when_the_start_is_kept() {
    check(
        &tuning(&shares(), "skill = 10\nwobble = 0"),
        "verdict",
        "the start is kept",
    );
}
