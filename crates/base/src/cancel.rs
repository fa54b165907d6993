//! Stopping a call that is under way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use event_listener::Event;

use crate::{Refusal, refuse};

/// The signal that a call should stop. Its clones share one state, and once it has fired it stays
/// so. Work on a thread looks at it between steps, and a request in flight waits on it.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Signal>);

#[derive(Default)]
struct Signal {
    has_fired: AtomicBool,
    waiters: Event,
}

impl Cancel {
    pub fn fire(&self) {
        self.0.has_fired.store(true, Ordering::SeqCst);
        self.0.waiters.notify(usize::MAX);
    }

    pub fn has_fired(&self) -> bool {
        self.0.has_fired.load(Ordering::SeqCst)
    }

    /// Ends when the signal has fired.
    pub async fn fired(&self) {
        // Listen first, so that a signal between the two steps is not missed.
        let listener = self.0.waiters.listen();
        if !self.has_fired() {
            listener.await;
        }
    }

    /// Refuses if the signal has fired. For use before anything is changed.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.has_fired() {
            refuse!("The call was cancelled before it changed anything. Call it again to go on.");
        }
        Ok(())
    }
}
