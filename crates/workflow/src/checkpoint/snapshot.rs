//! Reading the project's files into a tree, and into the store.

use std::collections::HashSet;
use std::fs::File;
use std::io::{
    Read, {self},
};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use sdd_base::digest::Digest;
use sdd_base::{AtPath, Cancel, clock, disk};

use super::cache::Cache;
use super::catalog::{
    Checkpoint, Manifest, {self},
};
use super::packs::{
    CHUNK, Packs, Writer, {self},
};
use super::walk::{
    Found, {self},
};
use super::{Entry, Tree};
use crate::error::Result;
use crate::project::Project;
use crate::store::Lock;

/// A file up to this size is hashed in memory first, so that known content is not written again.
const SMALL_FILE: u64 = 8 << 20;
const FILES_PER_WORKER: usize = 256;
const MAX_WORKERS: usize = 4;

pub struct Request<'a> {
    pub label: &'a str,
    /// From [`walk::clean_dirs`].
    pub dirs: &'a [String],
    pub spec_id: Option<&'a str>,
    pub phase: Option<String>,
    /// A spec's base checkpoint is kept until the spec ends.
    pub base: bool,
}

/// The files under `dirs` as they are now. Stores nothing.
pub fn scan(project: &Project, dirs: &[String], cancel: &Cancel) -> Result<Tree> {
    read_tree(project, dirs, None, cancel)
}

/// [`scan`] for one module, which may be linked into the project from elsewhere.
pub fn scan_module(project: &Project, dir: &str, cancel: &Cancel) -> Result<Tree> {
    let real = disk::resolve(&project.root.join(dir));
    if real == project.root.join(dir) {
        return scan(project, &[dir.to_owned()], cancel);
    }
    let mut tree = scan(
        &Project {
            root: real,
            ..project.clone()
        },
        &[String::new()],
        cancel,
    )?;
    tree.files
        .iter_mut()
        .for_each(|entry| entry.path = format!("{dir}/{}", entry.path));
    Ok(tree)
}

/// Refuses if a checkpoint of the whole project would be over the limits.
pub fn require_room(project: &Project, cancel: &Cancel) -> Result<()> {
    walk::list(project, &[String::new()], cancel).map(drop)
}

/// Takes a checkpoint, lets `activate` point at it, and then drops the oldest ones that are not in use.
pub fn create(
    project: &Project,
    request: &Request,
    cancel: &Cancel,
    activate: impl FnOnce(&Checkpoint) -> Result<()>,
) -> Result<(Checkpoint, Tree)> {
    let lock = catalog::lock(project)?;
    let (checkpoint, tree) = take(project, &lock, request, cancel)?;
    activate(&checkpoint)?;
    catalog::retain(project, &lock, &[&checkpoint.id])?;
    Ok((checkpoint, tree))
}

pub(super) fn take(
    project: &Project,
    lock: &Lock,
    request: &Request,
    cancel: &Cancel,
) -> Result<(Checkpoint, Tree)> {
    let packs = Packs::open(project)?;
    packs.remove_drafts()?;
    let tree = read_tree(project, request.dirs, Some(&packs), cancel)?;
    let manifest = Manifest {
        label: sdd_base::text::clip(&sdd_base::text::one_line(request.label), 200),
        created_at: clock::now(),
        phase: request.phase.clone(),
        spec_id: request.spec_id.map(str::to_owned),
        session_id: project.caller.conversation.clone(),
        dirs: request
            .dirs
            .iter()
            .map(|dir| {
                if dir.is_empty() {
                    ".".to_owned()
                } else {
                    dir.clone()
                }
            })
            .collect(),
        base: request.base,
        tree: Some(tree.save(project)?),
        file_count: tree.files.len(),
        bytes: tree.files.iter().map(|entry| entry.bytes).sum(),
        ..Manifest::default()
    };
    Ok((catalog::publish(project, lock, manifest)?, tree))
}

fn read_tree(
    project: &Project,
    dirs: &[String],
    packs: Option<&Packs>,
    cancel: &Cancel,
) -> Result<Tree> {
    let settled_before = disk::Stamp::settled_before();
    let (listing, cache) = rayon::join(
        || walk::list(project, dirs, cancel),
        || Cache::load(project),
    );
    let listing = listing?;
    let cached = |file: &Found| {
        cache
            .get(&file.path, file.stamp)
            .filter(|digest| packs.is_none_or(|packs| packs.has(digest)))
    };
    let mut contents: Vec<_> = listing
        .files
        .par_iter()
        .map(|file| cached(file).map(|digest| (digest, file.stamp.bytes)))
        .collect();
    drop(cache);

    let unread: Vec<_> = listing
        .files
        .iter()
        .enumerate()
        .filter(|(index, _)| contents[*index].is_none())
        .collect();
    let reader = Reader {
        project,
        packs,
        cancel,
        unread: &unread,
        next: 0.into(),
        stored: Mutex::default(),
    };
    let workers = unread
        .len()
        .div_ceil(FILES_PER_WORKER)
        .min(rayon::current_num_threads())
        .min(MAX_WORKERS);
    for (index, content) in (0..workers)
        .into_par_iter()
        .map(|_| reader.work())
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
    {
        contents[index] = Some(content);
    }

    // Rewriting a big cache costs more than reading a few files again.
    let is_settled = |file: &Found| file.stamp.changed < settled_before;
    let to_save: u64 = unread
        .iter()
        .filter(|(_, file)| is_settled(file))
        .map(|(_, file)| file.stamp.bytes + 4096)
        .sum();
    if dirs == [""] && to_save > 100 * listing.files.len() as u64 {
        let settled = listing
            .files
            .iter()
            .zip(&contents)
            .filter(|(file, _)| is_settled(file));
        Cache::save(
            project,
            settled.filter_map(|(file, content)| {
                content.map(|(digest, _)| (file.path.as_str(), file.stamp, digest))
            }),
        );
    }
    let entry = |(file, content): (Found, Option<_>)| {
        content.map(|(digest, bytes)| Entry {
            path: file.path,
            digest,
            bytes,
            mode: file.mode,
        })
    };
    Ok(Tree {
        files: listing
            .files
            .into_iter()
            .zip(contents)
            .filter_map(entry)
            .collect(),
        left_out: listing
            .left_out
            .into_iter()
            .map(|(path, why)| (path, why.to_owned()))
            .collect(),
    })
}

/// Several workers take files from one queue, each into a pack of its own.
struct Reader<'a> {
    project: &'a Project,
    packs: Option<&'a Packs>,
    cancel: &'a Cancel,
    unread: &'a [(usize, &'a Found)],
    next: AtomicUsize,
    stored: Mutex<HashSet<Digest>>,
}

impl Reader<'_> {
    fn work(&self) -> Result<Vec<(usize, (Digest, u64))>> {
        let mut writer = self.packs.map(Packs::writer).transpose()?;
        let (mut contents, mut buffer) = (Vec::new(), Vec::new());
        while let Some((index, file)) = self.unread.get(self.next.fetch_add(1, Relaxed)) {
            self.cancel.check()?;
            let path = self.project.root.join(&file.path);
            // A file that was deleted meanwhile is not part of the project any more.
            let Some(source) = disk::found(File::open(&path)).at("read", &path)? else {
                continue;
            };
            contents.push((
                *index,
                self.read(source, file, writer.as_mut(), &mut buffer)
                    .at("copy", &path)?,
            ));
        }
        writer.map(Writer::finish).transpose()?;
        Ok(contents)
    }

    fn read(
        &self,
        source: File,
        file: &Found,
        writer: Option<&mut Writer>,
        buffer: &mut Vec<u8>,
    ) -> io::Result<(Digest, u64)> {
        if file.stamp.bytes > SMALL_FILE {
            buffer.resize(CHUNK, 0);
            return match writer {
                Some(writer) => writer.add_stream(source, buffer),
                None => packs::copy_hashing(source, io::sink(), buffer),
            };
        }
        buffer.clear();
        buffer.reserve(file.stamp.bytes as usize + 1);
        // Through `take`, reading asks the system for the size no second time.
        source.take(u64::MAX).read_to_end(buffer)?;
        let digest = Digest::of(&*buffer);
        if let (Some(writer), Some(packs)) = (writer, self.packs)
            && !packs.has(&digest)
            && self
                .stored
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(digest)
        {
            writer.add(digest, buffer)?;
        }
        Ok((digest, buffer.len() as u64))
    }
}
