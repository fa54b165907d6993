//! A call of one method of one model.

use std::time::Duration;

use serde_json::{Map, Value};

/// A JSON object, such as a record's values or a context.
pub type Object = Map<String, Value>;

/// One method call, in a form that both protocols can send. It is plain data: building one sends
/// nothing, and the [`Client`](crate::Client) sends it once each time that it is asked to.
#[derive(Clone, Debug)]
pub struct Call {
    pub model: String,
    pub method: String,
    /// `None` for a model-level method, which takes no id list.
    pub ids: Option<Vec<i64>>,
    /// JSON-RPC sends these by position, because their names differ between versions. JSON-2 needs
    /// the names.
    pub args: Vec<(Option<String>, Value)>,
    pub kwargs: Object,
    pub context: Object,
    pub timeout: Duration,
}

impl Call {
    pub const TIMEOUT: Duration = Duration::from_secs(30);
    /// For a call that changes hundreds of records.
    pub const LONG: Duration = Duration::from_secs(600);

    pub fn new(model: &str, method: &str) -> Self {
        Self {
            model: model.to_owned(),
            method: method.to_owned(),
            ids: None,
            args: Vec::new(),
            kwargs: Object::new(),
            context: Object::new(),
            timeout: Self::TIMEOUT,
        }
    }

    pub fn search(model: &str, domain: Value) -> Self {
        Self::new(model, "search").arg("domain", domain)
    }

    pub fn search_read(model: &str, domain: Value, fields: &[&str]) -> Self {
        Self::new(model, "search_read")
            .arg("domain", domain)
            .kwarg("fields", fields)
    }

    pub fn search_count(model: &str, domain: Value) -> Self {
        Self::new(model, "search_count").arg("domain", domain)
    }

    /// The records on which the method is called.
    pub fn on(self, ids: &[i64]) -> Self {
        Self {
            ids: Some(ids.to_vec()),
            ..self
        }
    }

    /// A positional argument, with the name that it has from Odoo 19 on.
    pub fn arg(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.args.push((Some(name.to_owned()), value.into()));
        self
    }

    /// A named argument. `None` leaves it out.
    pub fn kwarg(mut self, name: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.kwargs.insert(name.to_owned(), value);
        }
        self
    }

    /// Adds these keys to the context.
    pub fn under(mut self, context: &Object) -> Self {
        self.context.extend(context.clone());
        self
    }

    /// How long to wait for the answer.
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    pub(crate) fn names_all_arguments(&self) -> bool {
        self.args.iter().all(|(name, _)| name.is_some())
    }
}
