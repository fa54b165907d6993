//! The answers to the client's requests.

use std::path::Path;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, InputRequests, InputRequiredResult, ListPromptsResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use sdd_base::{Cancel, locked, text};
use sdd_workflow::{Caller, Plugin};

use crate::call::{Call, Order, Origin};
use crate::parked::{Earlier, Parked, Wait};
use crate::relay::{Relay, Stop};
use crate::results::Outcome;
use crate::session::{self, Session};
use crate::{definitions, library, roots};

/// The key of the one request in a result that asks for input.
const INPUT: &str = "input";

const WAITING: &str = "WAITING FOR THE PERSON. They must answer a question at their own terminal, \
    with this command in the project's folder: odoo-sdd approve\nTell them so, and end your turn. \
    Never run it yourself. When they have answered, repeat this call with the same arguments: it \
    is not run twice, and gives you its result.";
const ANSWERED_LATE: &str = "NOT APPROVED: this answer is for a question that has ended, so it \
    opens nothing. Call again to ask anew.";
const OF_EARLIER_CALL: &str = "This is the result of your earlier call, which waited for the person. \
    Nothing has run now. One more such call would run it anew.";

pub struct Server {
    session: Arc<Session>,
    parked: Parked,
}

impl Server {
    pub fn new(session: Arc<Session>) -> Self {
        watch(&session, &roots::default_project(&session));
        Self {
            session,
            parked: Parked::default(),
        }
    }

    async fn answer(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> CallToolResponse {
        let order = Order::of(&request);
        if let Some(token) = &request.request_state {
            let Some((call, reply)) = self.parked.take_asking(&order, token) else {
                return self.complete(Outcome::failure(ANSWERED_LATE.to_owned()));
            };
            let mut answers = request.input_responses.unwrap_or_default();
            // Without an answer the reply is dropped, which the call takes as a cancelled question.
            if let Some(answer) = answers.remove(INPUT) {
                // A call that has stopped waiting says so in its result.
                let _ = reply.send(Ok(answer));
            } else {
                drop(reply);
            }
            return self.follow(call, context).await;
        }
        match self.parked.take_repeated(&order) {
            Some(Earlier::Ended(mut outcome)) => {
                outcome.notes.push(OF_EARLIER_CALL.to_owned());
                self.complete(outcome)
            }
            Some(Earlier::Running(call)) => self.follow(call, context).await,
            None => {
                self.parked.cancel_abandoned(&order);
                self.parked.cancel_corrected(&order);
                let origin = Origin::of(&self.session, context);
                let call = Call::start(&self.session, order, origin);
                self.follow(call, context).await
            }
        }
    }

    async fn follow(
        &self,
        mut call: Call,
        context: &RequestContext<RoleServer>,
    ) -> CallToolResponse {
        match Relay::new(context).follow(&mut call).await {
            Stop::Ended => self.complete(call.into_outcome()),
            Stop::Cancelled => {
                call.cancel.fire();
                self.parked.add(call, Wait::OwnEnd);
                // The client does not read this result, so no news is spent on it.
                let outcome = Outcome::failure("The call was cancelled.".to_owned());
                outcome.into_result(self.session.options.results).into()
            }
            Stop::NeedsInput(request, reply) => {
                let token = session::new_id();
                let requests = InputRequests::from([(INPUT.to_owned(), *request)]);
                let result = InputRequiredResult::new(Some(requests), Some(token.clone()));
                self.parked.add(call, Wait::Client { token, reply });
                result.into()
            }
            Stop::WaitsAtTerminal => {
                let response = self.complete(Outcome::failure(WAITING.to_owned()));
                self.parked.add(call, Wait::Terminal);
                response
            }
        }
    }

    fn complete(&self, mut outcome: Outcome) -> CallToolResponse {
        outcome.notes.extend(self.parked.take_news());
        outcome.into_result(self.session.options.results).into()
    }
}

/// The agent may edit before its first call, so the modules are copied as early as can be.
fn watch(session: &Arc<Session>, project: &Path) {
    if roots::require_project(project, &session.environment).is_err() {
        return;
    }
    let caller = Caller::in_folder(project);
    session.spawn(Cancel::default(), move |session| {
        // If it fails, the first call tries again and tells the agent.
        let _ = session.plugin.watch_for_early_edits(&caller);
    });
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_tools()
            .build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("odoo-sdd", env!("CARGO_PKG_VERSION")))
            .with_instructions(library::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = definitions::tools(self.session.options.results);
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !Plugin::has_tool(&request.name) {
            let name = text::quote(&request.name, 100);
            let problem = format!("This server has no tool {name}.");
            return Err(ErrorData::invalid_params(problem, None));
        }
        Ok(self.answer(request, &context).await)
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(library::prompts()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        library::prompt(&request.name).map(Into::into)
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(library::resources()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        library::resource(&request.uri).map(Into::into)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let client = context.peer.peer_info();
        let has_roots = client.is_some_and(|client| client.capabilities.roots.is_some());
        // If they cannot be listed now, the first call asks again and reports the error.
        if has_roots
            && self.session.options.project.is_none()
            && let Ok(listed) = context.peer.list_roots().await
        {
            watch(&self.session, &roots::choose(&self.session, &listed));
        }
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        *locked(&self.session.root) = None;
    }
}
