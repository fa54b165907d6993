//! An exception that Odoo raised, and the classes that callers tell apart.

use sdd_base::regex;
use serde_json::Value;

use crate::traceback;

/// A Python exception as the server reports it. Callers decide by [`Self::kind`] and the `is_`
/// methods. They never decide by the message, which Odoo translates.
#[derive(Clone, Debug, Default)]
pub struct Exception {
    /// The class, such as `odoo.exceptions.AccessError`.
    pub name: String,
    pub message: String,
    pub traceback: String,
}

/// The classes of exception that make a difference to a caller, under their names in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExceptionKind {
    /// The secret is wrong.
    AccessDenied,
    /// A right is missing, or a record rule refuses.
    AccessError,
    UserError,
    ValidationError,
    /// The record does not exist.
    MissingError,
    /// JSON-2 knows no such model or method.
    NotFound,
    /// JSON-2 cannot fit the arguments to the method.
    UnprocessableEntity,
    /// A constraint of the database refuses.
    IntegrityError,
    IndexError,
    TypeError,
    ValueError,
    Other,
}

impl ExceptionKind {
    /// Whether Odoo raises it on purpose, so that its message says all and its traceback nothing.
    pub fn explains_itself(self) -> bool {
        matches!(
            self,
            Self::UserError
                | Self::ValidationError
                | Self::MissingError
                | Self::NotFound
                | Self::UnprocessableEntity
        )
    }
}

impl Exception {
    /// From the object that both protocols use for an error.
    pub fn from_json(error: &Value) -> Self {
        let field = |key: &str| error[key].as_str().unwrap_or_default().to_owned();
        Self {
            name: field("name"),
            message: field("message"),
            traceback: field("debug"),
        }
    }

    /// The name of the class without its module, for a message.
    pub fn class(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn kind(&self) -> ExceptionKind {
        match self.class() {
            "AccessDenied" => ExceptionKind::AccessDenied,
            "AccessError" => ExceptionKind::AccessError,
            "UserError" => ExceptionKind::UserError,
            "ValidationError" => ExceptionKind::ValidationError,
            "MissingError" => ExceptionKind::MissingError,
            "NotFound" => ExceptionKind::NotFound,
            "UnprocessableEntity" => ExceptionKind::UnprocessableEntity,
            "IntegrityError" => ExceptionKind::IntegrityError,
            "IndexError" => ExceptionKind::IndexError,
            "TypeError" => ExceptionKind::TypeError,
            "ValueError" => ExceptionKind::ValueError,
            _ => ExceptionKind::Other,
        }
    }

    /// Whether a file could not be parsed, as Python or as XML.
    pub fn is_syntax_error(&self) -> bool {
        self.class().ends_with("SyntaxError")
    }

    /// Whether a record could not be deleted because another one points to it. Odoo wraps the
    /// database's error in one of its own, so the traceback is searched too.
    pub fn is_foreign_key_violation(&self) -> bool {
        self.traceback.contains("ForeignKeyViolation")
            || self.kind() == ExceptionKind::IntegrityError
    }

    /// Whether Odoo read a column that the database does not have.
    pub fn is_missing_column(&self) -> bool {
        self.involves("UndefinedColumn")
    }

    /// Whether Odoo searched a model that has no table.
    pub fn is_missing_table(&self) -> bool {
        self.involves("UndefinedTable")
    }

    /// Whether Odoo refused to start a module operation, for a reason that is not the module's. It
    /// does so while a scheduled action or another module operation is running.
    pub fn is_busy_with_modules(&self) -> bool {
        // Odoo 19 may fail to word its refusal, as the lock that it missed has ended the
        // transaction. It then raises another error.
        let missed_lock = regex!(r"in _button_immediate_function\n.*NOWAIT");
        let is_refusal = self.kind() == ExceptionKind::UserError
            && traceback::raised_in(self) == Some("_button_immediate_function");
        is_refusal || missed_lock.is_match(&self.traceback)
    }

    /// Whether another transaction was in the way, so that the same call may work later.
    pub fn is_conflict(&self) -> bool {
        let classes = [
            "LockNotAvailable",
            "SerializationFailure",
            "DeadlockDetected",
        ];
        classes.iter().any(|class| self.involves(class))
    }

    /// Whether it is of this class, or was raised while one of this class was handled.
    fn involves(&self, class: &str) -> bool {
        let mut raised = regex!(r"(?m)^(?:\w+\.)*(\w+): ").captures_iter(&self.traceback);
        self.class() == class || raised.any(|found| &found[1] == class)
    }
}
