//! Tests that the search finds the optimum, and that it keeps to its region.

use tuner::{FnObjective, Goal, Parameter, Region, RunOptions, Solver, Space, Values, Verdict};

use crate::{bowl, noise, noisy, reals, trials, tuner};

/// Returns a space with a real, a logarithmic real, an integer, a switch and a choice.
fn every_kind() -> Space {
    Space::new([
        Parameter::real("real", -10.0..=10.0, -8.0),
        Parameter::log_real("log", 1e-6..=1.0, 0.5),
        Parameter::integer("integer", 0..=9, 1),
        Parameter::boolean("switch", false),
        Parameter::choice("choice", &["a", "b", "c", "d"], "a"),
    ])
    .unwrap()
}

/// A cost over [`every_kind`]. Its minimum of 0 is at the values 3, 0.0001, 6, `true` and `c`.
fn cost(values: &Values) -> f64 {
    ((values.real("real") - 3.0) / 10.0).powi(2)
        + ((values.real("log").log10() + 4.0) / 3.0).powi(2)
        + ((values.integer("integer") - 6) as f64 / 5.0).powi(2)
        + 0.2 * f64::from(!values.boolean("switch"))
        + 0.2 * f64::from(values.choice("choice") != "c")
}

#[test]
fn every_solver_lowers_a_cost_over_every_kind_of_parameter() {
    let objective = FnObjective::new(Goal::Lower, |values, seed| {
        cost(values) + 0.1 * noise(values, seed)
    });
    for &solver in Solver::ALL {
        let tuning = tuner(&objective, &every_kind(), 5000)
            .solver(solver)
            .run()
            .unwrap();
        assert_eq!(tuning.verdict, Verdict::Improved);
        let highest_cost = if solver == Solver::default() {
            0.005
        } else {
            0.6
        };
        assert!(
            cost(&tuning.best) < highest_cost,
            "{solver}: {:?}",
            tuning.best.assignments()
        );
        assert_eq!(solver.name().parse::<Solver>().unwrap(), solver);
    }
}

#[test]
fn the_default_solver_beats_the_stock_solvers_under_heavy_noise() {
    let regret = |solver| {
        let objective = noisy(0.5, bowl);
        let run = tuner(&objective, &reals(20), 8000).solver(solver);
        -bowl(&run.run().unwrap().best)
    };
    let default_regret = regret(Solver::default());
    assert!(default_regret < 0.1, "{default_regret}");
    // The evolution strategy is built for noise too, and does as well on one bowl.
    assert!(regret(Solver::Evolution) < 0.1);
    for &stock in &Solver::ALL[2..] {
        assert!(regret(stock) > 3.0 * default_regret, "{stock}");
    }
}

#[test]
fn a_narrow_slanted_valley_is_followed_to_its_end() {
    let valley = |values: &Values| {
        let [x, y, z] = ["x0", "x1", "x2"].map(|name| values.real(name));
        -(x + y + z - 2.1).powi(2) - 1000.0 * ((x - y).powi(2) + (y - z).powi(2))
    };
    let tuning = tuner(&noisy(0.0, valley), &reals(3), 6000).run().unwrap();
    assert!(
        valley(&tuning.best) > -1e-4,
        "{:?}",
        tuning.best.assignments()
    );
    for late in tuning.path.iter().filter(|waypoint| waypoint.dives > 1000) {
        assert!(valley(&late.values) > -1e-2, "lost at {}", late.dives);
    }
}

#[test]
fn a_higher_hill_is_found_from_the_top_of_a_lower_one() {
    let hills = |values: &Values| {
        let hill = |centre: f64| {
            let squared_distance: f64 = values
                .iter()
                .map(|(parameter, value)| (parameter.position(value) - centre).powi(2))
                .sum();
            (-30.0 * squared_distance).exp()
        };
        hill(0.2) + 1.5 * hill(0.8)
    };
    let tuning = tuner(&noisy(0.2, hills), &reals(2), 10_000).run().unwrap();
    assert!(
        hills(&tuning.best) > 1.45,
        "{:?}",
        tuning.best.assignments()
    );
}

#[test]
fn a_rare_disaster_is_weighed_at_its_true_cost() {
    // A higher risk wins in nine dives out of ten, but it lowers the mean.
    let gamble = FnObjective::new(Goal::Raise, |values, seed| {
        let risk = values.real("x0");
        let stakes = if noise(values, seed) < -1.3 {
            -20.0
        } else {
            1.0
        };
        stakes * risk + 0.2 * noise(values, !seed)
    });
    let risk = |seed| {
        tuner(&gamble, &reals(1), 20_000)
            .seed(seed)
            .run()
            .unwrap()
            .best
            .real("x0")
    };
    let risks: Vec<f64> = (0..10).map(risk).collect();
    assert!(risks.iter().all(|&risk| risk < 0.1), "{risks:?}");
}

#[test]
fn a_region_fixes_narrows_and_centres() {
    let folder = tempfile::tempdir().unwrap();
    let region = Region::all()
        .only("real")
        .only("integer")
        .only("log")
        .bounds("real", -4, 0)
        .bounds("integer", 4, 4);
    let tuning = tuner(&noisy(0.05, |values| -cost(values)), &every_kind(), 1500)
        .region(region.start_at_centre())
        .options(RunOptions::new().folder(folder.path()))
        .run()
        .unwrap();
    assert_eq!(
        tuning.start.assignments(),
        ["real=-2", "log=0.001", "integer=4"]
    );
    for row in trials(folder.path()) {
        assert!((-4.0..=0.0).contains(&row["real"].parse::<f64>().unwrap()));
        assert_eq!(
            [&row["integer"], &row["switch"], &row["choice"]],
            ["4", "false", "a"]
        );
    }
    let searched: Vec<bool> = tuning
        .parameters
        .iter()
        .map(|finding| finding.searched)
        .collect();
    assert_eq!(searched, [true, true, false, false, false]);
}

#[test]
fn a_senseless_region_is_refused() {
    for (region, message) in [
        (Region::all().fix("reel"), "did you mean `real`?"),
        (
            Region::all().bounds("real", 2, 1),
            "upside down; write 1..2",
        ),
        (Region::all().bounds("real", 2, 11), "from -10 to 10"),
        (Region::all().bounds("switch", 0, 1), "not a number"),
        (
            Region::all().only("real").fix("real"),
            "both searched and left",
        ),
        (
            Region::all().only("real").bounds("real", 1, 1),
            "nothing to tune",
        ),
    ] {
        let error = tuner(&noisy(0.0, cost), &every_kind(), 100)
            .region(region)
            .run()
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
