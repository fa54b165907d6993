//! What can be opened or run.

use serde_json::Value;

/// A view's id, or `None` for the default one, and its type.
pub type View = (Option<i64>, String);

/// How much of a screen the module answers for.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    /// The action and its model.
    All,
    /// The action or a part of a view, on another module's model.
    Part,
    /// It only extends the model, in Python.
    Code,
}

#[derive(Clone)]
pub struct Screen {
    /// The step that opens it, such as "open Sales → Orders".
    pub step: String,
    pub menu: Option<i64>,
    /// An action's id, or an action that is made up for a view.
    pub action: Value,
    /// `None` for a client action or a server action.
    pub window: Option<Window>,
    pub share: Share,
    /// The name of the XML id at which a fault is shown, if nothing gives a better place.
    pub anchor: String,
}

#[derive(Clone)]
pub struct Window {
    pub model: String,
    pub views: Vec<View>,
    pub search_view: Option<i64>,
    pub context: String,
    pub domain: String,
    /// It opens one form, and has no list of records behind it.
    pub is_single_form: bool,
}

/// A report, a scheduled action, or an entry of a menu Actions.
pub struct Runnable {
    pub id: i64,
    pub name: String,
    pub anchor: String,
    pub model: Option<String>,
    /// For a report: its technical name, if it can be shown as a page.
    pub page: Option<String>,
    /// For a report: whether it is in a Print menu.
    pub is_in_menu: bool,
}

impl Screen {
    /// No user opens it in this way, so New may lack what a button would give it.
    pub fn is_made_up(&self) -> bool {
        self.action.is_object()
    }
}

impl Window {
    pub fn has(&self, view_type: &str) -> bool {
        self.views.iter().any(|(_, kind)| kind == view_type)
    }
}
