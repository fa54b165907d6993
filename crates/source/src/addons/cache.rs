//! Parsed files, kept between calls for as long as their stat is the same.

use std::any::{Any, TypeId};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use sdd_base::disk::Stamp;

use super::depth::Depth;

/// With more source than this, the cache is emptied after the call: it lives in the host's memory.
const MAX_BYTES: u64 = 48 << 20;

/// What a path is read as. Each of these must always give a value of the same type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ReadAs {
    Manifest,
    Data,
    /// By a reader outside the model, which makes a value of this type.
    Whole(TypeId),
    /// The models of a module, by a quick search of its text.
    ModelNames,
    Client,
    Registering,
    ScriptSyntax,
    Python(Depth),
    Module {
        depth: Depth,
        version: u32,
    },
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    path: OsString,
    read_as: ReadAs,
}

/// A path as it was when it was read.
#[derive(Clone)]
struct Input {
    path: PathBuf,
    /// `None` if there was no such file.
    stamp: Option<Stamp>,
}

/// What a value was made from.
#[derive(Default)]
struct Inputs {
    files: Vec<Input>,
    /// One of them was so new that it may have changed again without a new stamp.
    has_recent_file: bool,
}

impl Inputs {
    fn are_unchanged(&self) -> bool {
        let is_unchanged = |file: &Input| Stamp::at(&file.path) == file.stamp;
        !self.has_recent_file && self.files.iter().all(is_unchanged)
    }

    /// The file, for a value that was made from exactly one.
    fn only_file(&self) -> Option<&Input> {
        match self.files.as_slice() {
            [only] => Some(only),
            _ => None,
        }
    }
}

struct Entry {
    inputs: Inputs,
    value: Arc<dyn Any + Send + Sync>,
}

#[derive(Default)]
struct Store {
    entries: FxHashMap<Key, Arc<Entry>>,
    /// The size of the files behind the entries.
    source_bytes: u64,
}

/// Parsed files and whole modules, shared by all calls.
///
/// An entry is given out only while each file that it was made from has the same stamp, and each
/// file that was looked for in vain is still absent. No lock is held while a value is made.
#[derive(Default)]
pub struct Cache {
    store: Mutex<Store>,
}

impl Cache {
    pub fn reader(&self) -> Reader<'_> {
        Reader {
            cache: self,
            inputs: Mutex::default(),
        }
    }

    /// Empties the cache if it has grown too large.
    pub fn trim(&self) {
        let mut store = self.store();
        if store.source_bytes > MAX_BYTES {
            let old = std::mem::take(&mut *store);
            rayon::spawn(move || drop(old));
        }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        sdd_base::locked(&self.store)
    }

    fn fresh_entry(&self, key: &Key) -> Option<Arc<Entry>> {
        // The lock is given back before the disk is asked.
        let entry = self.store().entries.get(key).cloned();
        entry.filter(|entry| entry.inputs.are_unchanged())
    }

    fn make_entry<T: Any + Send + Sync>(
        &self,
        key: Key,
        make: impl FnOnce(&Reader) -> T,
    ) -> Arc<Entry> {
        let reader = self.reader();
        let value = Arc::new(make(&reader));
        let inputs = std::mem::take(&mut *reader.inputs());
        // A module's files have entries of their own, so the module itself counts for nothing.
        let stamp = inputs.only_file().and_then(|file| file.stamp);
        let entry = Arc::new(Entry { inputs, value });

        let mut store = self.store();
        let is_new = store.entries.insert(key, Arc::clone(&entry)).is_none();
        if is_new && let Some(stamp) = stamp {
            store.source_bytes += stamp.bytes;
        }
        entry
    }
}

/// Reads through the cache, and notes which files are looked at while one value is made.
pub struct Reader<'a> {
    cache: &'a Cache,
    inputs: Mutex<Inputs>,
}

impl Reader<'_> {
    fn inputs(&self) -> MutexGuard<'_, Inputs> {
        sdd_base::locked(&self.inputs)
    }

    /// Whether the path exists. The value that is being made is out of date once the path changes.
    pub(super) fn watch(&self, path: &Path) -> bool {
        let stamp = Stamp::at(path);
        let limit = Stamp::cacheable_before();
        let mut inputs = self.inputs();
        inputs.has_recent_file |= stamp.is_some_and(|stamp| stamp.changed > limit);
        inputs.files.push(Input {
            path: path.to_owned(),
            stamp,
        });
        stamp.is_some()
    }

    /// The value that `make` gave for this path, for as long as all that it read is unchanged.
    pub(super) fn cached<T: Any + Send + Sync>(
        &self,
        path: &Path,
        read_as: ReadAs,
        make: impl FnOnce(&Reader) -> T,
    ) -> Arc<T> {
        let key = Key {
            path: path.as_os_str().to_owned(),
            read_as,
        };
        let entry = match self.cache.fresh_entry(&key) {
            Some(entry) => entry,
            None => self.cache.make_entry(key, make),
        };
        // A whole module is never part of another value, so only single files are passed on.
        if let Some(file) = entry.inputs.only_file() {
            let mut inputs = self.inputs();
            inputs.has_recent_file |= entry.inputs.has_recent_file;
            inputs.files.push(file.clone());
        }
        Arc::clone(&entry.value)
            .downcast()
            .expect("each way of reading has one type")
    }

    /// [`Self::cached`] for what is made of one file. `None` if there is no such file.
    pub(super) fn file<T: Any + Send + Sync>(
        &self,
        path: &Path,
        read_as: ReadAs,
        make: impl FnOnce() -> T,
    ) -> Option<Arc<T>> {
        let cached = self.cached(path, read_as, |reader| {
            let exists = reader.watch(path);
            exists.then(|| Arc::new(make()))
        });
        Option::clone(&cached)
    }
}
