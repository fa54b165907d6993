//! A scene in which a test gives the answers that the stand-in does not have.

use std::sync::{Arc, Mutex};

use odoo_client::{Account, Api, Call, Connector, Exception, Fault, Login, Session, Transport};
use odoo_sdd::{Cancel, Plugin};
use serde_json::{Value, json};

use crate::odoo::{ITEM, LINE, Odoo, TAG};
use crate::scene::Scene;

/// `None` leaves the call to the stand-in.
pub type Answer = Option<Result<Value, Fault>>;

/// It stands before the stand-in, and remembers each call whole.
#[derive(Clone)]
pub struct Script {
    odoo: Odoo,
    answer: Arc<dyn Fn(&Call) -> Answer + Send + Sync>,
    calls: Arc<Mutex<Vec<Call>>>,
}

/// A new scene, in which `answer` sees each call first.
pub fn scripted(answer: impl Fn(&Call) -> Answer + Send + Sync + 'static) -> (Scene, Script) {
    let mut scene = Scene::new();
    let script = Script {
        odoo: scene.odoo.clone(),
        answer: Arc::new(answer),
        calls: Arc::default(),
    };
    let environment = scene.chat.environment.clone();
    let connector = Arc::new(script.clone());
    scene.chat.plugin = Arc::new(Plugin::with_connector(environment, connector));
    let models = [TAG, ITEM, LINE, "res.company"];
    scene.chat.configure(json!({ "executeAllowlist": models }));
    (scene, script)
}

pub fn answer(value: Value) -> Answer {
    Some(Ok(value))
}

/// What the transport gives when a call's time has run out.
pub fn timed_out() -> Answer {
    Some(Err(Fault::Unknown("Odoo did not answer.".to_owned())))
}

pub fn raised(class: &str, message: &str, traceback: &str) -> Answer {
    Some(Err(Fault::Raised(Exception {
        name: class.to_owned(),
        message: message.to_owned(),
        traceback: traceback.to_owned(),
    })))
}

/// An argument of the call, by its name.
pub fn argument<'a>(call: &'a Call, name: &str) -> &'a Value {
    let mut positional = call.args.iter();
    match positional.find(|(known, _)| known.as_deref() == Some(name)) {
        Some((_, value)) => value,
        None => call.kwargs.get(name).unwrap_or(&Value::Null),
    }
}

impl Script {
    /// The calls of this method so far.
    pub fn calls_of(&self, method: &str) -> Vec<Call> {
        let mut calls = self.calls.lock().unwrap().clone();
        calls.retain(|call| call.method == method);
        calls
    }

    /// How many seconds each call of this method was given.
    pub fn deadlines_of(&self, method: &str) -> Vec<u64> {
        let calls = self.calls_of(method);
        calls.iter().map(|call| call.timeout.as_secs()).collect()
    }
}

impl Connector for Script {
    fn connect(&self, _: &Account, _: Api) -> Result<Box<dyn Transport>, Fault> {
        Ok(Box::new(self.clone()))
    }
}

impl Transport for Script {
    fn log_in(&self, cancel: &Cancel) -> Result<Login, Fault> {
        self.odoo.log_in(cancel)
    }

    fn send(&self, login: &Login, call: &Call, cancel: &Cancel) -> Result<Value, Fault> {
        self.calls.lock().unwrap().push(call.clone());
        (self.answer)(call).unwrap_or_else(|| self.odoo.send(login, call, cancel))
    }

    fn describe(&self, login: &Login, model: &str, cancel: &Cancel) -> Result<Value, Fault> {
        self.odoo.describe(login, model, cancel)
    }

    fn open_session(&self, cancel: &Cancel) -> Result<Session, Fault> {
        self.odoo.open_session(cancel)
    }
}
