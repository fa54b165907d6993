//! The DevTools protocol over Chromium's pipes: messages of JSON, each ended by a zero byte.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::ChildStdin;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use sdd_base::Cancel;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::process::Process;

/// After this long with no message, the page is taken to be frozen.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often the wait looks whether the call was cancelled.
const PAUSE: Duration = Duration::from_millis(50);

pub struct Pipe {
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
    cancel: Cancel,
    /// It is dropped after `commands`, whose end tells it to stop.
    process: Process,
}

impl Pipe {
    pub fn open(program: &Path, cancel: &Cancel) -> Result<Self> {
        let mut process = Process::start(program)?;
        let commands = process.child.stdin.take().expect("it is piped");
        let output = BufReader::new(process.child.stdout.take().expect("it is piped"));
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            for bytes in output.split(0).map_while(std::io::Result::ok) {
                // A page's text may hold half of a character, which is no valid JSON for Rust.
                if let Ok(message) = serde_json::from_slice(&bytes) {
                    // Nobody listens once the browser is dropped.
                    let _ = sender.send(message);
                }
            }
        });
        Ok(Self {
            commands,
            messages,
            last_id: 0,
            cancel: cancel.clone(),
            process,
        })
    }

    /// Sends a command to a page's session, or to the browser itself. Its answer has the id that is
    /// returned.
    pub fn send(&mut self, session: Option<&str>, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        let written = self.commands.write_all(format!("{command}\0").as_bytes());
        written.map_err(|_| Error::Ended(self.process.end_of_log()))?;
        Ok(self.last_id)
    }

    /// The next answer or event.
    pub fn receive(&mut self) -> Result<Value> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            if self.cancel.has_fired() {
                return Err(Error::Cancelled);
            }
            match self.messages.recv_timeout(PAUSE) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Ended(self.process.end_of_log()));
                }
            }
        }
        Err(Error::Frozen(PATIENCE.as_secs()))
    }
}
