//! Tests of whole reports, made from toy games. The browser tests cover the real games' reports.

use isnork_parameters::{Parameter, Space};
use isnork_reports::{handout, tournament_report, tuning_report};
use isnork_tournament::{
    Candidate, Description, Goal, Objective, Outcome, Scenario, Terms, Tournament, Trial,
};
use tuner::{AskAndTell, Context, Proposal, Tuner, Values};

use crate::text::{assert_section_says, main_of, section, without_tags};

/// Text that would break a page unless it is escaped.
const HOSTILE: &str = "</script><b>";
const ESCAPED: &str = "&lt;/script&gt;&lt;b&gt;";

/// A game that pays `n` times the candidate's `skill`. It adds the candidate's `wobble` on even seeds,
/// and subtracts it on odd seeds. An entry that is labelled `broken` always fails.
struct Toy {
    goal: Goal,
    terms: Terms,
    weight: f64,
}

/// The values of the setting `n`.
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
            .meanings(&[("share", "The part of the prize."), ("tolls", HOSTILE)])
            .feature_meanings(&[("n", "The size of the pond.")])
            .fact(HOSTILE, HOSTILE)
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |candidate: &Candidate| {
            let wobble = candidate.values.real("wobble");
            let luck = if seed.is_multiple_of(2) {
                wobble
            } else {
                -wobble
            };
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

/// Returns a game whose measure is a percentage, and in which higher is better.
fn shares() -> Toy {
    Toy {
        goal: Goal::Raise,
        terms: Terms::new("dive", "score", "share").weight("ceiling"),
        weight: 100.0,
    }
}

/// Returns a game whose measure is a plain number, and in which lower is better.
fn rounds() -> Toy {
    Toy {
        goal: Goal::Lower,
        terms: Terms::new("game", "rounds", "mean rounds"),
        weight: 1.0,
    }
}

/// Returns an entry with the values of this parameter file.
fn entry(label: &str, values: &str) -> Candidate {
    let skill = Parameter::real("skill", 1.0..=10.0, 5.0)
        .meaning(HOSTILE)
        .unit(HOSTILE);
    let space = Space::new([skill, Parameter::real("wobble", 0.0..=9.0, 1.0)]).unwrap();
    Candidate::new("toy", space.parse(values).unwrap()).labelled(label)
}

/// Plays a tournament of entries, each given as a label and a parameter file, and returns the
/// [`checked`] report.
fn tournament(game: &Toy, seeds: u64, entries: &[(&str, &str)]) -> String {
    let entries: Vec<_> = entries
        .iter()
        .map(|(label, values)| entry(label, values))
        .collect();
    checked(tournament_report(
        &Tournament::new(game, entries).seeds(seeds).run().unwrap(),
    ))
}

/// Tunes from the values of the parameter file `start`, and returns the [`checked`] report.
fn tuning(game: &Toy, start: &str) -> String {
    checked(tuning_report(
        &Tuner::new(game, entry("toy", start))
            .budget(2000)
            .run()
            .unwrap(),
    ))
}

/// Asserts what must hold for every report: hostile text is escaped, and no figure is NaN or
/// infinite. Returns the HTML inside the page's `<main>` element.
fn checked(page: String) -> String {
    assert!(!page.contains("<b>") && page.contains(ESCAPED));
    let main = main_of(&page);
    assert!(!main.contains("NaN") && !main.contains("inf%"), "{main}");
    main.into()
}

#[test]
fn a_clear_win_is_reported_from_every_side() {
    let main = tournament(
        &shares(),
        20,
        &[(HOSTILE, "skill = 4"), ("keen", "skill = 6")],
    );
    assert_section_says(
        &main,
        "verdict",
        "keen wins (share 30.0%). Its lead of 10.0 percentage points",
    );
    assert_section_says(&main, "ranking", "1 keen toy 30.0% 29.4% to 30.6%");
    assert_section_says(&main, "differences", "keen +10.0 pp +8.39 to +11.6");
    assert_section_says(
        &main,
        "parameters",
        &format!("skill ({ESCAPED}) {ESCAPED} 6 4"),
    );
    assert_section_says(&main, "measures", "keen 1.00 1.00 to 1.00 30.0%");
    assert_section_says(&main, "duels", "keen 100% 80 of 80 dives 4 of 4 scenarios");
    assert_section_says(&main, "ranks", "pond 8 1 48.0% 47.4% to 48.6%");
    assert_section_says(&main, "heat-maps", "keen n 2 8 pond 12% 48%");
    assert_section_says(&main, "trends", "Share against n");
    assert_section_says(&main, "breakdown", "keen 30 33 3");
    assert!(main.contains(r#"data-tip="Tolls: 3""#));
    assert_section_says(
        &main,
        "extremes",
        "Best : share 49.0% (score 49, ceiling 100), on pond 8, seed 2. play keen 1 2",
    );
    assert!(!without_tags(section(&main, "parameters")).contains("wobble"));
}

#[test]
fn a_doubtful_lead_is_called_noise() {
    let entries = [("wild", "skill = 5.1\nwobble = 9"), ("calm", "")];
    let main = tournament(&shares(), 20, &entries);
    assert_section_says(&main, "verdict", "may be only noise");
    assert_section_says(&main, "ranking", "1= 1–2 wild");
    assert_section_says(&main, "differences", "+0.50 pp noise");
    assert_section_says(
        &tournament(&shares(), 1, &entries),
        "verdict",
        "one seed cannot tell",
    );
    assert_section_says(
        &tournament(&shares(), 4, &[("a", ""), ("b", "")]),
        "verdict",
        "a and b are tied",
    );
}

#[test]
fn equal_results_are_said_to_be_so() {
    let main = tournament(&shares(), 20, &[("a", ""), ("b", "")]);
    assert_section_says(&main, "verdict", "they were identical on all 80 dives");
    assert_section_says(&main, "differences", "0.00 pp identical on all 80 dives");
}

#[test]
fn a_game_that_lowers_rounds_keeps_its_own_words() {
    let main = tournament(
        &rounds(),
        20,
        &[("slow", "skill = 6"), ("quick", "skill = 4")],
    );
    assert_section_says(
        &main,
        "verdict",
        "quick wins (mean rounds 20). Its lead of 10 over slow",
    );
    assert_section_says(&main, "ranking", "Lower is better");
    assert!(main.contains("--level:100%\" data-tip=\"quick, pond 2"));
    let tuned = tuning(&rounds(), "");
    assert_section_says(&tuned, "verdict", "Games spent");
    for word in ["dive", "share", "ceiling", "percent"] {
        assert!(!main.contains(word) && !tuned.contains(word), "{word}");
    }
}

#[test]
fn failures_and_empty_scenarios_are_explained() {
    let main = tournament(&shares(), 6, &[("broken", ""), ("sound", "")]);
    assert_section_says(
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
    assert_section_says(
        &main,
        "verdict",
        "No dive gave a result to rank by. These scenarios are left out, because their \
         ceiling is always 0: pond 2;",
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
    assert_section_says(&main, "verdict", "Rank 2 of 3, by share. Share 20.0%");
    assert_section_says(&main, "scenarios", "Rank Share pond 2 2 8.0%");
    // 12.0% is the leader's share in that scenario, which the handout must not reveal.
    assert!(!main.contains("12.0%"));
    assert!(!main.contains("keen") && !main.contains("broken") && !main.contains("play "));
}

#[test]
fn tuning_shows_the_gain_and_where_it_came_from() {
    let main = tuning(&shares(), "skill = 2");
    assert_section_says(&main, "verdict", "beat the start");
    assert_section_says(&main, "progress", "Validation Final test");
    assert_section_says(&main, "parameters", "skill at its upper bound");
    assert_section_says(&main, "scenarios", "pond 8");
    let parameters = without_tags(section(&main, "parameters"));
    assert!(parameters.find("skill") < parameters.find("wobble"));
}

/// A solver that answers with the lowest value of every parameter, without playing anything.
struct Lowest;

impl AskAndTell for Lowest {
    fn name(&self) -> &str {
        "lowest"
    }

    fn ask(&mut self, _: &Context) -> Result<Vec<Proposal>, tuner::Error> {
        Ok(Vec::new())
    }

    fn answer(&mut self, context: &Context) -> Option<Values> {
        Some(context.values_at(&vec![0.0; context.axes()]))
    }
}

#[test]
fn tuning_says_when_the_start_is_kept_and_labels_the_rejected_answers_results() {
    let game = shares();
    let tuning = Tuner::new(&game, entry("toy", "skill = 10\nwobble = 0"))
        .custom_solver(Lowest)
        .budget(200)
        .run();
    let main = checked(tuning_report(&tuning.unwrap()));
    assert_section_says(&main, "verdict", "the start is kept");
    assert_section_says(&main, "scenarios", "rejected.toml");
    assert_section_says(&main, "scenarios", "Start Rejected");
}

#[test]
fn reports_define_their_terms_in_the_games_words() {
    let game = shares();
    let standings = Tournament::new(&game, [entry("a", "")])
        .seeds(4)
        .run()
        .unwrap();
    let report = checked(tournament_report(&standings));
    assert_section_says(&report, "breakdown", &format!("Tolls {ESCAPED}"));

    for page in [
        report,
        checked(handout(&standings, 0)),
        tuning(&game, "skill = 2"),
    ] {
        assert_section_says(&page, "verdict", "Share: The part of the prize.");
        assert_section_says(&page, "verdict", "n The size of the pond.");
        assert_section_says(
            &page,
            "verdict",
            "Seed The number that decides the luck of one dive.",
        );
    }
}
