//! Follows a call for the time of one request, and passes its messages on to the client.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{InputRequest, ProgressNotificationParam, ServerRequest};
use rmcp::service::{PeerRequestOptions, RequestContext, RequestHandle, ServiceError};
use serde_json::json;
use tokio::time::{Instant, interval_at};

use crate::call::Call;
use crate::link::{Event, Reply};

/// A client may give up on a call that has been silent for a while.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// Why a request stops following its call.
pub enum Stop {
    Ended,
    Cancelled,
    /// The client takes this question only as the request's result.
    NeedsInput(Box<InputRequest>, Reply),
    WaitsAtTerminal,
}

pub struct Relay<'a> {
    context: &'a RequestContext<RoleServer>,
    steps: u32,
    last_line: String,
}

impl<'a> Relay<'a> {
    pub fn new(context: &'a RequestContext<RoleServer>) -> Self {
        Self {
            context,
            steps: 0,
            last_line: "Working".to_owned(),
        }
    }

    pub async fn follow(mut self, call: &mut Call) -> Stop {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        loop {
            let event = tokio::select! {
                biased;
                () = self.context.ct.cancelled() => return Stop::Cancelled,
                event = call.events.recv() => event,
                _ = heartbeat.tick() => Some(self.event_of_silence(call)),
            };
            match event {
                None => return Stop::Ended,
                Some(Event::Progress(line)) => self.show_progress(line).await,
                Some(Event::Ask(request, reply)) if self.may_send_requests() => {
                    self.send_request(*request, reply).await;
                }
                Some(Event::Ask(request, reply)) => return Stop::NeedsInput(request, reply),
                Some(Event::AskedAtTerminal) if call.waits_at_terminal() => {
                    return Stop::WaitsAtTerminal;
                }
                // The person has answered that one already.
                Some(Event::AskedAtTerminal) => {}
            }
        }
    }

    fn event_of_silence(&self, call: &Call) -> Event {
        if call.waits_at_terminal() {
            Event::AskedAtTerminal
        } else {
            Event::Progress(self.last_line.clone())
        }
    }

    async fn show_progress(&mut self, line: String) {
        self.steps += 1;
        self.last_line = line;
        let Some(token) = self.context.meta.get_progress_token() else {
            return;
        };
        let progress = ProgressNotificationParam::new(token, self.steps.into());
        let progress = progress.with_message(&self.last_line);
        // It fails only if the client is gone, and then the call is cancelled.
        let _ = self.context.peer.notify_progress(progress).await;
    }

    fn may_send_requests(&self) -> bool {
        let version = self.context.protocol_version();
        version.is_none_or(|version| version.has_initialize())
    }

    async fn send_request(&self, request: InputRequest, reply: Reply) {
        let request = match request {
            InputRequest::CreateMessage(request) => ServerRequest::CreateMessageRequest(request),
            InputRequest::Elicitation(request) => ServerRequest::ElicitRequest(request),
            InputRequest::ListRoots(request) => ServerRequest::ListRootsRequest(request),
            _ => unreachable!("the server makes no other request"),
        };
        let peer = &self.context.peer;
        // If it cannot be sent, the client is gone. The call takes the dropped reply as its end.
        if let Ok(sent) = peer
            .send_cancellable_request(request, PeerRequestOptions::no_options())
            .await
        {
            tokio::spawn(pass_answer(sent, reply));
        }
    }
}

/// A form is withdrawn when the call stops waiting for it.
async fn pass_answer(mut sent: RequestHandle<RoleServer>, mut reply: Reply) {
    let answer = tokio::select! {
        answer = &mut sent.rx => answer,
        () = reply.closed() => {
            let _ = sent.cancel(Some("The question has ended.".to_owned())).await;
            return;
        }
    };
    let answer = match answer {
        Ok(Ok(result)) => Ok(json!(result)),
        Ok(Err(ServiceError::McpError(error))) => Err(error.message.into_owned()),
        Ok(Err(_)) | Err(_) => return,
    };
    // The call may have stopped waiting just now.
    let _ = reply.send(answer);
}
