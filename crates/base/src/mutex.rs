use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks the mutex, also after a panic. A bug in one call must not stop all later calls.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
