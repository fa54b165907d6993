use serde::de::DeserializeOwned;
use serde_json::Value;

/// A call's arguments, not yet validated. The guard asks only for those it needs, so a big file
/// body is not copied.
pub trait Arguments {
    fn text(&self, key: &str) -> Option<String>;
    fn is_true(&self, key: &str) -> bool;
    /// All of them, for a tool whose parameters are not known. `None` if they cannot be read.
    fn whole(&self) -> Option<Value>;
}

impl Arguments for Value {
    fn text(&self, key: &str) -> Option<String> {
        self[key].as_str().map(str::to_owned)
    }

    fn is_true(&self, key: &str) -> bool {
        self[key] == true
    }

    fn whole(&self) -> Option<Value> {
        Some(self.clone())
    }
}

impl dyn Arguments + '_ {
    /// The text under `key`. It is empty if there is none.
    pub fn text_or_empty(&self, key: &str) -> String {
        self.text(key).unwrap_or_default()
    }

    /// The word under `key` as a variant of an enum. `None` if it names none.
    pub fn choice<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_value(self.text(key)?.into()).ok()
    }
}
