//! File content, stored once under its digest.
//!
//! A pack is contents end to end, then its index, then the index's length as eight little-endian
//! bytes. One sync makes a whole pack durable, where a file for each content would need tens of
//! thousands.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sdd_base::digest::{Digest, Hasher};
use sdd_base::{AtPath, disk};
use serde::{Deserialize, Serialize};

use super::layout::{DIR, PACKS};
use crate::error::Result;
use crate::project::Project;
use crate::store::files::{self, Draft};

/// Below this many bytes, copying a store or a pack is cheap.
const SMALL_STORE: u64 = 64 << 20;
/// With more packs than this, a sweep merges the small ones.
const MAX_PACKS: usize = 32;
/// The size of the buffer through which content is copied.
pub const CHUNK: usize = 256 << 10;

/// What is known of some content once it has been read.
#[derive(Clone, Copy)]
pub struct Content {
    pub digest: Digest,
    pub bytes: u64,
}

/// Copies all of `from`, and hashes it on the way.
pub fn copy_hashing(
    mut from: impl Read,
    mut to: impl Write,
    buffer: &mut [u8],
) -> io::Result<Content> {
    let mut hasher = Hasher::default();
    let mut bytes = 0;
    loop {
        let read = from.read(buffer)?;
        if read == 0 {
            let digest = hasher.finish();
            return Ok(Content { digest, bytes });
        }
        hasher.update(&buffer[..read]);
        to.write_all(&buffer[..read])?;
        bytes += read as u64;
    }
}

/// One line of a pack's index. It is encoded with postcard, so the order of the fields is part of
/// the format.
#[derive(Serialize, Deserialize)]
struct Slot {
    digest: Digest,
    offset: u64,
    length: u64,
}

struct Pack {
    path: PathBuf,
    index: Vec<Slot>,
}

impl Pack {
    fn open(path: PathBuf) -> io::Result<Self> {
        let mut file = File::open(&path)?;
        let index_end = file.seek(SeekFrom::End(-8))?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let index_start = index_end
            .checked_sub(length)
            .ok_or(io::ErrorKind::InvalidData)?;
        file.seek(SeekFrom::Start(index_start))?;
        let mut bytes = Vec::new();
        file.take(length).read_to_end(&mut bytes)?;
        let index = postcard::from_bytes(&bytes).map_err(|_| io::ErrorKind::InvalidData)?;
        Ok(Self { path, index })
    }
}

/// Which slot of which pack. The numbers are small, because one place is kept for each file.
struct Place {
    pack: u32,
    slot: u32,
}

/// A project's packs, as they were when they were opened.
///
/// A pack never changes once it is published. Only the holder of the checkpoint lock may add or
/// remove one.
pub struct Packs {
    dir: PathBuf,
    packs: Vec<Pack>,
    /// Content that is in several packs is read from the last.
    places: HashMap<Digest, Place>,
}

fn packs_dir(project: &Project) -> PathBuf {
    project.sdd(DIR).join(PACKS)
}

impl Packs {
    /// A pack whose index cannot be read counts as absent: a snapshot stores its content again, and
    /// a restore names what is missing.
    pub fn open(project: &Project) -> Result<Self> {
        let dir = packs_dir(project);
        files::refuse_links(&project.root, &dir)?;
        Self::in_dir(dir)
    }

    pub(super) fn in_dir(dir: PathBuf) -> Result<Self> {
        let packs: Vec<_> = disk::names_in(&dir)?
            .into_iter()
            .filter(|name| name.ends_with(".pack"))
            .filter_map(|name| Pack::open(dir.join(name)).ok())
            .collect();
        let slot_count = packs.iter().map(|pack| pack.index.len()).sum();
        let mut places = HashMap::with_capacity(slot_count);
        for (pack, Pack { index, .. }) in (0..).zip(&packs) {
            for (slot, Slot { digest, .. }) in (0..).zip(index) {
                places.insert(*digest, Place { pack, slot });
            }
        }
        Ok(Self { dir, packs, places })
    }

    pub fn has(&self, digest: &Digest) -> bool {
        self.places.contains_key(digest)
    }

    /// The whole content, in memory.
    pub fn bytes(&self, digest: &Digest) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read(digest)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The content as a stream. It is not checked against its digest.
    pub fn read(&self, digest: &Digest) -> io::Result<io::Take<File>> {
        let place = self.places.get(digest).ok_or(io::ErrorKind::NotFound)?;
        let pack = &self.packs[place.pack as usize];
        let slot = &pack.index[place.slot as usize];
        let mut file = File::open(&pack.path)?;
        file.seek(SeekFrom::Start(slot.offset))?;
        Ok(file.take(slot.length))
    }

    /// Starts a new pack.
    pub fn writer(&self) -> Result<Writer> {
        Writer::new(&self.dir)
    }

    /// Whether a sweep is worth reading every tree for. `needed` is the size of the largest
    /// checkpoint.
    pub fn is_worth_sweeping(project: &Project, needed: u64) -> Result<bool> {
        let dir = packs_dir(project);
        let sizes: Vec<_> = disk::names_in(&dir)?
            .iter()
            .filter_map(|name| dir.join(name).metadata().ok())
            .map(|metadata| metadata.len())
            .collect();
        let stored: u64 = sizes.iter().sum();
        let has_grown = stored > needed + needed / 20;
        Ok(stored < SMALL_STORE || has_grown || sizes.len() > MAX_PACKS)
    }

    /// Frees the content that is not `live`. What is kept is on disk in a new pack before any old
    /// pack is removed.
    pub fn sweep(&self, live: &HashSet<Digest>) -> Result<()> {
        let mut writer = self.writer()?;
        let mut buffer = vec![0; CHUNK];
        let mut emptied = Vec::new();
        for (number, pack) in (0..).zip(&self.packs) {
            let (kept, dead): (Vec<_>, Vec<_>) = pack.index.iter().partition(|slot| {
                live.contains(&slot.digest) && self.places[&slot.digest].pack == number
            });
            if !self.is_worth_rewriting(&kept, &dead) {
                continue;
            }
            for slot in kept {
                self.read(&slot.digest)
                    .and_then(|content| writer.add_stream(content, &mut buffer))
                    .at("repack", &pack.path)?;
            }
            emptied.push(&pack.path);
        }
        let new_pack = writer.finish()?;
        for path in emptied {
            // A pack is named after its index, so the new one may have taken an old one's place.
            if new_pack.as_ref() != Some(path) {
                files::remove(path)?;
            }
        }
        Ok(())
    }

    /// A pack is rewritten only once a quarter of it is dead, so that a big one is seldom copied.
    fn is_worth_rewriting(&self, kept: &[&Slot], dead: &[&Slot]) -> bool {
        let kept_size = size_of_slots(kept);
        // Each snapshot adds a small pack, and each pack costs every later snapshot a read.
        let is_clutter = self.packs.len() > MAX_PACKS && kept_size < SMALL_STORE;
        is_clutter || size_of_slots(dead) * 3 >= kept_size
    }

    /// Removes what a killed snapshot left. Only the holder of the checkpoint lock may.
    pub fn remove_drafts(&self) -> Result<()> {
        Draft::remove_all_in(&self.dir)
    }
}

/// Each slot counts one byte more than it has, so that an empty file counts too.
fn size_of_slots(slots: &[&Slot]) -> u64 {
    slots.iter().map(|slot| slot.length + 1).sum()
}

/// A pack that is being written. Nothing of it can be read before [`Self::finish`].
pub struct Writer {
    dir: PathBuf,
    draft: Draft,
    out: BufWriter<File>,
    index: Vec<Slot>,
    /// Where the next content goes.
    offset: u64,
}

impl Writer {
    fn new(dir: &Path) -> Result<Self> {
        files::create_private_dir(dir)?;
        let mut draft = Draft::beside(&dir.join("new.pack"))?;
        let file = draft.file().try_clone().at("write", dir)?;
        Ok(Self {
            dir: dir.to_owned(),
            draft,
            out: BufWriter::with_capacity(4 * CHUNK, file),
            index: Vec::new(),
            offset: 0,
        })
    }

    pub fn add(&mut self, digest: Digest, content: &[u8]) -> io::Result<()> {
        self.out.write_all(content)?;
        self.add_slot(digest, content.len() as u64);
        Ok(())
    }

    pub fn add_stream(&mut self, source: impl Read, buffer: &mut [u8]) -> io::Result<Content> {
        let content = copy_hashing(source, &mut self.out, buffer)?;
        self.add_slot(content.digest, content.bytes);
        Ok(content)
    }

    fn add_slot(&mut self, digest: Digest, length: u64) {
        self.index.push(Slot {
            digest,
            offset: self.offset,
            length,
        });
        self.offset += length;
    }

    /// Publishes the pack and returns its path, unless it is empty.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        if self.index.is_empty() {
            return Ok(None);
        }
        let index = postcard::to_stdvec(&self.index).expect("an index is plain data");
        let path = self.dir.join(format!("{}.pack", Digest::of(&index)));
        let index_length = (index.len() as u64).to_le_bytes();
        let ending = [index.as_slice(), &index_length].concat();
        self.out.write_all(&ending).at("write", &path)?;
        self.out.flush().at("write", &path)?;
        drop(self.out);
        self.draft.publish(&path, files::PRIVATE)?;
        Ok(Some(path))
    }
}
