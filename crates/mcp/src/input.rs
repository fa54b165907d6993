//! Standard input, whose end cancels each call.
//!
//! The SDK would let calls go on for five seconds, and a client kills the server before then.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf, Stdin};

use crate::session::Session;

pub struct Input {
    pub stdin: Stdin,
    pub session: Arc<Session>,
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let read = ready!(Pin::new(&mut self.stdin).poll_read(context, buffer));
        let has_ended = room > 0 && buffer.remaining() == room;
        if has_ended {
            self.session.cancel_calls();
        }
        Poll::Ready(read)
    }
}
