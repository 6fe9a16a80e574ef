//! Keeps an account of every running player, enforces the limits, and finds the cause of a failure.
//!
//! While any confined player runs, a monitor thread measures all the players and the machine several
//! times a second. A player is also measured at the moment when it fails.

use super::resource::{Amounts, Resource};
use super::usage::{Census, Meter};
use super::{Cause, Holder, machine};
use rustix::process::{Pid, Signal, kill_process_group};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

/// The monitor's usual pause between two rounds of measurements.
const INTERVAL: Duration = Duration::from_millis(100);
/// The monitor's pause while one player could fill the disk. The disk may also hold the run's
/// results, so the run should stop, with the player's name, before it fails to save them.
const SHORT_INTERVAL: Duration = Duration::from_millis(10);
/// The monitor pauses for at least this many times as long as its last round took, so that it leaves
/// the processor to the players.
const PAUSE_PER_WORK: u32 = 10;
/// A process crowds out its rivals if it keeps more threads busy than this many for each core. A
/// program that means to use the whole machine has about one for each core.
const BUSY_THREADS_PER_CORE: usize = 4;

static LEDGER: Mutex<Ledger> = Mutex::new(Ledger {
    entries: Vec::new(),
    has_monitor: false,
    latest_shortage: String::new(),
});

/// The number of shortages that have been reported. It is outside the ledger's lock, because it is
/// read after every answer of a player.
static SHORTAGES: AtomicU64 = AtomicU64::new(0);

struct Ledger {
    entries: Vec<Arc<Entry>>,
    has_monitor: bool,
    /// The description of the shortage that was reported last.
    latest_shortage: String,
}

/// What the ledger knows about one [`Holder`].
#[derive(Debug)]
struct Entry {
    holder: Holder,
    meter: Mutex<Meter>,
    /// The resource whose limit the holder has gone over, if it has.
    overrun: OnceLock<Resource>,
}

impl Entry {
    fn is_confined(&self) -> bool {
        self.holder.temp_folder.is_some()
    }

    /// Returns what the holder holds, and kills its processes if they are confined and over a limit.
    fn audit(&self, census: &Census) -> Amounts {
        let held = lock(&self.meter).measure(&self.holder, census);
        let mut resources = Resource::ALL.into_iter();
        if self.is_confined()
            && let Some(resource) = resources.find(|&resource| held[resource] > resource.limit())
            && self.overrun.set(resource).is_ok()
            && let Some(group) = Pid::from_raw(self.holder.group.cast_signed())
        {
            // An error only means that the processes have already ended.
            let _ = kill_process_group(group, Signal::KILL);
        }
        held
    }
}

/// A process's place in the ledger. Dropping the account removes the process from the ledger.
#[derive(Debug)]
pub struct Account {
    entry: Arc<Entry>,
    /// The value of [`SHORTAGES`] when the process's current dive began.
    earlier_shortages: u64,
    /// The value of [`machine::oom_kills`] when the process started.
    earlier_oom_kills: Option<u64>,
}

/// The state of the machine at the moment when a process failed.
pub struct Reading {
    /// What was left of each resource, not counting what the process had given back since its peak.
    left: Amounts,
    has_killed_for_memory: bool,
    is_over_quota: bool,
}

impl Account {
    /// Adds `holder` to the ledger. Fails if the monitor is needed, and its thread cannot start.
    pub fn open(holder: Holder) -> io::Result<Self> {
        let account = Self {
            entry: Arc::new(Entry {
                holder,
                meter: Mutex::default(),
                overrun: OnceLock::new(),
            }),
            earlier_shortages: SHORTAGES.load(Ordering::Relaxed),
            earlier_oom_kills: machine::oom_kills(),
        };

        let mut ledger = lock(&LEDGER);
        if account.entry.is_confined() && !ledger.has_monitor {
            let builder = thread::Builder::new().name("monitor".to_owned());
            builder.spawn(monitor)?;
            ledger.has_monitor = true;
        }
        ledger.entries.push(Arc::clone(&account.entry));
        Ok(account)
    }

    /// Notes the threads of the `process` that has just started up. If the process dies, they are gone
    /// before it can be measured, and the machine would seem to have had that much room.
    pub fn count_threads(&self, process: u32) {
        lock(&self.entry.meter).count_threads(process);
    }

    /// Reports a shortage if another player keeps so many threads busy that this process, which is
    /// late, may have had too little of the processor.
    pub fn check_processor(&self) {
        let entries = lock(&LEDGER).entries.clone();
        let census = Census::take();
        let busiest = entries
            .iter()
            .map(|entry| &entry.holder)
            .filter(|holder| holder.name != self.entry.holder.name)
            .map(|rival| (census.busy_threads(rival), &rival.name))
            .max();

        let cores = thread::available_parallelism().map_or(1, usize::from);
        if let Some((threads, name)) = busiest
            && threads > BUSY_THREADS_PER_CORE * cores
        {
            report_shortage(format!(
                "the machine has run out of processor time, and the player that used the most is \
                 `{name}`, with {threads} busy threads"
            ));
        }
    }

    /// Forgets the shortages so far, which did not affect the dive that is about to begin.
    pub fn begin_dive(&mut self) {
        self.earlier_shortages = SHORTAGES.load(Ordering::Relaxed);
    }

    /// Describes the shortage, if the machine has run out of something during the current dive. The
    /// dive must not count then, since a player that catches the error may still play worse.
    pub fn shortage(&self) -> Option<String> {
        if SHORTAGES.load(Ordering::Relaxed) == self.earlier_shortages {
            return None;
        }
        Some(lock(&LEDGER).latest_shortage.clone())
    }

    /// Measures the machine when the process has failed. Call this before the process is killed,
    /// which frees what it holds.
    pub fn read(&self) -> Reading {
        let mut left = machine::headroom();
        let held = self.entry.audit(&Census::take());
        let peak = lock(&self.entry.meter).peak;
        for resource in [Resource::Disk, Resource::Files, Resource::Tasks] {
            left[resource] = left[resource].saturating_sub(peak[resource] - held[resource]);
        }

        let oom_kills = self.earlier_oom_kills.zip(machine::oom_kills());
        Reading {
            left,
            has_killed_for_memory: oom_kills.is_some_and(|(before, now)| now > before),
            is_over_quota: machine::is_over_quota(),
        }
    }

    /// Returns what lies behind the process's failure. `output` is what the process last printed.
    pub fn cause_of_failure(&self, reading: &Reading, output: &str) -> Cause {
        if let Some(resource) = self.entry.overrun.get() {
            let limit = resource.describe(resource.limit());
            return Cause::Limit(format!(
                "It is confined, and was stopped because it went over the limit of {limit}."
            ));
        }
        if let Some(shortage) = self.shortage() {
            return Cause::Shortage(shortage);
        }

        let lacking = if reading.has_killed_for_memory {
            Some(Resource::Memory)
        } else if reading.is_over_quota {
            Some(Resource::Disk)
        } else {
            lacking_resource(&reading.left, output)
        };
        match lacking {
            Some(resource) => Cause::Shortage(report_lack_of(resource)),
            None => Cause::Player,
        }
    }
}

impl Drop for Account {
    fn drop(&mut self) {
        let entries = &mut lock(&LEDGER).entries;
        entries.retain(|entry| !Arc::ptr_eq(entry, &self.entry));
    }
}

/// Describes the shortage, if one lies behind an error of the host's that has this `message`.
pub fn shortage_behind(message: &str) -> Option<String> {
    lacking_resource(&machine::headroom(), message).map(report_lack_of)
}

/// Makes the dives that are under way end with a shortage, which has this `description`.
pub fn report_shortage(description: String) {
    lock(&LEDGER).latest_shortage = description;
    SHORTAGES.fetch_add(1, Ordering::Relaxed);
}

/// Returns the resource that has run out, given what is `left` and the `complaint` of a process.
///
/// A resource can run out and be freed again between two measurements, so a complaint is evidence too.
/// But a player chooses its own words. So a complaint is believed only if the machine has less left
/// than one player is allowed to use.
fn lacking_resource(left: &Amounts, complaint: &str) -> Option<Resource> {
    let is_used_up = |resource: &Resource| left[*resource] < resource.minimum();
    let is_credibly_missed = |resource: &Resource| {
        // Usually an allocation fails only at the process's own limit.
        let can_be_refused = || *resource != Resource::Memory || machine::refuses_allocations();
        left[*resource] < resource.limit() && resource.is_missed_in(complaint) && can_be_refused()
    };
    let used_up = Resource::ALL.into_iter().find(is_used_up);
    used_up.or_else(|| Resource::ALL.into_iter().find(is_credibly_missed))
}

/// Reports that the machine has run out of `resource`, and returns the description, which names the
/// player that has used the most of it.
fn report_lack_of(resource: Resource) -> String {
    let entries = audit_all();
    let mut totals: BTreeMap<&str, u64> = BTreeMap::new();
    for entry in &entries {
        *totals.entry(&entry.holder.name).or_default() += lock(&entry.meter).peak[resource];
    }

    let mut description = format!("the machine has run out of {}", resource.name());
    if let Some((name, total)) = totals.into_iter().max_by_key(|&(_, total)| total)
        && total >= resource.minimum()
    {
        let amount = resource.describe(total);
        description += &format!(", and the player that used the most is `{name}`, with {amount}");
    }
    report_shortage(description.clone());
    description
}

/// Audits every entry, and returns the entries. The ledger is not locked meanwhile, so that players
/// can start and end.
fn audit_all() -> Vec<Arc<Entry>> {
    let entries = lock(&LEDGER).entries.clone();
    let census = Census::take();
    for entry in &entries {
        entry.audit(&census);
    }
    entries
}

/// Audits the players and checks the machine again and again, until no confined player is left.
fn monitor() {
    let mut pause = SHORT_INTERVAL;
    loop {
        thread::sleep(pause);
        let mut ledger = lock(&LEDGER);
        if !ledger.entries.iter().any(|entry| entry.is_confined()) {
            ledger.has_monitor = false;
            return;
        }
        drop(ledger);

        let started = Instant::now();
        audit_all();
        let left = machine::headroom();
        if let Some(resource) = lacking_resource(&left, "") {
            report_lack_of(resource);
        }

        let interval = if left[Resource::Disk] < Resource::Disk.limit() {
            SHORT_INTERVAL
        } else {
            INTERVAL
        };
        pause = interval.max(started.elapsed() * PAUSE_PER_WORK);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn a_complaint_is_believed_only_if_the_resource_is_scarce() {
    let with_tasks = |tasks| {
        let mut left = Amounts::default();
        for resource in Resource::ALL {
            left[resource] = u64::MAX;
        }
        left[Resource::Tasks] = tasks;
        left
    };
    let complaint = "java.lang.OutOfMemoryError: unable to create native thread";
    let bug = "Exception in thread \"main\" java.lang.NullPointerException";

    let tasks = Some(Resource::Tasks);
    assert_eq!(lacking_resource(&with_tasks(0), bug), tasks);
    assert_eq!(lacking_resource(&with_tasks(30), complaint), tasks);
    assert_eq!(lacking_resource(&with_tasks(30), bug), None);
    assert_eq!(lacking_resource(&with_tasks(5000), complaint), None);
}
