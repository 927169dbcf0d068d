//! Measures running processes and the machine through `/proc`.
//!
//! A process can end at any moment, so whatever cannot be read counts as nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustix::process::Pid;

use crate::confinement::Sample;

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
    let touched = page_faults(&folder).unwrap_or(0) * rustix::param::page_size() as u64;
    if touched > sample.memory + FAULT_SLACK && has_shared_memory(&living) {
        sample.memory = touched;
    }
    sample
}

fn page_faults(folder: &Path) -> Option<u64> {
    stat_number(folder, 7)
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

fn cpu_time(pid: Pid) -> Duration {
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

/// Whether a child's peak memory is no more than ours, with which it starts after `vfork`.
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
