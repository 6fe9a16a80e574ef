//! One dive, whose agents get their actions from outside.

use std::cell::RefCell;
use std::rc::Rc;

use isnork_dive::{Dive, Outcome, Stepper};
use isnork_snorkeler::{Action, Fault, LAST_MINUTE, Note, Senses, Snorkeler, Team, View};
use isnork_viewer::Replay;
use scoring::Points;

use crate::{Environment, Error, Observations, Observer};

self_cell::self_cell!(
    /// A dive, together with the stepper that borrows it.
    struct RunningDive {
        owner: Dive,
        #[not_covariant]
        dependent: Stepper,
    }
);

/// A row for each minute so far, with each agent's action.
type ActionLog = Rc<RefCell<Vec<Action>>>;

pub(crate) struct Episode {
    running: RunningDive,
    observer: Observer,
    action_log: ActionLog,
    /// Each seat's score that rewards have covered.
    rewarded: Vec<Points>,
}

impl Episode {
    pub fn new(environment: &Environment, seed: u64) -> Result<Self, Error> {
        let dive = environment.dive(seed);
        let action_log = ActionLog::default();
        let team = mixed_team(environment, &dive, &action_log);
        Ok(Self {
            observer: Observer::new(dive.briefing(), environment.creatures)?,
            running: RunningDive::try_new(dive, |dive| Stepper::new(dive, &team))?,
            action_log,
            rewarded: vec![Points::ZERO; environment.setting.n()],
        })
    }

    pub fn observe(&mut self, agents: &[usize], into: &mut Observations) {
        self.running.with_dependent_mut(|_, stepper| {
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
        self.action_log.borrow_mut().extend(actions);
        self.running.with_dependent_mut(|_, stepper| {
            let mut outcome = stepper.step()?;
            // No action in the last minute can change the score, so the agents are not asked.
            if stepper.minute() == LAST_MINUTE {
                outcome = stepper.step()?;
            }

            let first_reward = rewards.len();
            let mut remaining_agents = agents.iter().peekable();
            let mut teammates_gain = Points::ZERO;
            for (seat, rewarded) in self.rewarded.iter_mut().enumerate() {
                let score = match &outcome {
                    Some(outcome) => outcome.snorkelers[seat].score(),
                    None => stepper.happiness(seat),
                };
                let gain = score - *rewarded;
                *rewarded = score;

                let is_agent = remaining_agents.next_if_eq(&&seat).is_some();
                if is_agent {
                    rewards.push(gain.to_f64());
                } else {
                    teammates_gain += gain;
                }
            }
            split_equally(teammates_gain.to_f64(), &mut rewards[first_reward..]);
            Ok(outcome)
        })
    }

    /// Plays the same action_log again, so that no episode pays for a recording that nobody watches.
    pub fn replay(&self, environment: &Environment, title: &str) -> Result<String, Error> {
        let dive = self.running.borrow_owner();
        let team = mixed_team(environment, dive, &self.action_log);
        let mut replay = Replay::new(dive, &team).title(title);
        for fact in environment.facts() {
            replay = replay.fact(fact);
        }
        let outcome = dive.play_recorded(&team, &mut replay)?;
        Ok(replay.page(&outcome))
    }
}

/// Adds equal parts, rounded so that they add up exactly.
fn split_equally(points: f64, rewards: &mut [f64]) {
    const GRAIN: f64 = 1.0 / 1024.0;
    let agents = rewards.len() as f64;
    let part = (points / agents / GRAIN).round() * GRAIN;
    for reward in rewards.iter_mut() {
        *reward += part;
    }
    rewards[0] += points - part * agents;
}

fn mixed_team(environment: &Environment, dive: &Dive, action_log: &ActionLog) -> Team {
    let teammates = environment.teammates(dive.briefing());
    let convention = teammates.as_ref().and_then(Team::convention).cloned();
    let refusal = teammates
        .as_ref()
        .and_then(Team::refusal)
        .map(str::to_owned);

    let agents = environment.agents().to_vec();
    let action_log = action_log.clone();
    let mut team = Team::new(move |seat| match agents.binary_search(&seat.index()) {
        Ok(agent_index) => Member::Agent {
            action_log: action_log.clone(),
            agent_index,
            agent_count: agents.len(),
        },
        Err(_) => {
            let teammates = teammates
                .as_ref()
                .expect("only a strategy takes seats away");
            Member::Teammate(teammates.snorkeler(seat), teammates.senses())
        }
    });

    if let Some(convention) = convention {
        team = team.with_convention(convention);
    }
    if let Some(reason) = refusal {
        team = team.refusing(reason);
    }
    team
}

enum Member {
    Agent {
        action_log: ActionLog,
        agent_index: usize,
        agent_count: usize,
    },
    Teammate(Box<dyn Snorkeler>, Senses),
}

impl Snorkeler for Member {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        match self {
            Self::Agent {
                action_log,
                agent_index,
                agent_count,
            } => {
                let entry = view.minute() as usize * *agent_count + *agent_index;
                Ok(action_log.borrow().get(entry).copied().unwrap_or_default())
            }
            // The mixed team has full senses, so the engine does not apply a blind teammate's
            // limits. They are applied here, so that she plays as she would in her own team.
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
