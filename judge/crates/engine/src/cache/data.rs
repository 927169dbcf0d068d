//! A test's input or answer: hashed bytes, in memory or in a read-only file of the cache.

use std::borrow::Cow;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::Digest;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Data {
    pub digest: Digest,
    pub length: u64,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Memory(Arc<[u8]>),
    File(PathBuf),
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            digest: Digest::of(&bytes),
            length: bytes.len() as u64,
            place: Place::Memory(bytes.into()),
        }
    }
}

impl Data {
    /// The file, or `None` when the bytes are in memory.
    pub fn open(&self) -> io::Result<Option<File>> {
        let Place::File(path) = &self.place else {
            return Ok(None);
        };
        let file = File::open(path)?;
        if file.metadata()?.len() != self.length {
            return Err(io::Error::other(
                "a test in it is damaged (run `judge cache clear`)",
            ));
        }
        Ok(Some(file))
    }

    pub fn reader(&self) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(match (&self.place, self.open()?) {
            (Place::Memory(bytes), _) => Box::new(&bytes[..]),
            (_, file) => {
                let capacity = self.length.clamp(1, 1 << 17) as usize;
                let file = file.ok_or(io::ErrorKind::NotFound)?;
                Box::new(BufReader::with_capacity(capacity, file))
            }
        })
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(match &self.place {
            Place::Memory(bytes) => Cow::Borrowed(bytes),
            Place::File(_) => Cow::Owned(self.start(self.length)?),
        })
    }

    pub fn start(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(self.length) as usize);
        self.reader()?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// How a cache entry refers to one of its files.
#[derive(Clone, Serialize, Deserialize)]
pub struct DataFile {
    name: String,
    digest: Digest,
    length: u64,
}

impl DataFile {
    pub fn write(folder: &Path, name: &str, mut bytes: impl Read) -> io::Result<Self> {
        let mut writer = DataWriter::create(folder, name)?;
        io::copy(&mut bytes, &mut writer)?;
        writer.finish()
    }

    pub fn in_entry(self, folder: &Path) -> Data {
        Data {
            digest: self.digest,
            length: self.length,
            place: Place::File(folder.join(self.name)),
        }
    }
}

pub struct DataWriter {
    name: String,
    file: BufWriter<File>,
    hasher: blake3::Hasher,
}

impl DataWriter {
    pub fn create(folder: &Path, name: &str) -> io::Result<Self> {
        let path = folder.join(name);
        let file = BufWriter::with_capacity(1 << 16, File::create(&path)?);
        // A run can open its input again through /dev/stdin, as any user, but never for writing.
        fs::set_permissions(path, Permissions::from_mode(0o444))?;
        Ok(Self {
            name: name.to_owned(),
            file,
            hasher: blake3::Hasher::new(),
        })
    }

    pub fn finish(mut self) -> io::Result<DataFile> {
        self.file.flush()?;
        Ok(DataFile {
            name: self.name,
            digest: self.hasher.finalize().into(),
            length: self.hasher.count(),
        })
    }
}

impl Write for DataWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write_all(bytes)?;
        self.hasher.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
