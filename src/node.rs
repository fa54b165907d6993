//! The binding to Node. It converts values, and keeps slow work off the JavaScript thread.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use napi::bindgen_prelude::{
    Function, JsObjectValue, JsValue, Object, Promise, PromiseRaw, spawn_blocking,
};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Error, Result, Status};
use napi_derive::napi;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Arguments, Brief, Caller, Cancel, Decision, Environment, Host, Plugin, Requests, Trials,
};

/// Takes JSON, and resolves to an [`Answer`] as JSON. It never rejects.
type Ask = ThreadsafeFunction<String, Promise<String>, String, Status, false>;

type Notify = ThreadsafeFunction<String, (), String, Status, false>;

type OrWhyNot<T> = std::result::Result<T, String>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer<T> {
    Value(T),
    Failure(String),
}

/// What the shim offers to one call or command.
#[napi(object, object_to_js = false)]
pub struct Callbacks {
    pub approve: Option<Ask>,
    pub language: Option<Ask>,
    pub delegate: Option<Ask>,
    pub requests: Option<Ask>,
    pub try_features: Option<Ask>,
    pub detach: Option<Ask>,
    pub progress: Option<Notify>,
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        Error::from_reason(format!("The Odoo plugin cannot read this value: {error}."))
    })
}

fn off_thread<'env, T>(
    env: &'env Env,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<PromiseRaw<'env, T>>
where
    T: napi::bindgen_prelude::ToNapiValue + Send + 'static,
{
    env.spawn_future(async {
        spawn_blocking(work)
            .await
            .map_err(|error| Error::from_reason(format!("A bug in the Odoo plugin: {error}")))?
    })
}

/// A call's arguments, left in JavaScript's memory.
struct JsArguments<'env>(Object<'env>);

impl Arguments for JsArguments<'_> {
    fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).ok().flatten()
    }

    fn is_true(&self, key: &str) -> bool {
        self.0.get(key).ok().flatten() == Some(true)
    }

    // By way of JSON text, whose reader refuses a nesting that would overflow the stack.
    fn whole(&self) -> Option<Value> {
        let global = Env::from_raw(self.0.value().env).get_global().ok()?;
        let json: Object = global.get_named_property("JSON").ok()?;
        let stringify: Function<Object, String> = json.get_named_property("stringify").ok()?;
        serde_json::from_str(&stringify.call(self.0).ok()?).ok()
    }
}

struct NodeHost {
    callbacks: Callbacks,
    cancel: Cancel,
}

impl NodeHost {
    /// Waits for a callback's answer. The error is a clause that says why there is none.
    async fn answer<T: DeserializeOwned>(
        &self,
        callback: Option<&Ask>,
        question: impl Serialize,
    ) -> OrWhyNot<T> {
        let callback = callback.ok_or("the host does not offer it here")?;
        // `call_async` would end the process if the callback threw.
        let answered = async {
            parse(
                &callback
                    .call_async_catch(json!(question).to_string())
                    .await?
                    .await?,
            )
        };
        tokio::select! {
            answer = answered => match answer.map_err(|error| error.reason.clone())? {
                Answer::Value(value) => Ok(value),
                Answer::Failure(why) => Err(why),
            },
            () = self.cancel.fired() => Err("the call was cancelled".to_owned()),
        }
    }

    fn ask<T: DeserializeOwned>(
        &self,
        callback: Option<&Ask>,
        question: impl Serialize,
    ) -> OrWhyNot<T> {
        tokio::runtime::Handle::current().block_on(self.answer(callback, question))
    }
}

impl Host for NodeHost {
    fn approve(&self, reason: &str) -> Decision {
        self.approve_within(reason, Duration::MAX)
    }

    fn approve_within(&self, reason: &str, patience: Duration) -> Decision {
        let answer = self.answer(self.callbacks.approve.as_ref(), reason);
        match tokio::runtime::Handle::current().block_on(tokio::time::timeout(patience, answer)) {
            Ok(Ok(decision)) => decision,
            Ok(Err(_)) if self.cancel.has_fired() => Decision::Cancelled,
            Ok(Err(_)) => Decision::Unavailable,
            Err(_) => Decision::Unanswered,
        }
    }

    fn language(&self) -> Option<String> {
        self.ask(self.callbacks.language.as_ref(), ()).ok()
    }

    fn delegate(&self, brief: &Brief) -> OrWhyNot<Value> {
        self.ask(self.callbacks.delegate.as_ref(), brief)
    }

    fn requests(&self) -> OrWhyNot<Requests> {
        self.ask(self.callbacks.requests.as_ref(), ())
    }

    fn try_features(&self) -> OrWhyNot<Trials> {
        self.ask(self.callbacks.try_features.as_ref(), ())
    }

    fn progress(&self, line: &str) {
        if let Some(progress) = &self.callbacks.progress {
            progress.call(line.to_owned(), ThreadsafeFunctionCallMode::NonBlocking);
        }
    }

    fn detach(&self, label: &str, interim: &Value) -> OrWhyNot<()> {
        self.ask(
            self.callbacks.detach.as_ref(),
            json!({ "label": label, "interim": interim }),
        )
    }

    fn cancel(&self) -> &Cancel {
        &self.cancel
    }
}

#[napi]
#[derive(Default)]
pub struct Cancellation(Cancel);

#[napi]
impl Cancellation {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi]
    pub fn fire(&self) {
        self.0.fire();
    }
}

/// Structured values cross as JSON text. Without `catch_unwind`, a panic in a method would abort
/// the host.
#[napi]
pub struct Core(Arc<Plugin>);

#[napi]
impl Core {
    #[napi(factory, catch_unwind)]
    pub fn start() -> Self {
        Self(Arc::new(Plugin::new(Environment::of_process())))
    }

    #[napi(catch_unwind)]
    pub fn catalog() -> String {
        Plugin::catalog().to_string()
    }

    #[napi(catch_unwind)]
    pub fn text(name: String, result: String) -> Result<String> {
        Ok(Plugin::text(&name, &parse(&result)?))
    }

    #[napi(catch_unwind)]
    pub fn configure(&self, settings: String) -> Result<Vec<String>> {
        Ok(self.0.configure(&parse(&settings)?))
    }

    #[napi(catch_unwind)]
    pub fn guard(
        &self,
        caller: String,
        call_id: String,
        name: String,
        arguments: Object,
    ) -> Result<Option<String>> {
        let arguments = JsArguments(arguments);
        Ok(self.0.guard(&parse(&caller)?, &call_id, &name, &arguments))
    }

    #[napi(catch_unwind)]
    #[allow(
        clippy::too_many_arguments,
        reason = "a call of the shim has this many parts"
    )]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        caller: String,
        call_id: String,
        name: String,
        arguments: String,
        callbacks: Callbacks,
        cancellation: &Cancellation,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        let host = NodeHost {
            callbacks,
            cancel: cancellation.0.clone(),
        };
        off_thread(env, move || {
            let result = plugin.call(
                &parse(&caller)?,
                &call_id,
                &name,
                &parse(&arguments)?,
                &host,
            );
            result
                .map(|result| result.to_string())
                .map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn command<'env>(
        &self,
        env: &'env Env,
        caller: String,
        name: String,
        input: String,
        callbacks: Callbacks,
        cancellation: &Cancellation,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        let host = NodeHost {
            callbacks,
            cancel: cancellation.0.clone(),
        };
        off_thread(env, move || {
            plugin
                .command(&parse(&caller)?, &name, &input, &host)
                .map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn panel<'env>(
        &self,
        env: &'env Env,
        caller: String,
        request: String,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            plugin
                .panel_for(&parse(&caller)?, &parse(&request)?)
                .map(|shown| shown.to_string())
                .map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn settings<'env>(
        &self,
        env: &'env Env,
        callers: String,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            Ok(plugin
                .settings(&parse::<Vec<Caller>>(&callers)?)
                .to_string())
        })
    }

    #[napi(catch_unwind)]
    pub fn check_settings<'env>(
        &self,
        env: &'env Env,
        callers: String,
        changes: String,
        language: String,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            let callers: Vec<Caller> = parse(&callers)?;
            let remarks = plugin.check_settings(&callers, &parse(&changes)?, &language);
            Ok(remarks.to_string())
        })
    }

    #[napi(catch_unwind)]
    pub fn diagnose<'env>(
        &self,
        env: &'env Env,
        caller: String,
        language: String,
        callbacks: Callbacks,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        let host = NodeHost {
            callbacks,
            cancel: Cancel::default(),
        };
        off_thread(env, move || {
            plugin
                .diagnose(&parse(&caller)?, &language, &host)
                .map(|shown| shown.to_string())
                .map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn picture<'env>(
        &self,
        env: &'env Env,
        caller: String,
        section: u32,
    ) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            plugin
                .picture(&parse(&caller)?, section as usize)
                .map(|png| json!(png).to_string())
                .map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn context(&self, caller: String) -> Result<String> {
        Ok(self.0.context(&parse(&caller)?))
    }

    #[napi(catch_unwind)]
    pub fn watch<'env>(
        &self,
        env: &'env Env,
        caller: String,
        call_id: String,
        name: String,
    ) -> Result<PromiseRaw<'env, bool>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            Ok(plugin.watch(&parse(&caller)?, &call_id, &name))
        })
    }

    #[napi(catch_unwind)]
    pub fn unapproved_edits<'env>(
        &self,
        env: &'env Env,
        caller: String,
        call_id: String,
        name: String,
    ) -> Result<PromiseRaw<'env, Option<String>>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            Ok(plugin.unapproved_edits(&parse(&caller)?, &call_id, &name))
        })
    }

    #[napi(catch_unwind)]
    pub fn redact<'env>(
        &self,
        env: &'env Env,
        caller: String,
        result: String,
    ) -> Result<PromiseRaw<'env, Option<String>>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || Ok(plugin.redact(&parse(&caller)?, &result)))
    }

    #[napi(catch_unwind)]
    pub fn observe<'env>(
        &self,
        env: &'env Env,
        caller: String,
        finished: String,
    ) -> Result<PromiseRaw<'env, Option<String>>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            let caller = parse(&caller)?;
            let finished = parse(&finished)?;
            let goal = plugin.goal(&caller, &finished);
            plugin.observe(&caller, finished);
            Ok(goal.map(|goal| goal.to_string()))
        })
    }
}

/// Runs the `odoo-sdd` command in this process, and gives its exit code.
#[napi(catch_unwind)]
pub fn run_command_line(arguments: Vec<String>, package_dir: Option<String>) -> u8 {
    let package_dir = package_dir.as_deref().map(Path::new);
    odoo_sdd_cli::run_from(package_dir, arguments.into_iter().map(Into::into)).code()
}
