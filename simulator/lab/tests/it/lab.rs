//! Tests the lab as an objective, and through the methods that a library user calls.

use isnork_lab::parameters::Origin;
use isnork_lab::prelude::*;
use isnork_lab::tournament::Objective;
use isnork_lab::tuner::Verdict;

fn lab(suite: &str) -> Lab {
    Lab::new(Suite::parse(suite, "".as_ref()).unwrap())
}

/// Returns a lab with four quick scenarios: two boards, each under both rule sets.
fn small_lab() -> Lab {
    lab("boards = ['lagoon', 'kraken']\nrules = ['standard', 'classic']\nd = 12\nr = 3\nn = 2")
}

#[test]
fn a_trial_holds_what_single_dives_give() {
    let lab = small_lab();
    let entries = ["sweep", "random"].map(|name| lab.candidate(name).unwrap());
    let description = lab.describe();
    assert_eq!(
        description.scenarios[3].label,
        "kraken classic d=12 r=3 n=2"
    );
    assert_eq!(
        description.columns,
        ["stranded", "earned", "danger", "rescue", "never_found"]
    );

    for scenario in 0..description.scenarios.len() {
        let trial = lab.evaluate(&entries, scenario, 9);
        for (entry, outcome) in entries.iter().zip(&trial.outcomes) {
            let dive = lab.dive(entry, scenario, 9).unwrap();
            assert_eq!(
                (outcome.value, trial.weight),
                (Some(dive.score.to_f64()), dive.ceiling.to_f64())
            );
            assert_eq!(outcome.columns[0], dive.stranded as f64);
            assert_eq!(
                outcome.columns[1..],
                [dive.earned, dive.danger, dive.rescue, dive.never_found]
                    .map(|points| points.to_f64())
            );
        }
    }
}

#[test]
fn values_for_one_rule_set_leave_the_other_alone() {
    // These are the indices of the first board's two scenarios.
    let (standard, classic) = (0, 1);
    let lab = small_lab();
    let sweep = lab.candidate("sweep").unwrap();
    let mut changed = sweep.clone();
    changed.values.assign("lane_spacing=4").unwrap();
    let mut mixed = sweep.clone();
    let case = "[[case]]\nwhen = 'rules = classic'\nlane_spacing = 4";
    mixed.values.apply(case).unwrap();

    let dive = |candidate, scenario| lab.dive(candidate, scenario, 1).unwrap();
    assert_eq!(dive(&mixed, standard), dive(&sweep, standard));
    assert_eq!(dive(&mixed, classic), dive(&changed, classic));
    assert_ne!(dive(&mixed, classic), dive(&sweep, classic));

    let command = |scenario| lab.command(&mixed, scenario, 1);
    assert!(command(classic).contains("--set lane_spacing=4"));
    assert!(!command(standard).contains("--set"));
}

#[test]
fn a_candidate_for_all_rules_plays_each_rule_sets_defaults() {
    let lab = small_lab();
    let both = lab.candidate_for_all_rules("pod").unwrap();
    assert!(
        lab.command(&lab.candidate("pod").unwrap(), 1, 1)
            .contains("--set")
    );
    assert!((0..2).all(|scenario| !lab.command(&both, scenario, 1).contains("--set")));
}

#[test]
fn a_run_with_a_folder_writes_its_report() {
    let lab = small_lab();
    let sweep = lab.candidate("sweep").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = |name| RunOptions::new().folder(folder.path().join(name));

    let tournament = lab.tournament([sweep.clone()]).seeds(1);
    tournament.options(options("tournament")).run().unwrap();
    assert!(folder.path().join("tournament/report.html").exists());

    let tuner = lab.tuner(sweep).unwrap().budget(100);
    tuner.options(options("tuning")).run().unwrap();
    assert!(folder.path().join("tuning/report.html").exists());
}

/// Fails at the first turn.
struct Quitter;

impl Strategy for Quitter {
    fn name(&self) -> &str {
        "quitter"
    }

    fn team(&self, _: &Briefing, _: &Values) -> Team {
        Team::new(|_| Quitter)
    }
}

impl Snorkeler for Quitter {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Err("too cold".into())
    }
}

#[test]
fn a_strategy_that_fails_at_once_stays_aboard() {
    let lab = small_lab().with_strategy(Quitter);
    let entries = ["idle", "quitter"].map(|name| lab.candidate(name).unwrap());
    let standings = lab.tournament(entries).seeds(2).run().unwrap();
    assert_eq!(
        standings.lead(0, 1).unwrap().identical_on,
        Some(standings.entries[0].dives)
    );
    assert!(
        standings.entries[1].failures[0]
            .message
            .contains("minute 0: too cold")
    );
}

/// Waits on the boat, and panics in minute 7.
struct Panicker;

impl Strategy for Panicker {
    fn name(&self) -> &str {
        "panicker"
    }

    fn team(&self, _: &Briefing, _: &Values) -> Team {
        Team::new(|_| Panicker)
    }
}

impl Snorkeler for Panicker {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if view.minute() == 7 {
            panic!("a shark");
        }
        Ok(Action::WAIT)
    }
}

#[test]
fn a_panic_has_its_minute_in_the_trial_and_in_the_replay() {
    let lab = small_lab().with_strategy(Panicker);
    let entry = lab.candidate("panicker").unwrap();

    let trial = lab.evaluate(std::slice::from_ref(&entry), 0, 1);
    assert_eq!(trial.outcomes[0].failure_minute(), Some(7));
    let page = lab.replay(&entry, 0, 1).unwrap();
    assert!(page.contains(r#"{"minute":7,"message":"panicked: a shark"}"#));
}

#[test]
fn a_home_command_comes_with_the_space_of_a_player_whose_fields_are_tuned() {
    let lab = small_lab();
    let mut field = Parameter::integer("DEPTH", 0..=9, 3);
    field.origin = Some(Origin {
        place: "class/ann/Diver.java:12".to_owned(),
        text: "DEPTH = 3".to_owned(),
        form: "DEPTH = {}".to_owned(),
    });
    let values = Space::new([field]).unwrap().parse("DEPTH = 5").unwrap();
    let entry = Candidate::new("course:Diver .", values);

    let command = lab.home_command(&entry, 0, 1);
    assert!(
        command.ends_with(" --space space.toml --set DEPTH=5"),
        "{command}"
    );
    // The board is built in, so it needs no file.
    let files = lab.home_files(&entry, 0);
    assert_eq!((files.len(), files[0].name.as_str()), (1, "space.toml"));
    assert!(files[0].text.contains("DEPTH") && !files[0].text.contains("class/"));
}

#[test]
fn tuning_mends_a_bad_start() {
    let lab = Lab::on("lagoon", Setting::new(15, 3.0, 1).unwrap()).unwrap();
    let mut start = lab.candidate("sweep").unwrap();
    start
        .values
        .apply("lane_spacing = 4\nwall_gap = 2")
        .unwrap();
    let tuning = lab.tuner(start).unwrap().budget(1000).run().unwrap();
    assert_eq!(tuning.verdict, Verdict::Improved);
}

/// Swims to a corner and back if its parameter `swims` is true, and otherwise stays on the boat.
struct Outing;

impl Strategy for Outing {
    fn name(&self) -> &str {
        "outing"
    }

    fn parameters(&self, _: Rules) -> Space {
        Space::new([Parameter::boolean("swims", true)]).unwrap()
    }

    fn team(&self, _: &Briefing, values: &Values) -> Team {
        let turns_at = if values.boolean("swims") { 400 } else { 0 };
        Team::new(move |_| Tripper { turns_at })
    }
}

/// A snorkeler who heads for the corner, and turns home in the minute `turns_at`.
struct Tripper {
    turns_at: u32,
}

impl Snorkeler for Tripper {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let is_out = view.minute() < self.turns_at;
        let goal = if is_out { Cell::new(9, 9) } else { Cell::BOAT };
        Ok(Action::new(view.cell().direction_to(goal)))
    }
}

#[test]
fn a_tuning_report_says_what_was_traded_and_where_that_is_worse() {
    let lab = lab("boards = ['lagoon', 'swarm']\nrules = 'classic'\nd = 12\nr = 3\nn = 2");
    let lab = lab.with_strategy(Outing);
    let tuner = lab.tuner(lab.candidate("outing").unwrap()).unwrap();
    let page = isnork_reports::tuning_report(&tuner.budget(300).run().unwrap());
    assert!(page.contains("The answer did worse than the start on lagoon"));
    assert!(page.contains("The gain by cause of loss, in percentage points: danger +"));
    assert!(page.contains("never found −"));
}

#[test]
fn a_replay_names_its_entry_and_board() {
    let lab = small_lab();
    let page = lab
        .replay(&lab.candidate("idle").unwrap().labelled("lazy"), 2, 1)
        .unwrap();
    assert!(page.contains("lazy on kraken") && page.contains("Barnacle"));
}

#[test]
fn mistakes_are_errors() {
    let lab = small_lab();
    let sweep = lab.candidate("sweep").unwrap();

    let misspelt = lab.candidate("swep").unwrap_err();
    assert!(misspelt.to_string().contains("did you mean `sweep`?"));

    let out_of_range = lab.dive(&sweep, 4, 1).unwrap_err();
    assert!(out_of_range.to_string().contains("from 0 to 3"));

    let empty_board = Board::new([Species::new("Ghost", 5).count(0, 0)]).unwrap();
    let desert = NamedBoard::new("desert", empty_board);
    let lab = Lab::new(Suite::cross(vec![desert], &[9], &[3.0], &[1]).unwrap());
    let nothing_pays = lab.tuner(sweep).err().unwrap().to_string();
    assert!(nothing_pays.contains("desert has no creatures that pay"));
}
