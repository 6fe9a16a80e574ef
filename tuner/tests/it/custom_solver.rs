//! Tests of solvers that users write themselves, with the `AskAndTell` or `Surrogate` trait.

use std::sync::{Arc, Mutex};

use tuner::{AskAndTell, Context, Error, Proposal, Refusal, Region, Solver, Trial, Verdict};
use tuner::{BayesianSearch, Block, Observations, Posterior, Site, Surrogate};

use super::*;

/// A solver that asks for a single batch, and checks that the history then holds that batch. Its
/// answer is the last candidate of the batch.
struct Once<F> {
    name: &'static str,
    /// Makes the batch.
    batch: F,
    /// The batch, once it has been asked for.
    asked: Vec<Proposal>,
}

fn once<F: FnMut(&Context) -> Vec<Proposal> + Send>(name: &'static str, batch: F) -> Once<F> {
    let asked = Vec::new();
    Once { name, batch, asked }
}

impl<F: FnMut(&Context) -> Vec<Proposal> + Send> AskAndTell for Once<F> {
    fn name(&self) -> &str {
        self.name
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        if !self.asked.is_empty() {
            return Ok(Vec::new());
        }
        self.asked = (self.batch)(context);
        Ok(self.asked.clone())
    }

    fn tell(&mut self, context: &Context, trials: Vec<Trial>) {
        assert_eq!(context.history().trials().len(), self.asked.len());
        for ((past, asked), trial) in context.history().trials().zip(&self.asked).zip(trials) {
            assert_eq!((past.seed_index, past.weight), (asked.seed_index, 1.0));

            let candidates: Vec<Values> = past.dives().map(|dive| dive.values()).collect();
            assert_eq!(candidates, *asked.candidates);

            let results = past.dives().map(|dive| dive.result);
            assert!(results.eq(trial.outcomes.iter().map(|outcome| outcome.value)));
        }
    }

    fn answer(&mut self, context: &Context) -> Option<Values> {
        Some(context.history().trials().last()?.dives().last()?.values())
    }
}

/// Returns a batch of the start and three points on the diagonal of the cube. The last point is the
/// optimum of [`bowl`].
fn diagonal(context: &Context) -> Vec<Proposal> {
    let at = |x| context.values_at(&vec![x; context.axes()]);
    vec![
        Proposal::new(0, 7, [at(0.0), context.start().clone(), at(1.0)]),
        Proposal::new(0, 3, [at(0.7)]),
    ]
}

#[test]
fn the_history_holds_every_kind_of_value_exactly_and_the_name_is_stored() {
    let space = Space::new([
        Parameter::real("real", -1.0..=1.0, -1.0 / 3.0),
        Parameter::real("fixed", 0.0..=1.0, 0.3),
        Parameter::log_real("log", 0.001..=10.0, 0.002),
        Parameter::integer("integer", -9..=i64::MAX, -3),
        Parameter::boolean("switch", false),
        Parameter::choice("choice", &["a", "b", "c"], "b"),
    ])
    .unwrap();
    let objective = noisy(0.01, bowl);
    let folder = tempfile::tempdir().unwrap();
    let run = |name, options: RunOptions<'static>| {
        tuner(&objective, &space, 500)
            .region(Region::all().fix("fixed"))
            .custom_solver(once(name, diagonal))
            .options(options.folder(folder.path()))
            .run()
    };

    let tuning = run("mine", RunOptions::new()).unwrap();
    assert_eq!(
        (tuning.verdict, tuning.solver),
        (Verdict::Improved, Solver::Custom)
    );
    assert_eq!(
        (tuning.best.real("real"), tuning.best.real("fixed")),
        (0.4, 0.3)
    );
    let before = files(folder.path());
    assert!(before.summary.contains(r#""solver": "mine""#));

    run("mine", RunOptions::new().existing(Existing::Resume)).unwrap();
    assert_eq!(files(folder.path()), before);
    let error = run("yours", RunOptions::new().existing(Existing::Resume)).unwrap_err();
    assert!(error.to_string().contains("mine"), "{error}");
}

#[test]
fn a_batch_that_breaks_the_rules_is_refused() {
    let refusal = |batch: fn(&Context) -> Proposal| {
        let objective = noisy(0.1, bowl);
        let run = tuner(&objective, &reals(2), 500)
            .region(Region::all().bounds("x0", 0, 0.5).fix("x1"))
            .custom_solver(once("rash", |context| vec![batch(context)]));
        match run.run() {
            Err(Error::Solver { solver, refusal }) if solver == "rash" => refusal,
            other => panic!("{other:?}"),
        }
    };
    /// Returns a single candidate, which has the defaults except for the values in the TOML `text`.
    fn with(context: &Context, text: &str) -> [Values; 1] {
        [context.start().space().parse(text).unwrap()]
    }

    let greedy = refusal(|context| {
        Proposal::new(
            0,
            0,
            vec![context.start().clone(); context.dives_left() as usize + 1],
        )
    });
    assert!(matches!(greedy, Refusal::Overspent { asked, left } if asked == left + 1));
    assert_eq!(
        refusal(|context| Proposal::new(1, 0, with(context, ""))),
        Refusal::NoScenario { index: 1, last: 0 }
    );
    assert!(matches!(
        refusal(|context| Proposal::new(0, u64::MAX, with(context, ""))),
        Refusal::NoSeed { .. }
    ));
    assert_eq!(refusal(|_| Proposal::new(0, 0, [])), Refusal::NoCandidates);
    assert_eq!(
        refusal(|_| Proposal::new(0, 0, [reals(3).defaults()])),
        Refusal::OtherSpace
    );
    let wide = refusal(|context| Proposal::new(0, 0, with(context, "x0 = 0.6")));
    assert!(wide.to_string().starts_with("set `x0` to 0.6"), "{wide}");
    let fixed = refusal(|context| Proposal::new(0, 0, with(context, "x1 = 0.6")));
    assert!(fixed.to_string().starts_with("set `x1` to 0.6"), "{fixed}");
}

/// A surrogate for a single scenario, which predicts a weighted mean of the nearby results.
#[derive(Default)]
struct KernelSmoother {
    blocks: Vec<Block>,
    /// The number of blocks in each call of `fit`.
    fits: Arc<Mutex<Vec<usize>>>,
}

impl Surrogate for KernelSmoother {
    fn fit(&mut self, observations: &Observations) {
        self.blocks.clone_from(&observations.blocks);
        self.fits.lock().unwrap().push(self.blocks.len());
    }

    fn predict(&self, sites: &[Site]) -> Posterior {
        const BANDWIDTH: f64 = 0.1;
        let mut means = Vec::new();
        let mut covariance = Vec::new();
        for (index, site) in sites.iter().enumerate() {
            // The prior counts as one result of 0, so there is a prediction without any blocks.
            let (mut total, mut total_weight) = (0.0, 1.0);
            for block in &self.blocks {
                for (point, value) in block.points.iter().zip(&block.values) {
                    let squared_distance: f64 = point
                        .iter()
                        .zip(site.point)
                        .map(|(a, b)| (a - b).powi(2))
                        .sum();
                    let weight =
                        block.seeds * (-squared_distance / (2.0 * BANDWIDTH.powi(2))).exp();
                    total += weight * value;
                    total_weight += weight;
                }
            }
            means.push(total / total_weight);

            // The sites are treated as independent.
            let mut row = vec![0.0; index];
            row.push(1.0 / total_weight);
            covariance.push(row);
        }
        Posterior { means, covariance }
    }
}

#[test]
fn a_surrogate_of_the_users_own_guides_the_search() {
    let surrogate = KernelSmoother::default();
    let fits = Arc::clone(&surrogate.fits);
    let objective = noisy(0.02, bowl);
    let tuning = tuner(&objective, &reals(2), 300)
        .custom_solver(BayesianSearch::new("smoother").surrogate(surrogate))
        .run()
        .unwrap();

    // The start scores -0.5, and the optimum scores 0.
    assert_eq!(tuning.verdict, Verdict::Improved);
    assert!(bowl(&tuning.best) > -0.05, "{}", tuning.best.to_toml());

    let fits = fits.lock().unwrap();
    assert_eq!(fits[0], 0, "the first fit has no blocks");
    assert!(
        fits.len() > 3 && fits[1] > 0 && fits.is_sorted(),
        "{fits:?}"
    );
}

#[test]
fn an_acquisition_rule_that_chooses_no_valid_site_is_an_error() {
    struct Always(Vec<usize>);

    impl tuner::Acquisition for Always {
        fn choose(
            &self,
            _: tuner::Posterior,
            _: usize,
            _: &mut rand_chacha::ChaCha8Rng,
        ) -> Vec<usize> {
            self.0.clone()
        }
    }

    let objective = noisy(0.1, bowl);
    for sites in [vec![], vec![usize::MAX]] {
        let solver = tuner::BayesianSearch::new("broken").acquisition(Always(sites));
        let run = tuner(&objective, &reals(1), 100)
            .custom_solver(solver)
            .run();
        assert!(matches!(run, Err(Error::Settings(why)) if why.contains("acquisition rule")));
    }
}
