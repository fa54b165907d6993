use std::time::Duration;

use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// One method call, in a form that both protocols can send.
#[derive(Clone, Debug)]
pub struct Call {
    pub model: String,
    pub method: String,
    /// `None` for a model-level method, which takes no id list.
    pub ids: Option<Vec<i64>>,
    /// JSON-RPC sends these by position, because their names differ between versions. JSON-2 needs the names.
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
        let (model, method) = (model.to_owned(), method.to_owned());
        Self {
            model,
            method,
            ids: None,
            args: Vec::new(),
            kwargs: Object::new(),
            context: Object::new(),
            timeout: Self::TIMEOUT,
        }
    }

    pub fn search_read(model: &str, domain: Value, fields: &[&str]) -> Self {
        Self::new(model, "search_read")
            .arg("domain", domain)
            .kwarg("fields", fields)
    }

    pub fn search_count(model: &str, domain: Value) -> Self {
        Self::new(model, "search_count").arg("domain", domain)
    }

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

    pub fn under(mut self, context: &Object) -> Self {
        self.context.extend(context.clone());
        self
    }

    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}
