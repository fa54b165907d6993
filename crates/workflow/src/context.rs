//! Everything that one tool call works with.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use odoo_client::Client;
use odoo_source::addons::Cache;
use sdd_base::digest::Digest;
use sdd_base::{Cancel, locked, refuse, text};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::access::credentials::{
    Source, {self},
};
use crate::access::grants::{Connections, Granted};
use crate::access::{Redactor, grants, instances};
use crate::error::Result;
use crate::history::CallHistory;
use crate::host::{Asking, Brief, Decision, Host, Program, Role};
use crate::phrase::Language;
use crate::project::config::Autonomy;
use crate::project::{Project, setup_state};
use crate::question::{self, Prompt, Question, Review, Whole};
use crate::waits::{Answerer, Wait, Waits};

const MAX_DIFF_SHOWN: usize = 100_000;

/// What outlives a call.
#[derive(Default)]
pub struct Shared {
    connections: Connections,
    sources: Cache,
    /// Questions that the person has said no to, and that are not put again.
    declined: Mutex<HashSet<Digest>>,
    /// What the person is asked about only once, and has said yes to.
    allowed: Mutex<HashSet<Digest>>,
    waits: Waits,
}

impl Shared {
    pub fn with_connections(connections: Connections) -> Self {
        Self {
            connections,
            ..Self::default()
        }
    }
}

/// One call's project, and its only ways to the person, to subagents and to Odoo. Whatever leaves
/// through it for a person or a model is masked first. It lives on one thread, for one call.
pub struct Context<'a> {
    pub project: Project,
    pub redactor: Redactor,
    /// Said after the result's own text.
    pub notes: Vec<String>,
    pub call_id: &'a str,
    pub history: CallHistory,
    /// Shown beside the next question.
    diff: RefCell<Option<String>>,
    unanswered: OnceCell<String>,
    why_no_job: OnceCell<String>,
    language: OnceCell<Language>,
    /// Whether an autonomous run has asked the person, and got no yes.
    pub needs_person: Cell<bool>,
    host: &'a dyn Host,
    shared: &'a Shared,
}

impl<'a> Context<'a> {
    pub fn new(project: Project, host: &'a dyn Host, shared: &'a Shared) -> Self {
        Self {
            redactor: Redactor::for_project(&project),
            project,
            notes: Vec::new(),
            call_id: "",
            history: CallHistory::default(),
            diff: RefCell::default(),
            unanswered: OnceCell::new(),
            why_no_job: OnceCell::new(),
            language: OnceCell::new(),
            needs_person: Cell::new(false),
            host,
            shared,
        }
    }

    pub fn cancel(&self) -> &'a Cancel {
        self.host.cancel()
    }

    pub fn host(&self) -> &'a dyn Host {
        self.host
    }

    /// See [`Host::detach`].
    pub fn detach(&self, label: &str, interim: impl Serialize) {
        if let Ok(serde_json::Value::Object(mut result)) = serde_json::to_value(interim) {
            result.retain(|_, value| !value.is_null());
            if let Err(why) = self.host.detach(label, &result.into()) {
                self.why_no_job.get_or_init(|| text::clip(&why, 300));
            } else {
                self.history.note_job(&self.project, self.call_id);
            }
        }
    }

    /// Why this call went on in the foreground, if it was to become a job.
    pub fn why_no_job(&self) -> Option<&str> {
        self.why_no_job.get().map(String::as_str)
    }

    pub fn sources(&self) -> &'a Cache {
        &self.shared.sources
    }

    /// A client for this conversation's target, if the person has granted it.
    pub fn client(&self) -> Result<Client<'a>> {
        self.client_for(&self.granted()?)
    }

    pub fn client_for(&self, granted: &Granted) -> Result<Client<'a>> {
        let api = self.project.config.odoo_api;
        self.shared.connections.client(granted, api, self.cancel())
    }

    /// The credentials of this conversation's target, if the person has granted it.
    pub fn granted(&self) -> Result<Granted> {
        let credentials = credentials::load(&self.project, None)?;
        if let (Source::InstanceInherited, Some(name)) =
            (credentials.origin.source, &credentials.origin.instance)
        {
            // From here on, another conversation's choice cannot move this one.
            instances::pin(&self.project, name)?;
        }
        grants::require(&self.project, credentials)
    }

    pub fn is_autonomous(&self) -> bool {
        setup_state::autonomy(&self.project) == Autonomy::Autonomous
    }

    /// The language of the questions to the person.
    pub fn language(&self) -> Language {
        let ask_host = || Language::of_tag(&self.host.language().unwrap_or_default());
        *self.language.get_or_init(ask_host)
    }

    /// Gives the web UI the lines behind the next question.
    pub fn show_diff(&self, diff: &str) {
        self.diff
            .replace(Some(text::clip(&self.redactor.known(diff), MAX_DIFF_SHOWN)));
    }

    /// The panel shows the wait for as long as the returned value lives.
    fn wait_for(&self, who: Answerer, question: &str, review: Option<Review>) -> Arc<Wait> {
        self.shared.waits.begin(Wait {
            conversation: self.project.conversation_key(),
            who,
            call_id: self.call_id.to_owned(),
            question: question.to_owned(),
            diff: self.diff.take(),
            review,
        })
    }

    /// What any call of this conversation waits for.
    pub fn waiting(&self) -> Option<serde_json::Value> {
        let wait = self.shared.waits.of(&self.project.conversation_key())?;
        serde_json::to_value(&*wait).ok()
    }

    /// The file of a picture in the question that this conversation waits on.
    pub fn waiting_picture(&self, section: usize) -> Option<PathBuf> {
        let wait = self.shared.waits.of(&self.project.conversation_key())?;
        Some(wait.review.as_ref()?.picture(section)?.to_owned())
    }

    /// The answer of a subagent that the plugin starts, or a clause that says why there is
    /// none.
    pub fn delegate<T: DeserializeOwned>(&self, mut brief: Brief) -> Result<T, String> {
        let project = &self.project;
        let working_dir = project.caller.working_dir.as_ref();
        if working_dir.is_some_and(|dir| *dir != project.typed_root) {
            brief.prompt += &format!(
                "\n\nThe paths above start from {}. You are in another folder, so use absolute \
                 paths.",
                project.root.display()
            );
        }
        brief.prompt = self.redactor.known(&brief.prompt).into_owned();
        let choice = project.config.model_for(brief.role);
        brief.provider = choice.provider;
        brief.model = choice.model;
        let who = match brief.role {
            Role::HumanProxy => Answerer::Proxy,
            Role::SecurityReviewer => Answerer::Reviewer,
        };
        let _shown = self.wait_for(who, "", None);
        let answer = self
            .host
            .delegate(&brief)
            .map_err(|why| text::clip(&why, 300))?;
        serde_json::from_value(answer)
            .map_err(|error| format!("its answer does not fit the schema ({error})"))
    }

    /// Puts a question to the person, if one can be reached from this call.
    pub fn decide(&self, question: impl Into<Question>) -> Decision {
        if self.cancel().has_fired() {
            return Decision::Cancelled;
        }
        if self.project.caller.subagent.is_some() {
            return Decision::Unavailable;
        }
        if self.unanswered().is_some() {
            return Decision::Unanswered;
        }
        let question = question.into();
        let review = self.review(&question, self.language());
        let (prompt, whole) = self.prompt(&review);
        let review = review.for_browser(whole.file());
        let _shown = self.wait_for(Answerer::Person, &prompt, Some(review));
        if !self.is_autonomous() {
            let decision = self.host.approve(&prompt);
            self.history.note_answer(decision, &prompt);
            return decision;
        }
        let patience = Duration::from_secs(self.project.config.prompt_timeout_seconds.into());
        let decision = self.host.approve_within(&prompt, patience);
        self.history.note_answer(decision, &prompt);
        self.needs_person.set(decision != Decision::Approved);
        if matches!(decision, Decision::Unanswered | Decision::Unavailable) {
            let english = Prompt::of(&self.review(&question, Language::English), &whole);
            let record = text::one_line(&self.redactor.for_record(&english.to_string()));
            self.unanswered.get_or_init(|| record);
        }
        decision
    }

    fn prompt(&self, review: &Review) -> (String, Whole) {
        if let Program::Mcp(client) = self.host.program()
            && client.asking == Asking::InClient
        {
            let whole = question::keep_always(&self.project, review);
            return (Prompt::for_form(review, &whole).to_string(), whole);
        }
        let whole = question::keep(&self.project, review);
        (Prompt::of(review, &whole).to_string(), whole)
    }

    fn review(&self, question: &Question, language: Language) -> Review {
        let mask = |text: &str| self.redactor.known(text).into_owned();
        Review::of(question, language, &mask)
    }

    /// The question that an autonomous run could not get past, in English and on one line.
    pub fn unanswered(&self) -> Option<&str> {
        self.unanswered.get().map(String::as_str)
    }

    /// Asks the person, and refuses unless they approve. Check everything else first.
    pub fn approve(&self, question: impl Into<Question>) -> Result<()> {
        match self.decide(question) {
            Decision::Approved => Ok(()),
            other => refuse!("{}", self.why_not(other)),
        }
    }

    /// [`Self::approve`] for something that the person may have approved before. Their latest
    /// answer is the only one, so a no calls `withdraw`, which says whether there was a yes.
    pub fn approve_anew(
        &self,
        question: impl Into<Question>,
        withdraw: impl FnOnce() -> Result<bool>,
    ) -> Result<()> {
        let decision = self.decide(question);
        if decision == Decision::Approved {
            return Ok(());
        }
        let why = self.why_not(decision);
        if decision == Decision::Rejected && withdraw()? {
            refuse!("{why} Their earlier approval of it is withdrawn.");
        }
        refuse!("{why}")
    }

    /// [`Self::approve`] for a change to the client's target, whose grant must still be live
    /// afterwards.
    pub fn approve_on(&self, client: &Client, question: impl Into<Question>) -> Result<()> {
        self.approve(question)?;
        self.require_same_target(client)
    }

    /// For after a question about the client's target.
    pub fn require_same_target(&self, client: &Client) -> Result<()> {
        if self.client()?.target() != client.target() {
            refuse!(
                "The conversation's target changed while the person was deciding, so the approval \
                 is void. Call again."
            );
        }
        Ok(())
    }

    pub fn why_not(&self, decision: Decision) -> &'static str {
        match decision {
            Decision::Approved | Decision::Rejected => {
                "NOT APPROVED: the person said no. Ask them what they want instead of repeating \
                 the call."
            }
            Decision::Cancelled => {
                "NOT APPROVED: the request was cancelled before the person decided. Call again \
                 when they are ready."
            }
            Decision::Unanswered => {
                "NOT APPROVED: nobody answered in time, and no proxy may answer this for the \
                 person."
            }
            Decision::Unavailable if self.project.caller.subagent.is_some() => {
                "NOT APPROVED: nobody could be asked, because a subagent cannot reach the person. \
                 Report back, so that the main conversation asks."
            }
            Decision::Unavailable => {
                "NOT APPROVED: nobody could be asked, because this host has nothing that answers \
                 approvals. No marker or file stands in for the person: they must go on in an \
                 interactive session, such as dsh web."
            }
        }
    }

    pub fn has_allowed(&self, subject: Digest) -> bool {
        locked(&self.shared.allowed).contains(&subject)
    }

    pub fn note_allowed(&self, subject: Digest) {
        locked(&self.shared.allowed).insert(subject);
    }

    pub fn has_declined(&self, question: Digest) -> bool {
        locked(&self.shared.declined).contains(&question)
    }

    pub fn note_declined(&self, question: Digest) {
        locked(&self.shared.declined).insert(question);
    }
}
