//! Runs the tuner on the problems, and prints what it achieves as CSV.

use std::io::stdout;
use std::sync::Mutex;

use anyhow::Result;
use serde::Serialize;
use tuner::{RunOptions, Solver, Tuner, Tuning, Verdict};

use crate::problems::{Game, Group, PROBLEMS, Problem, Start};

/// The runs to make. Each combination of problem, start, budget and number is one run.
#[derive(clap::Args)]
pub struct Selection {
    /// The problems to run [default: all of --group]
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    /// Run only the design problems, or only the held-out ones
    #[arg(long)]
    group: Option<Group>,
    /// The values to start from
    #[arg(long, value_delimiter = ',', default_value = "guessed,tuned")]
    starts: Vec<Start>,
    /// The budgets, in dives
    #[arg(long, value_delimiter = ',', default_value = "1000")]
    budgets: Vec<u64>,
    /// The number of runs of each problem, start and budget
    #[arg(long, default_value_t = 30)]
    runs: u64,
    /// The number of the first run, which is also its seed
    #[arg(long, default_value_t = 1)]
    first_run: u64,
    /// The solver
    #[arg(long, default_value = "model")]
    solver: Solver,
    /// Let the answer depend on the scenario
    #[arg(long)]
    adapt: bool,
    /// The number of fresh dives that score an answer, or one point of a curve
    #[arg(long, default_value_t = 1000)]
    scoring_dives: u64,
    /// The number of runs to make at once [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
}

/// One run of the tuner.
#[derive(Clone, Copy)]
struct Run {
    problem: &'static Problem,
    start: Start,
    budget: u64,
    number: u64,
}

/// What one run achieved.
#[derive(Serialize)]
struct GainRow {
    tuner: String,
    problem: &'static str,
    group: Group,
    start: Start,
    budget: u64,
    run: u64,
    verdict: Verdict,
    /// The part of the known gain that the search's answer has, whether or not it was kept.
    answer: f64,
    /// The part of the known gain that `best.toml` has.
    figure: f64,
    /// The values in `best.toml`.
    values: String,
}

/// How many points of one run's curves had the truth inside their bands.
#[derive(Serialize)]
struct BandRow {
    problem: &'static str,
    budget: u64,
    run: u64,
    points: usize,
    covered: usize,
    mean_half_width: f64,
}

impl Selection {
    /// Prints the part of the known gain that each run finds.
    pub fn print_gains(&self) -> Result<()> {
        self.print_rows(|run, game, tuning| {
            let answer = match &tuning.rejected {
                Some(rejected) => &rejected.values,
                None => &tuning.best,
            };
            let Run { problem, start, .. } = run;
            let answer = problem.figure(game, start, answer, run.number, self.scoring_dives);
            let is_kept = tuning.verdict != Verdict::NoGain;
            Ok(GainRow {
                tuner: format!("{}{}", self.solver, if self.adapt { "-adapt" } else { "" }),
                problem: problem.name,
                group: problem.group,
                start,
                budget: run.budget,
                run: run.number,
                verdict: tuning.verdict,
                answer,
                figure: if is_kept { answer } else { 0.0 },
                values: tuning.best.assignments().join(" "),
            })
        })
    }

    /// Measures a few points of each run's curves directly, and prints how many lie in their bands.
    /// The noise of that measurement counts against the bands.
    pub fn print_bands(&self) -> Result<()> {
        const POINTS_PER_CURVE: usize = 3;

        self.print_rows(|run, game, tuning| {
            let score = |values| game.score(&values, run.number, self.scoring_dives);
            let sign = tuning.description.goal.sign();
            let reference = score(tuning.best.clone());
            let (mut points, mut covered, mut half_widths) = (0, 0, 0.0);
            for curve in &tuning.explanation.curves {
                let stride = curve.points.len().div_ceil(POINTS_PER_CURVE);
                let first = run.number as usize % stride;
                for point in curve.points.iter().skip(first).step_by(stride) {
                    let mut values = tuning.best.clone();
                    values.set_value(&curve.parameter, point.value.clone())?;
                    if values == tuning.best {
                        continue;
                    }
                    let (change, band) = (sign * (score(values) - reference), point.change);
                    points += 1;
                    covered += usize::from((band.low..=band.high).contains(&change));
                    half_widths += (band.high - band.low) / 2.0;
                }
            }
            Ok(BandRow {
                problem: run.problem.name,
                budget: run.budget,
                run: run.number,
                points,
                covered,
                mean_half_width: half_widths / points as f64,
            })
        })
    }

    /// Returns the selected problems.
    fn problems(&self) -> Result<Vec<&'static Problem>> {
        if self.problems.is_empty() {
            let is_wanted =
                |problem: &&Problem| self.group.is_none_or(|only| only == problem.group);
            return Ok(PROBLEMS.iter().filter(is_wanted).collect());
        }
        self.problems
            .iter()
            .map(|name| Problem::find(name))
            .collect()
    }

    /// Returns the selected runs. Those with the same number come together, so that a benchmark that
    /// is stopped early has about equally many runs of every problem.
    fn runs(&self) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for number in self.first_run..self.first_run + self.runs {
            for problem in self.problems()? {
                for &start in &self.starts {
                    runs.extend(self.budgets.iter().map(|&budget| Run {
                        problem,
                        start,
                        budget,
                        number,
                    }));
                }
            }
        }
        Ok(runs)
    }

    /// Makes the runs side by side, and prints the row that `describe` gives for each as it ends.
    fn print_rows<Row: Serialize>(
        &self,
        describe: impl Fn(Run, &Game, &Tuning) -> Result<Row> + Sync,
    ) -> Result<()> {
        let queue = Mutex::new(self.runs()?.into_iter());
        let output = Mutex::new(csv::Writer::from_writer(stdout()));
        let next_run = || queue.lock().expect("no worker panics").next();
        let work = || -> Result<()> {
            while let Some(run) = next_run() {
                let game = run.problem.game(run.start)?;
                let tuning = Tuner::new(&*game.objective, game.start.clone())
                    .budget(run.budget)
                    .seed(run.number)
                    .solver(self.solver)
                    .adapt(self.adapt)
                    .options(RunOptions::new().inline(true))
                    .run()?;
                let row = describe(run, &game, &tuning)?;
                let mut output = output.lock().expect("no worker panics");
                output.serialize(row)?;
                output.flush()?;
            }
            Ok(())
        };
        let cores = std::thread::available_parallelism()?.get();
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs.unwrap_or(cores))
                .map(|_| scope.spawn(work))
                .collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("no worker panics"))
        })
    }
}
