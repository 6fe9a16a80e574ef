//! Measures how much of each resource a player's processes hold.

use super::Holder;
use super::resource::{Amounts, Resource};
use crate::host::procfs::{self, field, read, sum_of_fields};
use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use walkdir::WalkDir;

/// The size of the blocks in which `stat` counts a file's space.
const BLOCK_BYTES: u64 = 512;

/// The ids of the machine's processes at one moment, by their process group.
pub(super) struct Census(HashMap<u32, Vec<i32>>);

impl Census {
    pub(super) fn take() -> Self {
        let mut groups: HashMap<u32, Vec<i32>> = HashMap::new();
        for process in procfs::processes() {
            if let Ok(group) = procfs::group_of(process) {
                let members = groups.entry(group.cast_unsigned()).or_default();
                members.push(process);
            }
        }
        Self(groups)
    }

    fn processes_of(&self, holder: &Holder) -> &[i32] {
        self.0.get(&holder.group).map_or(&[], Vec::as_slice)
    }

    /// Returns how many of the holder's threads are running or waiting for a core.
    pub(super) fn busy_threads(&self, holder: &Holder) -> usize {
        self.processes_of(holder)
            .iter()
            .flat_map(|&process| procfs::threads(process))
            .filter(|thread| read(format!("/proc/{thread}/status")).contains("\nState:\tR"))
            .count()
    }
}

/// The measurements of one [`Holder`] over time.
#[derive(Debug, Default)]
pub(super) struct Meter {
    /// The most of each resource that any measurement has found.
    pub(super) peak: Amounts,
    /// The processes that the previous measurement found.
    known_processes: HashSet<i32>,
}

impl Meter {
    /// Raises the peak to the number of threads that `process` has at present.
    pub(super) fn count_threads(&mut self, process: u32) {
        let threads = field(&read(format!("/proc/{process}/status")), "Threads:");
        let peak = &mut self.peak[Resource::Tasks];
        *peak = threads.unwrap_or(0).max(*peak);
    }

    /// Returns what `holder` holds at present.
    pub(super) fn measure(&mut self, holder: &Holder, census: &Census) -> Amounts {
        let processes = census.processes_of(holder);
        let mut held = Amounts::default();
        let mut files = TemporaryFiles::default();
        let mut settled = Vec::new();

        for &process in processes {
            let status = read(format!("/proc/{process}/status"));
            held[Resource::Tasks] += field(&status, "Threads:").unwrap_or(0);

            // Until a new child runs its own program, it may share all of its parent's memory. That
            // memory would count twice, so a child's memory counts from its second measurement on.
            if process.cast_unsigned() == holder.group || self.known_processes.contains(&process) {
                held[Resource::Memory] +=
                    sum_of_fields(&status, &["RssAnon:", "RssShmem:", "VmSwap:"]);
                settled.push(process);
            }

            let descriptors = fs::read_dir(format!("/proc/{process}/fd"));
            for descriptor in descriptors.into_iter().flatten().flatten() {
                held[Resource::OpenFiles] += 1;
                // A deleted file takes up space for as long as it is open.
                if let Ok(file) = fs::metadata(descriptor.path())
                    && file.is_file()
                    && file.nlink() == 0
                {
                    files.add(&file);
                }
            }
            // Counting on would only delay the verdict.
            if held[Resource::OpenFiles] > Resource::OpenFiles.limit() {
                break;
            }
        }
        self.known_processes = processes.iter().copied().collect();

        if held[Resource::Memory] > Resource::Memory.limit() {
            held[Resource::Memory] = settled.into_iter().map(proportional_memory).sum();
        }

        if let Some(folder) = &holder.temp_folder {
            let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
            for entry in entries.take(Resource::Files.limit() as usize + 1) {
                if let Ok(file) = entry.metadata() {
                    files.add(&file);
                }
            }
        }
        held[Resource::Disk] = files.bytes;
        held[Resource::Files] = files.count;

        for resource in Resource::ALL {
            self.peak[resource] = self.peak[resource].max(held[resource]);
        }
        held
    }
}

/// Returns the memory of a process, where a page that several processes share since a `fork` is
/// divided among them. The kernel has to visit every page to find this out.
fn proportional_memory(process: i32) -> u64 {
    let totals = read(format!("/proc/{process}/smaps_rollup"));
    sum_of_fields(&totals, &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"])
}

/// A running total of files and of the space that they take.
#[derive(Default)]
struct TemporaryFiles {
    count: u64,
    bytes: u64,
    /// The inodes whose space has been counted, since one file can have several names or descriptors.
    inodes: HashSet<u64>,
}

impl TemporaryFiles {
    fn add(&mut self, file: &Metadata) {
        self.count += 1;
        if self.inodes.insert(file.ino()) {
            self.bytes += file.blocks() * BLOCK_BYTES;
        }
    }
}
