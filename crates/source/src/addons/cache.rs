//! Parsed files, kept between calls for as long as their stat is the same.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use sdd_base::disk::Stamp;

/// With more source than this, the cache is emptied after the call: it lives in the host's memory.
const MAX_BYTES: u64 = 48 << 20;

/// What a value was made from.
#[derive(Default)]
struct Inputs {
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    is_unsettled: bool,
}

struct Kept {
    inputs: Inputs,
    value: Arc<dyn Any + Send + Sync>,
}

/// A path, and a word for the way in which it was read.
type Key = (std::ffi::OsString, String);

#[derive(Default)]
pub struct Cache(Mutex<(FxHashMap<Key, Arc<Kept>>, u64)>);

/// Notes what is looked at while one value is made.
pub struct Reader<'a> {
    cache: &'a Cache,
    inputs: Mutex<Inputs>,
}

impl Cache {
    pub fn reader(&self) -> Reader<'_> {
        Reader {
            cache: self,
            inputs: Mutex::default(),
        }
    }

    pub fn trim(&self) {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if held.1 > MAX_BYTES {
            let old = std::mem::take(&mut *held);
            rayon::spawn(move || drop(old));
        }
    }
}

impl Reader<'_> {
    /// Whether the path exists. The value in the making lapses when it changes.
    pub fn watch(&self, path: &Path) -> bool {
        let stamp = Stamp::at(path);
        let settled = Stamp::settled_before();
        let mut inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.is_unsettled |= stamp.is_some_and(|stamp| stamp.changed > settled);
        inputs.stamps.push((path.to_owned(), stamp));
        stamp.is_some()
    }

    /// The value that `make` gave for this path and `way`, while all that it watched is unchanged.
    pub fn cached<T: Any + Send + Sync>(
        &self,
        path: &Path,
        way: &str,
        make: impl FnOnce(&Reader) -> T,
    ) -> Arc<T> {
        let key = (path.as_os_str().to_owned(), way.to_owned());
        let held = || self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = held().0.get(&key).cloned();
        let is_fresh = |kept: &Arc<Kept>| {
            !kept.inputs.is_unsettled
                && kept
                    .inputs
                    .stamps
                    .iter()
                    .all(|(path, stamp)| Stamp::at(path) == *stamp)
        };
        let kept = known.filter(is_fresh).unwrap_or_else(|| {
            let inner = self.cache.reader();
            let value = Arc::new(make(&inner));
            let inputs = inner
                .inputs
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            let bytes = if let [(_, Some(stamp))] = inputs.stamps.as_slice() {
                stamp.bytes
            } else {
                0
            };
            let kept = Arc::new(Kept { inputs, value });
            let mut held = held();
            if held.0.insert(key, Arc::clone(&kept)).is_none() {
                held.1 += bytes;
            }
            kept
        });
        // A whole module is never part of another value.
        if let [only] = kept.inputs.stamps.as_slice() {
            let mut inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
            inputs.is_unsettled |= kept.inputs.is_unsettled;
            inputs.stamps.push(only.clone());
        }
        Arc::clone(&kept.value)
            .downcast()
            .expect("each way of reading has one type")
    }

    /// [`Self::cached`] for what is made of one file. `None` if there is no such file.
    pub fn file<T: Any + Send + Sync>(
        &self,
        path: &Path,
        way: &str,
        make: impl FnOnce() -> T,
    ) -> Option<Arc<T>> {
        (*self.cached(path, way, |reader| {
            reader.watch(path).then(|| Arc::new(make()))
        }))
        .clone()
    }
}
