//! One call of a tool, on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::RoleServer;
use rmcp::model::CallToolRequestParams;
use rmcp::service::RequestContext;
use sdd_base::{Cancel, Refusal};
use sdd_workflow::{Asking, Caller, Finished, McpClient};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::host::McpHost;
use crate::link::{Event, Link};
use crate::results::{self, Outcome};
use crate::roots;
use crate::session::{self, Session};

/// The keys under which Claude Code and Codex send the id that their hooks get too.
const CALL_ID_KEYS: [&str; 2] = ["claudecode/toolUseId", "callId"];
/// Codex sends it.
const CONVERSATION_KEY: &str = "sessionId";

/// What the agent has asked for.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub tool: String,
    pub arguments: Value,
}

impl Order {
    pub fn of(request: &CallToolRequestParams) -> Self {
        Self {
            tool: request.name.to_string(),
            arguments: request.arguments.clone().unwrap_or_default().into(),
        }
    }

    /// Whether this is the same step of the same spec, with other words.
    pub fn corrects(&self, earlier: &Self) -> bool {
        let is_same = |key| self.arguments[key] == earlier.arguments[key];
        self.tool == "sdd_phase"
            && earlier.tool == self.tool
            && is_same("operation")
            && is_same("spec_id")
    }
}

/// What the client has said of itself and of the call.
pub struct Origin {
    client: McpClient,
    has_roots: bool,
    call_id: String,
    conversation: String,
}

impl Origin {
    pub fn of(session: &Session, context: &RequestContext<RoleServer>) -> Self {
        let capabilities = context.client_capabilities().unwrap_or_default();
        // A client that names no kind of elicitation has forms.
        let elicitation = capabilities.elicitation.as_ref();
        let has_forms =
            elicitation.is_some_and(|kinds| kinds.form.is_some() || kinds.url.is_none());
        let client = McpClient {
            name: context
                .client_info()
                .map_or_else(|| "without a name".to_owned(), |info| info.name),
            asking: if has_forms {
                session.options.asking
            } else {
                Asking::AtTerminal
            },
            has_sampling: capabilities.sampling.is_some(),
            is_hooked: false,
        };
        let text = |key: &str| Some(context.meta.get(key)?.as_str()?.to_owned());
        Self {
            client,
            has_roots: capabilities.roots.is_some(),
            call_id: CALL_ID_KEYS
                .into_iter()
                .find_map(text)
                .unwrap_or_else(session::new_id),
            conversation: text(CONVERSATION_KEY).unwrap_or_else(|| session.conversation.clone()),
        }
    }
}

/// The side of a call that a request follows.
pub struct Call {
    pub order: Order,
    pub cancel: Cancel,
    /// It is closed when the call has ended.
    pub events: mpsc::UnboundedReceiver<Event>,
    outcome: oneshot::Receiver<Outcome>,
    waits_at_terminal: Arc<AtomicBool>,
}

impl Call {
    pub fn start(session: &Arc<Session>, order: Order, origin: Origin) -> Self {
        let (event_sender, events) = mpsc::unbounded_channel();
        let (outcome_sender, outcome) = oneshot::channel();
        let link = Link {
            events: event_sender,
            cancel: Cancel::default(),
            waits_at_terminal: Arc::default(),
        };
        let call = Self {
            order: order.clone(),
            cancel: link.cancel.clone(),
            events,
            outcome,
            waits_at_terminal: Arc::clone(&link.waits_at_terminal),
        };
        session.spawn(link.cancel.clone(), move |session| {
            let outcome = run(session, order, origin, &link);
            // Nobody takes it only if the server is ending.
            let _ =
                outcome_sender.send(outcome.unwrap_or_else(|Refusal(why)| Outcome::failure(why)));
        });
        call
    }

    pub fn waits_at_terminal(&self) -> bool {
        self.waits_at_terminal.load(Ordering::SeqCst)
    }

    pub fn has_ended(&self) -> bool {
        self.events.is_closed()
    }

    /// For a call that has ended.
    pub fn into_outcome(mut self) -> Outcome {
        self.outcome.try_recv().unwrap_or_else(|_| {
            Outcome::failure(
                "The MCP server stopped on a bug of its own, and the call may have done part of \
                 its work. Check the state before you try again, and tell the person."
                    .to_owned(),
            )
        })
    }
}

/// Takes the call the same way as DSH does: through the guard, the tool and the audit log.
fn run(
    session: &Session,
    order: Order,
    mut origin: Origin,
    link: &Link,
) -> Result<Outcome, Refusal> {
    let plugin = &session.plugin;
    let assumed = assumed_caller(session, &origin, link)?;
    let announced = plugin
        .announced_caller(&assumed, &origin.call_id)
        .map_err(Refusal)?;
    origin.client.is_hooked = announced.is_some();
    let caller = announced.unwrap_or(assumed);
    let host = McpHost {
        session,
        caller: &caller,
        client: origin.client,
        link,
    };

    let Order { tool, arguments } = order;
    let call_id = origin.call_id;
    let result = match plugin.guard(&caller, &call_id, &tool, &arguments) {
        Some(denial) => Err(results::masked(plugin, &caller, &denial)),
        None => plugin.call(&caller, &call_id, &tool, &arguments, &host),
    };
    let error = result.as_ref().err().cloned();
    let mut outcome = match result {
        Ok(value) => Outcome::of_tool(plugin, &caller, &tool, value),
        Err(why) => Outcome::failure(why),
    };
    outcome.notes.extend(note_on_paths(session, &caller));
    let finished = Finished {
        tool,
        call_id,
        arguments,
        error,
    };
    plugin.observe(&caller, finished);
    Ok(outcome)
}

/// For an agent that was started in a folder inside the project.
fn note_on_paths(session: &Session, caller: &Caller) -> Option<String> {
    let project = caller.cwd.as_ref()?;
    let started_in = &session.environment.cwd;
    let is_inside = started_in != project && started_in.starts_with(project);
    is_inside.then(|| format!("The paths of these tools start from {}.", project.display()))
}

/// Who calls, as far as the server can tell without a hook.
fn assumed_caller(session: &Session, origin: &Origin, link: &Link) -> Result<Caller, Refusal> {
    let project = if origin.has_roots && session.options.project.is_none() {
        roots::project_of_client(session, link)?
    } else {
        roots::default_project(session)
    };
    roots::require_project(&project, &session.environment)?;
    Ok(Caller {
        conversation: Some(origin.conversation.clone()),
        ..Caller::in_folder(&project)
    })
}
