//! The threads on which source is parsed and checked.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Parsers and visitors recurse, and an overflow would end the host. With the limits on nesting,
/// this is enough for the deepest file. A cap on the host's memory counts all of it, used or not.
const STACK_BYTES: usize = if cfg!(debug_assertions) {
    48 << 20
} else {
    12 << 20
};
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

/// For a step of a recursion that no one file's nesting bounds. It takes more stack if it must.
pub fn with_room<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 4 << 20, step)
}
