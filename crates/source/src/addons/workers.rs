//! The threads on which source is parsed and checked.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Parsers and visitors recurse, and an overflow would end the host. With the limits on a file's
/// size, this is enough for the deepest one. Only the pages that are touched take memory.
const STACK_BYTES: usize = 512 << 20;
const MAX_THREADS: usize = 8;

static WORKERS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
    ThreadPoolBuilder::new()
        .num_threads(cores.min(MAX_THREADS))
        .stack_size(STACK_BYTES)
        .build()
        .expect("threads start")
});

/// Runs `work` where source may be parsed, and where `rayon` spreads it over the cores.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    WORKERS.install(work)
}
