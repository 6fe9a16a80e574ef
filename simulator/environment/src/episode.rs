//! One dive, whose agents get their actions from outside.

use std::cell::RefCell;
use std::rc::Rc;

use isnork_dive::{Dive, Outcome, Stepper};
use isnork_snorkeler::{Action, Fault, LAST_MINUTE, Note, Senses, Snorkeler, Team, View};
use isnork_viewer::Replay;
use scoring::Points;

use crate::{Environment, Error, Observations, Observer};

self_cell::self_cell!(
    struct Playing {
        owner: Dive,
        #[not_covariant]
        dependent: Stepper,
    }
);

/// A row for each minute so far, with each agent's action.
type Orders = Rc<RefCell<Vec<Action>>>;

pub(crate) struct Episode {
    playing: Playing,
    observer: Observer,
    orders: Orders,
    /// Each seat's score that rewards have covered.
    rewarded: Vec<Points>,
}

impl Episode {
    pub fn new(environment: &Environment, seed: u64) -> Result<Self, Error> {
        let (dive, orders) = (environment.dive(seed), Orders::default());
        let team = team(environment, &dive, &orders);
        Ok(Self {
            observer: Observer::new(dive.briefing(), environment.creatures)?,
            playing: Playing::try_new(dive, |dive| Stepper::new(dive, &team))?,
            orders,
            rewarded: vec![Points::ZERO; environment.setting.n()],
        })
    }

    pub fn observe(&mut self, agents: &[usize], into: &mut Observations) {
        self.playing.with_dependent_mut(|_, stepper| {
            for &seat in agents {
                self.observer.observe(&stepper.view(seat), into);
            }
        });
    }

    /// Plays a minute, and adds each agent's reward to `rewards`.
    pub fn step(
        &mut self,
        agents: &[usize],
        actions: &[Action],
        rewards: &mut Vec<f64>,
    ) -> Result<Option<Outcome>, Error> {
        self.orders.borrow_mut().extend(actions);
        self.playing.with_dependent_mut(|_, stepper| {
            let mut outcome = stepper.step()?;
            // No action in the last minute can change the score, so the agents are not asked.
            if stepper.minute() == LAST_MINUTE {
                outcome = stepper.step()?;
            }
            let (first, mut teammates) = (rewards.len(), Points::ZERO);
            for (seat, rewarded) in self.rewarded.iter_mut().enumerate() {
                let score = match &outcome {
                    Some(outcome) => outcome.snorkelers[seat].score(),
                    None => stepper.happiness(seat),
                };
                let gain = score - std::mem::replace(rewarded, score);
                if agents.get(rewards.len() - first) == Some(&seat) {
                    rewards.push(gain.to_f64());
                } else {
                    teammates += gain;
                }
            }
            share_out(teammates.to_f64(), &mut rewards[first..]);
            Ok(outcome)
        })
    }

    /// Plays the same orders again, so that no episode pays for a recording that nobody watches.
    pub fn replay(&self, environment: &Environment, title: &str) -> Result<String, Error> {
        let dive = self.playing.borrow_owner();
        let team = team(environment, dive, &self.orders);
        let replay = Replay::new(dive, &team).title(title);
        let mut replay = environment.facts().fold(replay, Replay::fact);
        let outcome = dive.play_recorded(&team, &mut replay)?;
        Ok(replay.page(&outcome))
    }
}

/// Adds equal parts, rounded so that they add up exactly.
fn share_out(points: f64, rewards: &mut [f64]) {
    const GRAIN: f64 = 1.0 / 1024.0;
    let agents = rewards.len() as f64;
    let part = (points / agents / GRAIN).round() * GRAIN;
    rewards.iter_mut().for_each(|reward| *reward += part);
    rewards[0] += points - part * agents;
}

fn team(environment: &Environment, dive: &Dive, orders: &Orders) -> Team {
    let teammates = environment.teammates(dive.briefing()).map(Rc::new);
    let (agents, orders) = (environment.agents().to_vec(), orders.clone());
    let others = teammates.clone();
    let mut team = Team::new(move |seat| match agents.binary_search(&seat.index()) {
        Ok(column) => Member::Agent {
            orders: orders.clone(),
            column,
            columns: agents.len(),
        },
        Err(_) => {
            let others = others.as_ref().expect("only a strategy takes seats away");
            Member::Teammate(others.snorkeler(seat), others.senses())
        }
    });
    if let Some(convention) = teammates.as_ref().and_then(|it| it.convention()) {
        team = team.with_convention(convention.clone());
    }
    let refusal = teammates.as_ref().and_then(|it| it.refusal());
    refusal.into_iter().fold(team, Team::refusing)
}

enum Member {
    Agent {
        orders: Orders,
        column: usize,
        columns: usize,
    },
    Teammate(Box<dyn Snorkeler>, Senses),
}

impl Snorkeler for Member {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        match self {
            Self::Agent {
                orders,
                column,
                columns,
            } => {
                let place = view.minute() as usize * *columns + *column;
                Ok(orders.borrow().get(place).copied().unwrap_or_default())
            }
            // The team as a whole has full senses, so a blind member's are kept here.
            Self::Teammate(_, Senses::Blind) if !view.can_step() => Ok(Action::WAIT),
            Self::Teammate(snorkeler, Senses::Blind) => snorkeler.act(&view.seeing(&[])),
            Self::Teammate(snorkeler, _) => snorkeler.act(view),
        }
    }

    fn note(&self) -> Option<Note> {
        match self {
            Self::Agent { .. } => None,
            Self::Teammate(snorkeler, _) => snorkeler.note(),
        }
    }
}
