//! What variables may hold where several paths meet.

use rustc_hash::FxHashMap;

use super::value::Value;

/// The key is source text, so that `kw['sort']` and `self.path` can be known like a name.
pub type Variables<'a> = FxHashMap<&'a str, Value<'a>>;

/// The ends of the paths that lead to one place.
#[derive(Default)]
pub struct PathEnds<'a> {
    /// `None` until a path gets to its end.
    joined: Option<Variables<'a>>,
}

impl<'a> PathEnds<'a> {
    pub fn add(&mut self, end: Option<Variables<'a>>) {
        let Some(end) = end else { return };
        match &mut self.joined {
            Some(joined) => join(joined, end),
            None => self.joined = Some(end),
        }
    }

    /// `None` if no path has got to its end.
    pub fn into_variables(self) -> Option<Variables<'a>> {
        self.joined
    }
}

/// Makes `variables` hold also what they hold on an `other` path.
pub fn join<'a>(variables: &mut Variables<'a>, other: Variables<'a>) {
    // What only one path has proved of an item or a call does not hold after both.
    let is_item_or_call = |code: &str| code.contains(['[', '(']);
    variables.retain(|code, _| other.contains_key(code) || !is_item_or_call(code));
    for (code, value) in other {
        if let Some(old) = variables.get_mut(code) {
            *old = old.or(value);
        } else if !is_item_or_call(code) {
            variables.insert(code, value);
        }
    }
}
