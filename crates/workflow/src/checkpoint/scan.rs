//! Reads the project's files into a tree, and for a snapshot also into the packs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use sdd_base::digest::Digest;
use sdd_base::{AtPath, Cancel, disk, locked};

use super::cache::{Cache, CachedFile};
use super::packs::{self, CHUNK, Content, Packs, Writer};
use super::tree::{Entry, Tree};
use super::walk::{self, Found, Listing};
use crate::error::Result;
use crate::project::Project;

/// A file up to this size is hashed in memory first, so that known content is not written again.
const SMALL_FILE: u64 = 8 << 20;
const FILES_PER_WORKER: usize = 256;
const MAX_WORKERS: usize = 4;

/// What it costs to open a file, counted in bytes read.
const COST_OF_OPENING: u64 = 4096;
/// What it costs to write one entry of the cache, counted in bytes read.
const COST_OF_CACHE_ENTRY: u64 = 100;

/// The files under `dirs` as they are now. It stores no content.
pub fn scan(project: &Project, dirs: &[String], cancel: &Cancel) -> Result<Tree> {
    read_tree(project, dirs, None, cancel)
}

/// [`scan`] for one module, which may be linked into the project from elsewhere.
pub fn scan_module(project: &Project, dir: &str, cancel: &Cancel) -> Result<Tree> {
    let path = project.root.join(dir);
    let real_path = disk::resolve(&path);
    if real_path == path {
        return scan(project, &[dir.to_owned()], cancel);
    }
    let module_as_project = Project {
        root: real_path,
        ..project.clone()
    };
    let mut tree = scan(&module_as_project, &[String::new()], cancel)?;
    for entry in &mut tree.files {
        entry.path = format!("{dir}/{}", entry.path);
    }
    Ok(tree)
}

/// Like [`scan`], but the content of every file is on disk in a pack when it returns.
pub(super) fn scan_and_store(
    project: &Project,
    dirs: &[String],
    packs: &Packs,
    cancel: &Cancel,
) -> Result<Tree> {
    read_tree(project, dirs, Some(packs), cancel)
}

fn read_tree(
    project: &Project,
    dirs: &[String],
    packs: Option<&Packs>,
    cancel: &Cancel,
) -> Result<Tree> {
    let cacheable_before = disk::Stamp::cacheable_before();
    let (listing, cache) = rayon::join(
        || walk::list(project, dirs, cancel),
        || Cache::load(project),
    );
    let listing = listing?;
    let files = &listing.files;

    // `contents[index]` belongs to `files[index]`.
    let mut contents = cached_contents(files, cache, packs);
    let unread: Vec<_> = (0..files.len())
        .filter(|index| contents[*index].is_none())
        .collect();
    let reader = Reader {
        project,
        packs,
        cancel,
        files,
        unread: &unread,
        next: 0.into(),
        stored: Mutex::default(),
    };
    reader.read_into(&mut contents)?;

    let is_whole_project = dirs == [""];
    if is_whole_project && is_cache_worth_saving(files, &unread, cacheable_before) {
        save_cache(project, files, &contents, cacheable_before);
    }
    Ok(into_tree(listing, contents))
}

/// The content of each file that need not be read. It consumes the cache to free its memory.
fn cached_contents(files: &[Found], cache: Cache, packs: Option<&Packs>) -> Vec<Option<Content>> {
    let cached_content = |file: &Found| {
        let digest = cache.get(&file.path, file.stamp)?;
        if packs.is_some_and(|packs| !packs.has(&digest)) {
            return None;
        }
        let bytes = file.stamp.bytes;
        Some(Content { digest, bytes })
    };
    files.par_iter().map(cached_content).collect()
}

/// Rewriting a big cache costs more than reading a few files again.
fn is_cache_worth_saving(files: &[Found], unread: &[usize], cacheable_before: i64) -> bool {
    let saved_reading: u64 = unread
        .iter()
        .map(|index| files[*index].stamp)
        .filter(|stamp| stamp.changed < cacheable_before)
        .map(|stamp| stamp.bytes + COST_OF_OPENING)
        .sum();
    saved_reading > COST_OF_CACHE_ENTRY * files.len() as u64
}

fn save_cache(
    project: &Project,
    files: &[Found],
    contents: &[Option<Content>],
    cacheable_before: i64,
) {
    let mut entries = Vec::new();
    for (file, content) in files.iter().zip(contents) {
        if let Some(content) = content
            && file.stamp.changed < cacheable_before
        {
            entries.push(CachedFile {
                path: file.path.as_str(),
                stamp: file.stamp,
                digest: content.digest,
            });
        }
    }
    Cache::save(project, &entries);
}

/// A file without content was deleted during the scan, and is not part of the project any more.
fn into_tree(listing: Listing, contents: Vec<Option<Content>>) -> Tree {
    let entries = listing.files.into_iter().zip(contents);
    let files = entries.filter_map(|(file, content)| {
        let Content { digest, bytes } = content?;
        Some(Entry {
            path: file.path,
            digest,
            bytes,
            mode: file.mode,
        })
    });
    Tree {
        files: files.collect(),
        left_out: listing.left_out,
    }
}

/// Reads files with several workers. They take them from one queue, each into a pack of its own.
struct Reader<'a> {
    project: &'a Project,
    /// `None` if the files are only hashed.
    packs: Option<&'a Packs>,
    cancel: &'a Cancel,
    files: &'a [Found],
    /// The queue, as indexes into `files`.
    unread: &'a [usize],
    /// The place in the queue of the file that is taken next.
    next: AtomicUsize,
    /// The small contents that some worker has stored, so that no other stores them too.
    stored: Mutex<HashSet<Digest>>,
}

struct ReadFile {
    index: usize,
    content: Content,
}

impl Reader<'_> {
    fn read_into(&self, contents: &mut [Option<Content>]) -> Result<()> {
        let wanted = self.unread.len().div_ceil(FILES_PER_WORKER);
        let workers = wanted.min(rayon::current_num_threads()).min(MAX_WORKERS);
        let by_worker: Vec<_> = (0..workers)
            .into_par_iter()
            .map(|_| self.work())
            .collect::<Result<_>>()?;
        for file in by_worker.into_iter().flatten() {
            contents[file.index] = Some(file.content);
        }
        Ok(())
    }

    /// Reads files until the queue is empty.
    fn work(&self) -> Result<Vec<ReadFile>> {
        let mut writer = self.packs.map(Packs::writer).transpose()?;
        let mut read_files = Vec::new();
        let mut buffer = Vec::new();
        while let Some(&index) = self.unread.get(self.next.fetch_add(1, Relaxed)) {
            self.cancel.check()?;
            let file = &self.files[index];
            let path = self.project.root.join(&file.path);
            let Some(source) = disk::found(File::open(&path)).at("read", &path)? else {
                continue;
            };
            let content = if file.stamp.bytes > SMALL_FILE {
                read_big(source, writer.as_mut(), &mut buffer)
            } else {
                self.read_small(source, file.stamp.bytes, writer.as_mut(), &mut buffer)
            };
            let content = content.at("copy", &path)?;
            read_files.push(ReadFile { index, content });
        }
        if let Some(writer) = writer {
            writer.finish()?;
        }
        Ok(read_files)
    }

    fn read_small(
        &self,
        source: File,
        expected_bytes: u64,
        writer: Option<&mut Writer>,
        buffer: &mut Vec<u8>,
    ) -> io::Result<Content> {
        buffer.clear();
        buffer.reserve(expected_bytes as usize + 1);
        // Through `take`, reading does not ask the system for the size a second time.
        source.take(u64::MAX).read_to_end(buffer)?;
        let digest = Digest::of(&*buffer);
        if let Some(writer) = writer
            && self.claim(digest)
        {
            writer.add(digest, buffer)?;
        }
        let bytes = buffer.len() as u64;
        Ok(Content { digest, bytes })
    }

    /// Whether the caller is to store this content, because no pack and no other worker has it.
    fn claim(&self, digest: Digest) -> bool {
        if self.packs.is_some_and(|packs| packs.has(&digest)) {
            return false;
        }
        locked(&self.stored).insert(digest)
    }
}

fn read_big(
    source: File,
    writer: Option<&mut Writer>,
    buffer: &mut Vec<u8>,
) -> io::Result<Content> {
    buffer.resize(CHUNK, 0);
    match writer {
        Some(writer) => writer.add_stream(source, buffer),
        None => packs::copy_hashing(source, io::sink(), buffer),
    }
}
