//! Measures running processes and the machine through `/proc`.
//!
//! A process can end at any moment, so whatever cannot be read counts as nothing.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustix::process::Pid;

use crate::confinement::Sample;
use crate::confinement::scratch::ScratchUse;

/// Faults beyond the resident size that ordinary reuse of memory explains.
const FAULT_SLACK: u64 = 32 << 20;
/// Page tables that an ordinary program may have for free.
const PAGE_TABLE_SLACK: u64 = 8 << 20;
/// The kernel counts pages in batches, so two readings of one peak differ.
const PEAK_SLACK: u64 = 1 << 20;

pub(crate) fn sample_process(pid: Pid) -> Sample {
    let folder = PathBuf::from(format!("/proc/{}", pid.as_raw_nonzero()));
    let mut sample = sample_thread(&folder);
    let mut living = folder.clone();
    // The main thread may be waiting for the others, or have ended before them.
    if sample.threads > 1 && (!sample.busy || sample.memory == 0) {
        for thread in fs::read_dir(folder.join("task"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let other = sample_thread(&thread.path());
            if other.memory > sample.memory {
                (sample.memory, living) = (other.memory, thread.path());
            }
            sample.busy |= other.busy;
            if other.busy {
                break;
            }
        }
    }
    sample.cpu = cpu_time(pid);
    // Shared anonymous pages stay allocated when they are unmapped, and then count for no process.
    // A program that has such a mapping is charged for every page that it ever touched.
    let touched = touched_bytes(pid);
    if touched > sample.memory + FAULT_SLACK && has_shared_memory(&living) {
        sample.memory = touched;
    }
    sample
}

/// The most memory that a process has ever had resident.
pub(super) fn peak_memory(pid: Pid) -> u64 {
    let status = fs::read(format!("/proc/{}/status", pid.as_raw_nonzero())).unwrap_or_default();
    number(&String::from_utf8_lossy(&status), "VmHWM:").unwrap_or(0) * 1024
}

/// The pages that a process has faulted in, in bytes.
pub(super) fn touched_bytes(pid: Pid) -> u64 {
    const MINOR_FAULTS: usize = 7;
    let folder = PathBuf::from(format!("/proc/{}", pid.as_raw_nonzero()));
    stat_number(&folder, MINOR_FAULTS).unwrap_or(0) * rustix::param::page_size() as u64
}

/// What is left of a process's `memory` when each page is divided among those who share it.
pub(super) fn own_share(pid: Pid, memory: u64) -> u64 {
    let folder = PathBuf::from(format!("/proc/{}", pid.as_raw_nonzero()));
    let totals = fs::read_to_string(folder.join("smaps_rollup")).unwrap_or_default();
    let [resident, share] = ["Rss:", "Pss:"].map(|name| number(&totals, name).unwrap_or(0) * 1024);
    // It may have given its memory up since, by ending or by `execve`.
    let memory = memory.min(sample_process(pid).memory);
    memory.saturating_sub(resident.saturating_sub(share))
}

/// The process that a thread belongs to. A process belongs to itself.
pub(super) fn process_of(task: i32) -> Option<i32> {
    let status = fs::read(format!("/proc/{task}/status")).ok()?;
    number(&String::from_utf8_lossy(&status), "Tgid:")?
        .try_into()
        .ok()
}

/// Adds the files of `folder` that were removed, and take space for as long as they are open.
pub(crate) fn add_removed_files(processes: &[Pid], folder: &Path, used: &mut ScratchUse) {
    let open_files = |pid: &Pid| fs::read_dir(format!("/proc/{}/fd", pid.as_raw_nonzero()));
    let mut counted = HashSet::new();
    for entry in processes.iter().flat_map(open_files).flatten().flatten() {
        let path = entry.path();
        if fs::read_link(&path).is_ok_and(|target| target.starts_with(folder))
            && let Ok(file) = fs::metadata(&path)
            && file.nlink() == 0
            && counted.insert(file.ino())
        {
            used.add(&file);
        }
    }
}

/// `index` counts the fields after the program's name, which may hold anything.
fn stat_number(folder: &Path, index: usize) -> Option<u64> {
    let stat = fs::read(folder.join("stat")).ok()?;
    let after_name = stat.rsplit(|byte| *byte == b')').next()?;
    str::from_utf8(after_name)
        .ok()?
        .split_whitespace()
        .nth(index)?
        .parse()
        .ok()
}

fn has_shared_memory(folder: &Path) -> bool {
    let maps = fs::read(folder.join("maps")).unwrap_or_default();
    let names: [&[u8]; 2] = [b" /dev/zero (deleted)", b" [anon_shmem:"];
    names
        .iter()
        .any(|name| memchr::memmem::find(&maps, name).is_some())
}

/// A compiler and all that it started.
pub(crate) fn sample_group(leader: Pid) -> Sample {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    processes
        .filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
        // SAFETY: takes no pointers. rustix's wrapper assumes a group above 0, which kernel threads lack.
        .filter(|pid| unsafe { libc::getpgid(pid.as_raw_nonzero().get()) } == leader.as_raw_nonzero().get())
        .map(sample_process)
        .sum()
}

/// The processes that we started or adopted, and have not reaped.
pub(crate) fn own_children() -> std::io::Result<Vec<Pid>> {
    const PARENT: usize = 1;
    let ours = Some(u64::from(std::process::id()));
    let children = fs::read_dir("/proc")?.flatten().filter_map(|entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        (stat_number(&entry.path(), PARENT) == ours).then_some(pid)
    });
    Ok(children.collect())
}

fn sample_thread(folder: &Path) -> Sample {
    // Not `read_to_string`: the program chooses its name, which need not be UTF-8.
    let status = fs::read(folder.join("status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let bytes = |name| number(&status, name).unwrap_or(0) * 1024;
    Sample {
        cpu: Duration::ZERO,
        // Page tables count, as reading through a huge mapping fills them and nothing else.
        memory: bytes("VmRSS:")
            + bytes("VmSwap:")
            + bytes("VmPTE:").saturating_sub(PAGE_TABLE_SLACK),
        stack: bytes("VmStk:"),
        threads: number(&status, "Threads:").unwrap_or(0),
        busy: matches!(field(&status, "State:"), Some("R" | "D")),
    }
}

pub(super) fn cpu_time(pid: Pid) -> Duration {
    let mut clock = 0;
    // SAFETY: `timespec` is plain integers, and both pointers are to live locals.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        if libc::clock_getcpuclockid(pid.as_raw_nonzero().get(), &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Whether a child's peak memory is no more than ours, from which it starts.
pub(crate) fn may_be_inherited(peak: u64) -> bool {
    // Ours only grows, so most runs need no new reading.
    static OURS: AtomicU64 = AtomicU64::new(0);
    if peak > OURS.load(Relaxed) + PEAK_SLACK {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        OURS.store(number(&status, "VmHWM:").unwrap_or(0) * 1024, Relaxed);
    }
    peak <= OURS.load(Relaxed) + PEAK_SLACK
}

/// Bytes that programs can use without swapping, within the limit of a container.
pub fn available_memory() -> Option<u64> {
    let machine = number(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")? * 1024;
    let container = ["memory.max", "memory/memory.limit_in_bytes"]
        .iter()
        .filter_map(|name| fs::read_to_string(Path::new("/sys/fs/cgroup").join(name)).ok())
        .find_map(|limit| limit.trim().parse().ok());
    Some(machine.min(container.unwrap_or(machine)))
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()
}

fn number(text: &str, name: &str) -> Option<u64> {
    field(text, name)?.parse().ok()
}
