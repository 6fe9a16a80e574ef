//! One dive in which the agents' actions are supplied from outside, a minute at a time.

use std::cell::RefCell;
use std::rc::Rc;

use isnork_dive::{Dive, Outcome, Stepper};
use isnork_snorkeler::{Action, Fault, LAST_MINUTE, Note, Printout, Senses, Snorkeler, Team, View};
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

/// The agents' actions so far, in row-major order, with a row for each minute and a column for each
/// agent. The episode appends to the log, and the agents' snorkelers read from it.
type ActionLog = Rc<RefCell<Vec<Action>>>;

/// One dive of a [`Batch`](crate::Batch).
pub(crate) struct Episode {
    running: RunningDive,
    observer: Observer,
    action_log: ActionLog,
    /// For each snorkeler in the team, the part of her score that has already been paid out as
    /// rewards.
    rewarded: Vec<Points>,
}

impl Episode {
    /// Starts the dive for `seed`, and pauses it in minute 0.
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

    /// Appends each agent's observation of the current minute to `into`. `agents` holds the agents'
    /// indices in the team.
    pub fn observe(&mut self, agents: &[usize], into: &mut Observations) {
        self.running.with_dependent_mut(|_, stepper| {
            for &seat in agents {
                self.observer.observe(&stepper.view(seat), into);
            }
        });
    }

    /// Plays one minute, in which the snorkeler with index `agents[i]` takes `actions[i]`.
    ///
    /// Appends each agent's reward to `rewards`. Returns the outcome if the dive has ended.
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

    /// Returns an HTML page that replays this episode.
    ///
    /// The dive is played again from the action log. That way, the many episodes that nobody
    /// watches do not spend time on recording.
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

/// Divides `points` equally among `rewards`.
///
/// Each part is rounded to a multiple of 1/1024, so that sums of rewards are exact in floating
/// point. The first reward also gets the remainder.
fn split_equally(points: f64, rewards: &mut [f64]) {
    const GRAIN: f64 = 1.0 / 1024.0;
    let agents = rewards.len() as f64;
    let part = (points / agents / GRAIN).round() * GRAIN;
    for reward in rewards.iter_mut() {
        *reward += part;
    }
    rewards[0] += points - part * agents;
}

/// Returns a team in which the agents repeat the actions in `action_log`, and the environment's
/// strategy plays the other seats.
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

/// One snorkeler of a team in which learning agents play some seats, and a strategy plays any
/// others.
enum Member {
    /// A learning agent, who reads her action for each minute from column `agent_index` of
    /// `action_log`.
    Agent {
        action_log: ActionLog,
        agent_index: usize,
        agent_count: usize,
    },
    /// A snorkeler whom the environment's strategy plays, with how much of the view that strategy
    /// asked for.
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

    fn take_printout(&mut self) -> Option<Printout> {
        match self {
            Self::Agent { .. } => None,
            Self::Teammate(snorkeler, _) => snorkeler.take_printout(),
        }
    }
}
