//! How a call's thread reaches the request that follows it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rmcp::model::InputRequest;
use sdd_base::Cancel;
use serde_json::Value;
use tokio::sync::oneshot::error::TryRecvError;
use tokio::sync::{mpsc, oneshot};

const PAUSE: Duration = Duration::from_millis(10);

/// Takes the client's answer, or its error.
pub type Reply = oneshot::Sender<Result<Value, String>>;

pub enum Event {
    Progress(String),
    Ask(Box<InputRequest>, Reply),
    AskedAtTerminal,
}

pub enum NoAnswer {
    Cancelled,
    TimedOut,
    Failed(String),
}

/// As a clause.
impl fmt::Display for NoAnswer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cancelled => "the call was cancelled",
            Self::TimedOut => "the client did not answer in time",
            Self::Failed(why) => why,
        })
    }
}

pub struct Link {
    pub events: mpsc::UnboundedSender<Event>,
    pub cancel: Cancel,
    pub waits_at_terminal: Arc<AtomicBool>,
}

impl Link {
    /// The longest wait for any answer. A client need not say that it has given a call up, and the
    /// call may hold a lock.
    pub const PATIENCE: Duration = Duration::from_secs(3600);

    pub fn tell(&self, event: Event) {
        // Nobody listens any more only if the server is ending, and that cancels the call.
        let _ = self.events.send(event);
    }

    /// Sends a request to the client, and blocks until it is answered.
    pub fn ask(&self, request: InputRequest, patience: Duration) -> Result<Value, NoAnswer> {
        let (reply, mut answer) = oneshot::channel();
        self.tell(Event::Ask(Box::new(request), reply));
        self.wait_for(patience, || match answer.try_recv() {
            Ok(answer) => Some(answer.map_err(NoAnswer::Failed)),
            Err(TryRecvError::Closed) => Some(Err(NoAnswer::Cancelled)),
            Err(TryRecvError::Empty) => None,
        })?
    }

    /// Blocks until `look` finds the answer that the person gives at their terminal.
    pub fn wait_at_terminal<T>(
        &self,
        patience: Duration,
        look: impl FnMut() -> Option<T>,
    ) -> Result<T, NoAnswer> {
        self.waits_at_terminal.store(true, Ordering::SeqCst);
        self.tell(Event::AskedAtTerminal);
        let answer = self.wait_for(patience, look);
        self.waits_at_terminal.store(false, Ordering::SeqCst);
        answer
    }

    fn wait_for<T>(
        &self,
        patience: Duration,
        mut look: impl FnMut() -> Option<T>,
    ) -> Result<T, NoAnswer> {
        let started = Instant::now();
        loop {
            if self.cancel.has_fired() {
                return Err(NoAnswer::Cancelled);
            }
            if let Some(answer) = look() {
                return Ok(answer);
            }
            if started.elapsed() > patience.min(Self::PATIENCE) {
                return Err(NoAnswer::TimedOut);
            }
            sleep(PAUSE);
        }
    }
}
