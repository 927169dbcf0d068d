//! Builds the mount namespace that a run sees: a read-only root that holds its readable
//! paths, four devices, its own part of `/proc` and a bounded scratch folder.

use std::ffi::c_ulong;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT};

use super::DEVICES;
use super::privileged::{self, c_string};
use super::scratch_files::SHARED_MEMORY;
use crate::ReadablePaths;
use crate::confinement::During;
use crate::confinement::scratch::ScratchUse;
use crate::job::{SCRATCH_BYTES, SCRATCH_FILES, USER_NAME};

pub(super) const SCRATCH: &str = "/judge-scratch";

/// Our user inside. As it is not 0, `execve` takes every capability from a run.
pub(super) const OWNER: u32 = 1000;
/// Who runs are when the judge is root.
pub(super) const NOBODY: u32 = 65534;

const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

pub(super) struct Root {
    pub namespace: OwnedFd,
    pub(super) scratch: File,
}

/// Cuts this process's mounts off from the host's, and returns the namespace to come back to.
pub(super) fn isolate() -> io::Result<OwnedFd> {
    mount("none", Path::new("/"), "", MS_REC | MS_PRIVATE, "")?;
    mount(
        "proc",
        Path::new("/proc"),
        "proc",
        MS_NOSUID | MS_NODEV | MS_NOEXEC,
        "",
    )?;
    // Folders on the way to a readable path must be open to `nobody`.
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    own_namespace()
}

pub(super) fn enter(namespace: BorrowedFd) -> io::Result<()> {
    let arguments = [namespace.as_raw_fd() as usize, libc::CLONE_NEWNS as usize];
    // SAFETY: takes no pointers.
    unsafe { privileged::call(libc::SYS_setns, &arguments) }.map(drop)
}

fn own_namespace() -> io::Result<OwnedFd> {
    Ok(File::open("/proc/self/ns/mnt")
        .during("opening the mount namespace")?
        .into())
}

impl Root {
    /// Builds it on the empty folder `stage`, then returns to `base`. After an error the supervisor
    /// must not be used again.
    pub(super) fn build(
        base: BorrowedFd,
        stage: &Path,
        readable: &ReadablePaths,
        build_folder: Option<&Path>,
    ) -> io::Result<Self> {
        // SAFETY: takes no pointers.
        unsafe { privileged::call(libc::SYS_unshare, &[libc::CLONE_NEWNS as usize]) }
            .during("creating a mount namespace")?;
        let namespace = own_namespace()?;
        Stage(stage).fill(readable, build_folder)?;
        rustix::process::chdir(stage)?;
        let here = c".".as_ptr() as usize;
        // SAFETY: the strings are static. The old root lands on top of the new one and is taken off.
        unsafe {
            privileged::call(libc::SYS_pivot_root, &[here, here]).during("changing the root")?;
            privileged::call(libc::SYS_umount2, &[here, libc::MNT_DETACH as usize])
                .during("leaving the old root")?;
        }
        let read_only = MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV;
        mount("none", Path::new("/"), "", read_only, "")?;
        let scratch = File::open(SCRATCH)?;
        enter(base).during("returning from a mount namespace")?;
        Ok(Self { namespace, scratch })
    }

    pub(super) fn scratch_use(&self) -> io::Result<ScratchUse> {
        let usage = rustix::fs::fstatfs(&self.scratch)?;
        Ok(ScratchUse {
            bytes: (usage.f_blocks - usage.f_bfree) * usage.f_bsize as u64,
            files: usage.f_files - usage.f_ffree - 1,
        })
    }
}

struct Stage<'a>(&'a Path);

impl Stage<'_> {
    fn fill(&self, readable: &ReadablePaths, build_folder: Option<&Path>) -> io::Result<()> {
        let inert = MS_NOSUID | MS_NODEV | MS_NOEXEC;
        mount("tmpfs", self.0, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755")?;
        self.name_users()?;
        for path in readable
            .paths
            .iter()
            .map(PathBuf::as_path)
            .chain(DEVICES.map(Path::new))
        {
            make_read_only(&self.bind(path)?)?;
        }
        if let Some(folder) = build_folder {
            self.bind(folder)?;
        }
        // A little more than the limit, so that passing it can be told from reaching it.
        let (bytes, files) = (SCRATCH_BYTES + (1 << 20), SCRATCH_FILES + 16);
        let options = format!("mode=1777,size={bytes},nr_inodes={files}");
        mount("tmpfs", &self.folder(SCRATCH)?, "tmpfs", inert, &options)?;
        let proc = self.folder("/proc")?;
        // The first form needs Linux 5.8.
        mount(
            "proc",
            &proc,
            "proc",
            inert | MS_RDONLY,
            "hidepid=4,subset=pid",
        )
        .or_else(|_| mount("proc", &proc, "proc", inert | MS_RDONLY, "hidepid=2"))?;
        // Links come last, so that no step above can follow one out of the stage.
        for (link, target) in STREAM_LINKS {
            symlink(target, self.place(Path::new(link))?)?;
        }
        for (link, target) in &readable.links {
            symlink(target, self.place(link)?)
                .during(format_args!("linking {}", link.display()))?;
        }
        // It serves where there is no broker. The cache may lie there, and then has the place.
        let shared_memory = self.place(Path::new(SHARED_MEMORY))?;
        if !shared_memory.is_symlink() && !shared_memory.exists() {
            symlink(SCRATCH, shared_memory)?;
        }
        Ok(())
    }

    /// Gives the run's user and group a name, without showing the host's.
    fn name_users(&self) -> io::Result<()> {
        let ids = [OWNER, NOBODY];
        let users = ids.map(|id| format!("{USER_NAME}:x:{id}:{id}::{SCRATCH}:/bin/sh\n"));
        let groups = ids.map(|id| format!("{USER_NAME}:x:{id}:\n"));
        fs::write(self.place(Path::new("/etc/passwd"))?, users.concat())?;
        fs::write(self.place(Path::new("/etc/group"))?, groups.concat())
    }

    /// Where `path` lies in the stage. Its parent is made.
    fn place(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.0.join(path.strip_prefix("/").unwrap_or(path));
        fs::create_dir_all(place.parent().unwrap_or(self.0))?;
        Ok(place)
    }

    fn folder(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let place = self.place(path.as_ref())?;
        fs::create_dir_all(&place)?;
        Ok(place)
    }

    fn bind(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.place(path)?;
        if path.is_dir() {
            fs::create_dir_all(&place)?;
        } else {
            File::create(&place)?;
        }
        mount(path, &place, "", MS_BIND | MS_REC, "")?;
        Ok(place)
    }
}

fn make_read_only(path: &Path) -> io::Result<()> {
    let name = c_string(path)?;
    // `struct mount_attr`: attributes to set and to clear, propagation and an id map.
    let attributes: [u64; 4] = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
    let arguments = [
        libc::AT_FDCWD as usize,
        name.as_ptr() as usize,
        libc::AT_RECURSIVE as usize,
        attributes.as_ptr() as usize,
        size_of_val(&attributes),
    ];
    // SAFETY: the name and the attributes outlive the call.
    match unsafe { privileged::call(libc::SYS_mount_setattr, &arguments) } {
        // Before Linux 5.12. A remount must repeat the flags that the host has locked.
        Err(error) if error.raw_os_error() == Some(libc::ENOSYS) => {
            let locked =
                rustix::fs::statvfs(path)?.f_flag.bits() as c_ulong & (MS_NODEV | MS_NOEXEC);
            let flags = MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | locked;
            mount("none", path, "", flags, "")
        }
        result => result
            .map(drop)
            .during(format_args!("making {} read-only", path.display())),
    }
}

fn mount(
    source: impl AsRef<Path>,
    target: &Path,
    kind: &str,
    flags: c_ulong,
    options: &str,
) -> io::Result<()> {
    let source = source.as_ref();
    let texts = [
        c_string(source)?,
        c_string(target)?,
        c_string(kind)?,
        c_string(options)?,
    ];
    let [from, to, kind, options] = texts.each_ref().map(|text| text.as_ptr() as usize);
    // SAFETY: the strings outlive the call.
    unsafe { privileged::call(libc::SYS_mount, &[from, to, kind, flags as usize, options]) }
        .map(drop)
        .during(format_args!(
            "mounting {} on {}",
            source.display(),
            target.display()
        ))
}
