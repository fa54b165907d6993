//! A stand-in for Odoo 19 behind the client's [`Transport`], in which any request can be made to
//! fail.

mod contents;
mod database;
mod methods;
mod schema;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use odoo_client::{
    Account, Api, Call, Connector, DatabaseBy, Exception, Fault, Login, Protocol, Session,
    Transport,
};
use odoo_facts::Version;
use odoo_sdd::Cancel;
use serde_json::{Value, json};

use self::database::Database;
pub use self::schema::{ITEM, LINE, SHOP_MODELS, TAG, XML_IDS};

/// The user as whom the plugin logs in.
const AGENT: i64 = 2;
/// The user as whom a test changes records behind the plugin's back.
const COLLEAGUE: i64 = 7;

/// What can go wrong with one request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    /// No connection is made, so the client knows that the request did not run.
    Unreachable,
    /// Odoo raises, and rolls back.
    Refusal,
    /// The request does not run, and the client cannot know that.
    LostRequest,
    /// The request runs, and the client cannot know that.
    LostAnswer,
    /// A lost answer, after which no request gets through until [`Odoo::recover`].
    Outage,
}

impl Mishap {
    /// Whether the request takes effect all the same.
    pub fn lets_it_run(self) -> bool {
        matches!(self, Self::LostAnswer | Self::Outage)
    }

    /// Whether the client is left without knowing if the request ran.
    pub fn leaves_doubt(self) -> bool {
        !matches!(self, Self::Unreachable | Self::Refusal)
    }

    fn fault(self) -> Fault {
        match self {
            Self::Unreachable => Fault::NotRun("The stand-in is unreachable.".to_owned()),
            Self::Refusal => raised("UserError", "The stand-in refuses.".to_owned()),
            Self::LostRequest | Self::LostAnswer | Self::Outage => {
                Fault::Unknown("The stand-in did not answer.".to_owned())
            }
        }
    }
}

fn raised(class: &str, message: String) -> Fault {
    Fault::Raised(Exception {
        name: format!("odoo.exceptions.{class}"),
        message,
        traceback: String::new(),
    })
}

/// A call that the plugin has sent, whatever became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub model: String,
    pub method: String,
}

impl Request {
    pub fn is_change(&self) -> bool {
        ["create", "write", "web_save_multi", "unlink"].contains(&self.method.as_str())
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.model, self.method)
    }
}

/// The stand-in. Its clones share one state: the plugin holds one, and the test another.
///
/// It panics at a request that it does not know. The plugin would turn that panic into a result,
/// so it happens under the lock: the next use of the stand-in then fails the test.
#[derive(Clone)]
pub struct Odoo(Arc<Mutex<State>>);

struct State {
    database: Database,
    requests: Vec<Request>,
    injection: Option<Injection>,
    is_down: bool,
    before_change: Box<dyn Fn() + Send>,
}

struct Injection {
    due: Due,
    mishap: Mishap,
}

/// Which request is to fail.
enum Due {
    /// The one that gets this place in `requests`.
    AtPlace(usize),
    /// The next one of this `model.method`.
    AtNext(&'static str),
}

impl Injection {
    fn is_due(&self, place: usize, request: &Request) -> bool {
        match self.due {
            Due::AtPlace(due) => due == place,
            Due::AtNext(name) => name == request.to_string(),
        }
    }
}

impl Odoo {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            database: Database::new(),
            requests: Vec::new(),
            injection: None,
            is_down: false,
            before_change: Box::new(|| {}),
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("the stand-in has not panicked")
    }

    /// Fails the test if the stand-in has met a request that it does not know.
    pub fn assert_understood(&self) {
        assert!(
            !self.0.is_poisoned(),
            "the stand-in has panicked, as is shown above"
        );
    }

    /// Makes one request fail: the next one if `place` is 0, the one after it if 1, and so on.
    pub fn inject(&self, place: usize, mishap: Mishap) {
        let mut state = self.state();
        let due = Due::AtPlace(state.requests.len() + place);
        state.injection = Some(Injection { due, mishap });
    }

    /// Makes the next call of `model.method` fail.
    pub fn inject_at_next(&self, name: &'static str, mishap: Mishap) {
        let due = Due::AtNext(name);
        self.state().injection = Some(Injection { due, mishap });
    }

    /// Ends an outage. It fails the test if an injected mishap has not happened.
    pub fn recover(&self) {
        let mut state = self.state();
        assert!(
            state.injection.is_none(),
            "the request that was to fail never came"
        );
        state.is_down = false;
    }

    /// Runs `hook` whenever a change arrives, before it takes effect.
    pub fn before_each_change(&self, hook: impl Fn() + Send + 'static) {
        self.state().before_change = Box::new(hook);
    }

    /// The requests that the plugin sends during `action`.
    pub fn requests_during(&self, action: impl FnOnce()) -> Vec<Request> {
        let start = self.state().requests.len();
        action();
        self.state().requests[start..].to_vec()
    }

    /// Those of them that are changes, each as `model.method`.
    pub fn changes_during(&self, action: impl FnOnce()) -> Vec<String> {
        let requests = self.requests_during(action);
        let changes = requests.iter().filter(|request| request.is_change());
        changes.map(Request::to_string).collect()
    }

    /// Every record of the shop and every XML id, as one line each.
    pub fn contents(&self) -> Vec<String> {
        contents::lines(&self.state().database)
    }

    /// The id of the one record that has this code.
    pub fn id_of(&self, model: &str, code: &str) -> i64 {
        let ids = self
            .state()
            .database
            .search(model, &json!([["code", "=", code]]));
        assert_eq!(ids.len(), 1, "the records of {model} with the code {code}");
        ids[0]
    }

    /// A colleague creates a record.
    pub fn create(&self, model: &str, values: Value) -> i64 {
        let database = &mut self.state().database;
        database.begin_transaction(COLLEAGUE);
        database.create(model, &values).unwrap()
    }

    /// A colleague changes the record that has this code.
    pub fn write(&self, model: &str, code: &str, values: Value) {
        let id = self.id_of(model, code);
        let database = &mut self.state().database;
        database.begin_transaction(COLLEAGUE);
        database.write(model, id, &values).unwrap();
    }
}

impl State {
    fn receive(&mut self, call: &Call) -> Result<Value, Fault> {
        let place = self.requests.len();
        let request = Request {
            model: call.model.clone(),
            method: call.method.clone(),
        };
        if request.is_change() {
            (self.before_change)();
        }
        let injection = self
            .injection
            .take_if(|injection| injection.is_due(place, &request));
        self.requests.push(request.clone());
        if self.is_down {
            return Err(Mishap::Unreachable.fault());
        }
        let Some(Injection { mishap, .. }) = injection else {
            return self.run(call, &request);
        };
        if mishap.lets_it_run() {
            let _lost_answer = self.run(call, &request);
        }
        self.is_down = mishap == Mishap::Outage;
        Err(mishap.fault())
    }

    /// One call is one transaction, which a refusal rolls back.
    fn run(&mut self, call: &Call, request: &Request) -> Result<Value, Fault> {
        let before = request.is_change().then(|| self.database.clone());
        self.database.begin_transaction(AGENT);
        let answer = methods::answer(&mut self.database, call);
        if let (Err(_), Some(before)) = (&answer, before) {
            self.database = before;
        }
        answer.map_err(|why| raised("ValidationError", why))
    }
}

impl Connector for Odoo {
    fn connect(&self, _: &Account, _: Api) -> Result<Box<dyn Transport>, Fault> {
        Ok(Box::new(self.clone()))
    }
}

impl Transport for Odoo {
    fn log_in(&self, _: &Cancel) -> Result<Login, Fault> {
        Ok(Login {
            version: Version::from_json(&json!({ "version": "19.0" })).unwrap(),
            uid: AGENT,
            protocol: Protocol::Json2 {
                database: DatabaseBy::Header,
            },
        })
    }

    fn send(&self, _: &Login, call: &Call, _: &Cancel) -> Result<Value, Fault> {
        self.state().receive(call)
    }

    fn describe(&self, _: &Login, _: &str, _: &Cancel) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn open_session(&self, _: &Cancel) -> Result<Session, Fault> {
        let _state = self.state();
        panic!("the stand-in has no web sessions")
    }
}
