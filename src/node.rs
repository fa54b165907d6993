//! The binding to Node. It converts values, and keeps slow work off the JavaScript thread.

use std::sync::Arc;
use std::time::Duration;

use napi::bindgen_prelude::{Object, Promise, PromiseRaw, spawn_blocking};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Error, Result, Status};
use napi_derive::napi;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Arguments, Brief, Caller, Cancel, Decision, Environment, Host, Plugin};

/// Takes a question or a brief, and resolves to the answer.
type Ask = ThreadsafeFunction<String, Promise<String>, String, Status, false>;

type Notify = ThreadsafeFunction<String, (), String, Status, false>;

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::from_reason(format!("The Odoo plugin cannot read this value: {error}.")))
}

fn off_thread<'env, T>(env: &'env Env, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<PromiseRaw<'env, T>>
where
    T: napi::bindgen_prelude::ToNapiValue + Send + 'static,
{
    env.spawn_future(async {
        spawn_blocking(work).await.map_err(|error| Error::from_reason(format!("A bug in the Odoo plugin: {error}")))?
    })
}

impl Arguments for Object<'_> {
    fn text(&self, key: &str) -> Option<String> {
        self.get(key).ok().flatten()
    }

    fn is_true(&self, key: &str) -> bool {
        self.get(key).ok().flatten() == Some(true)
    }
}

struct NodeHost {
    approve: Ask,
    delegate: Option<Ask>,
    notify: Option<Notify>,
    cancel: Cancel,
}

impl NodeHost {
    fn tell(&self, notice: &Value) {
        if let Some(notify) = &self.notify {
            notify.call(notice.to_string(), ThreadsafeFunctionCallMode::NonBlocking);
        }
    }
}

async fn ask(callback: &Ask, text: String) -> Result<String> {
    // `call_async` would end the process if the callback threw.
    callback.call_async_catch(text).await?.await
}

impl Host for NodeHost {
    fn approve(&self, reason: &str) -> Decision {
        self.approve_within(reason, Duration::MAX)
    }

    fn approve_within(&self, reason: &str, patience: Duration) -> Decision {
        tokio::runtime::Handle::current().block_on(async {
            tokio::select! {
                word = ask(&self.approve, reason.to_owned()) => word.ok().and_then(|word| serde_json::from_value(word.into()).ok()).unwrap_or(Decision::Unavailable),
                () = self.cancel.fired() => Decision::Cancelled,
                () = tokio::time::sleep(patience) => Decision::Unanswered,
            }
        })
    }

    fn delegate(&self, brief: &Brief) -> std::result::Result<Value, String> {
        let callback = self.delegate.as_ref().ok_or("the host has no subagent service")?;
        let answer = tokio::runtime::Handle::current().block_on(async {
            tokio::select! {
                json = ask(callback, json!(brief).to_string()) => json.and_then(|json| parse::<Value>(&json)).map_err(|error| error.reason.clone()),
                () = self.cancel.fired() => Err("the call was cancelled".to_owned()),
            }
        })?;
        answer["failure"].as_str().map_or_else(|| Ok(answer["structured"].clone()), |why| Err(why.to_owned()))
    }

    fn progress(&self, line: &str) {
        self.tell(&json!({ "progress": line }));
    }

    fn detach(&self, label: &str, interim: &Value) {
        self.tell(&json!({ "label": label, "interim": interim }));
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

/// Structured values cross as JSON text. Without `catch_unwind`, a panic in a method would abort the host.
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
    pub fn guard(&self, caller: String, call_id: String, name: String, arguments: Object) -> Result<Option<String>> {
        Ok(self.0.guard(&parse(&caller)?, &call_id, &name, &arguments))
    }

    #[napi(catch_unwind)]
    #[allow(clippy::too_many_arguments, reason = "a call of the shim has this many parts")]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        caller: String,
        call_id: String,
        name: String,
        arguments: String,
        approve: Ask,
        cancellation: &Cancellation,
        notify: Option<Notify>,
        delegate: Option<Ask>,
    ) -> Result<PromiseRaw<'env, String>> {
        let (plugin, host) =
            (Arc::clone(&self.0), NodeHost { approve, delegate, notify, cancel: cancellation.0.clone() });
        off_thread(env, move || {
            let result = plugin.call(&parse(&caller)?, &call_id, &name, &parse(&arguments)?, &host);
            result.map(|result| result.to_string()).map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn command<'env>(
        &self,
        env: &'env Env,
        caller: String,
        name: String,
        input: String,
        cancellation: &Cancellation,
    ) -> Result<PromiseRaw<'env, String>> {
        let (plugin, cancel) = (Arc::clone(&self.0), cancellation.0.clone());
        off_thread(env, move || plugin.command(&parse(&caller)?, &name, &input, cancel).map_err(Error::from_reason))
    }

    #[napi(catch_unwind)]
    pub fn panel<'env>(&self, env: &'env Env, caller: String) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || {
            plugin.panel(&parse(&caller)?).map(|shown| shown.to_string()).map_err(Error::from_reason)
        })
    }

    #[napi(catch_unwind)]
    pub fn settings<'env>(&self, env: &'env Env, callers: String) -> Result<PromiseRaw<'env, String>> {
        let plugin = Arc::clone(&self.0);
        off_thread(env, move || Ok(plugin.settings(&parse::<Vec<Caller>>(&callers)?).to_string()))
    }

    #[napi(catch_unwind)]
    pub fn context(&self, caller: String) -> Result<String> {
        Ok(self.0.context(&parse(&caller)?))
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
            let (caller, finished) = (parse(&caller)?, parse(&finished)?);
            let goal = plugin.goal(&caller, &finished);
            plugin.observe(&caller, finished);
            Ok(goal.map(|goal| goal.to_string()))
        })
    }
}
