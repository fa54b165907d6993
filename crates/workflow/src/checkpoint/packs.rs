//! File content, stored once under its digest.
//!
//! A pack is contents end to end, then its index, then the index's length as eight little-endian bytes. One sync makes a
//! whole pack durable, where a file for each content would need tens of thousands.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{
    BufWriter, Read, Seek, SeekFrom, Write, {self},
};
use std::path::{Path, PathBuf};

use sdd_base::digest::{Digest, Hasher};
use sdd_base::{AtPath, disk};

use super::DIR;
use crate::error::Result;
use crate::project::Project;
use crate::store::files::{
    Draft, {self},
};

const PACKS: &str = ".store/packs";
const SMALL_STORE: u64 = 64 << 20;
const MAX_PACKS: usize = 32;
pub const CHUNK: usize = 256 << 10;

/// Digest, offset and length of each content.
type Index = Vec<(Digest, u64, u64)>;

pub struct Packs {
    dir: PathBuf,
    packs: Vec<(PathBuf, Index)>,
    places: HashMap<Digest, (u32, u32)>,
}

fn read_index(path: &Path) -> io::Result<Index> {
    let mut file = File::open(path)?;
    let (end, mut length) = (file.seek(SeekFrom::End(-8))?, [0; 8]);
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    file.seek(SeekFrom::Start(
        end.checked_sub(length).ok_or(io::ErrorKind::InvalidData)?,
    ))?;
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(|_| io::ErrorKind::InvalidData.into())
}

/// Copies all of `from`, and returns its digest and length.
pub fn copy_hashing(
    mut from: impl Read,
    mut to: impl Write,
    buffer: &mut [u8],
) -> io::Result<(Digest, u64)> {
    let (mut hasher, mut length) = (Hasher::default(), 0);
    loop {
        let read = from.read(buffer)?;
        if read == 0 {
            return Ok((hasher.finish(), length));
        }
        hasher.update(&buffer[..read]);
        to.write_all(&buffer[..read])?;
        length += read as u64;
    }
}

impl Packs {
    /// A pack whose index cannot be read counts as absent: a snapshot stores its content again, and a restore names it.
    pub fn open(project: &Project) -> Result<Self> {
        let dir = project.sdd(DIR).join(PACKS);
        files::refuse_links(&project.root, &dir)?;
        let paths = disk::names_in(&dir)?
            .into_iter()
            .filter(|name| name.ends_with(".pack"))
            .map(|name| dir.join(name));
        let packs: Vec<_> = paths
            .filter_map(|path| read_index(&path).ok().map(|index| (path, index)))
            .collect();
        let mut places = HashMap::with_capacity(packs.iter().map(|(_, index)| index.len()).sum());
        for (pack, (_, index)) in (0..).zip(&packs) {
            places.extend(
                (0..)
                    .zip(index)
                    .map(|(slot, (digest, ..))| (*digest, (pack, slot))),
            );
        }
        Ok(Self { dir, packs, places })
    }

    pub fn has(&self, digest: &Digest) -> bool {
        self.places.contains_key(digest)
    }

    pub fn bytes(&self, digest: &Digest) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read(digest)?.read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn read(&self, digest: &Digest) -> io::Result<io::Take<File>> {
        let (pack, slot) = self.places.get(digest).ok_or(io::ErrorKind::NotFound)?;
        let (path, index) = &self.packs[*pack as usize];
        let (_, offset, length) = index[*slot as usize];
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(file.take(length))
    }

    pub fn writer(&self) -> Result<Writer> {
        files::create_private_dir(&self.dir)?;
        let mut draft = Draft::beside(&self.dir.join("new.pack"))?;
        let out =
            BufWriter::with_capacity(4 * CHUNK, draft.file().try_clone().at("write", &self.dir)?);
        Ok(Writer {
            dir: self.dir.clone(),
            draft,
            out,
            index: Vec::new(),
            length: 0,
        })
    }

    /// Whether a sweep is worth reading every tree for. `needed` is the size of the largest checkpoint.
    pub fn is_worth_sweeping(project: &Project, needed: u64) -> Result<bool> {
        let dir = project.sdd(DIR).join(PACKS);
        let sizes: Vec<_> = disk::names_in(&dir)?
            .iter()
            .filter_map(|name| dir.join(name).metadata().ok())
            .map(|metadata| metadata.len())
            .collect();
        let stored: u64 = sizes.iter().sum();
        Ok(stored < SMALL_STORE || stored > needed + needed / 20 || sizes.len() > MAX_PACKS)
    }

    /// Frees what is not `live`. A pack is rewritten only once a quarter of it is dead, so a big one is seldom copied.
    pub fn sweep(&self, live: &HashSet<Digest>) -> Result<()> {
        let (mut writer, mut buffer, mut emptied) = (self.writer()?, vec![0; CHUNK], Vec::new());
        for (pack, (path, index)) in (0..).zip(&self.packs) {
            let is_kept = |digest: &Digest| live.contains(digest) && self.places[digest].0 == pack;
            let (kept, dead): (Vec<_>, Vec<_>) =
                index.iter().partition(|(digest, ..)| is_kept(digest));
            let bytes = |part: &[&(Digest, u64, u64)]| {
                part.iter().map(|(.., length)| length + 1).sum::<u64>()
            };
            // Each snapshot adds a small pack, and each pack costs every later snapshot a read.
            let is_clutter = self.packs.len() > MAX_PACKS && bytes(&kept) < SMALL_STORE;
            if is_clutter || bytes(&dead) * 3 >= bytes(&kept) {
                for (digest, ..) in kept {
                    self.read(digest)
                        .and_then(|content| writer.add_stream(content, &mut buffer))
                        .at("repack", path)?;
                }
                emptied.push(path);
            }
        }
        let new = writer.finish()?;
        emptied
            .into_iter()
            .filter(|path| Some(*path) != new.as_ref())
            .try_for_each(|path| files::remove(path).map(drop))
    }

    /// Removes what a killed snapshot left. Only the holder of the checkpoint lock may.
    pub fn remove_drafts(&self) -> Result<()> {
        Draft::remove_all_in(&self.dir)
    }
}

pub struct Writer {
    dir: PathBuf,
    draft: Draft,
    out: BufWriter<File>,
    index: Index,
    length: u64,
}

impl Writer {
    pub fn add(&mut self, digest: Digest, content: &[u8]) -> io::Result<()> {
        self.out.write_all(content)?;
        self.note(digest, content.len() as u64);
        Ok(())
    }

    pub fn add_stream(
        &mut self,
        content: impl Read,
        buffer: &mut [u8],
    ) -> io::Result<(Digest, u64)> {
        copy_hashing(content, &mut self.out, buffer)
            .inspect(|(digest, length)| self.note(*digest, *length))
    }

    fn note(&mut self, digest: Digest, length: u64) {
        self.index.push((digest, self.length, length));
        self.length += length;
    }

    /// Publishes the pack, unless it is empty.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        if self.index.is_empty() {
            return Ok(None);
        }
        let index = postcard::to_stdvec(&self.index).expect("an index is plain data");
        let path = self.dir.join(format!("{}.pack", Digest::of(&index)));
        let end = [index.as_slice(), &(index.len() as u64).to_le_bytes()].concat();
        self.out
            .write_all(&end)
            .and_then(|()| self.out.flush())
            .at("write", &path)?;
        drop(self.out);
        self.draft
            .publish(&path, files::PRIVATE)
            .map(|()| Some(path))
    }
}
