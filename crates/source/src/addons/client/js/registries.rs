//! Reads what a file adds to the web client's registries, and what it needs from them.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::script::{Entry, Script};
use super::tokens::Code;
use crate::addons::file::Text;

const SERVICES: &str = "services";

/// A quick look at the text. Where it says no, [`read`] finds nothing that the file adds.
pub fn may_register(text: &Text) -> bool {
    let has = |words: &str| memmem::find(text.content.as_bytes(), words.as_bytes()).is_some();
    has("category(") || has("egistry.add(")
}

pub fn read(code: &Code, script: &mut Script) {
    let mut reader = Reader {
        code,
        script,
        may_register: may_register(code.text),
        variables: FxHashMap::default(),
        followed: Vec::new(),
        tested: Vec::new(),
    };
    // A function may use a variable that is declared below it, so the variables come first.
    for (index, word) in code.words() {
        if word == "registry" && reader.may_register {
            reader.follow(index, String::new());
        }
    }
    for (index, word) in code.words() {
        reader.read_word(index, word);
    }
    let tested = reader.tested;
    script
        .needed
        .retain(|one| !tested.contains(&&*one.key.name));
    if script.added.iter().any(|one| *one.category == *SERVICES) {
        read_dependencies(code, script);
    }
}

struct Reader<'r, 'a> {
    code: &'r Code<'a>,
    script: &'r mut Script,
    may_register: bool,
    /// The variables that hold a category.
    variables: FxHashMap<&'a str, String>,
    /// The index of each `add` whose category is known.
    followed: Vec<usize>,
    /// The keys for which the file asks whether they are there.
    tested: Vec<&'a str>,
}

impl Reader<'_, '_> {
    fn read_word(&mut self, index: usize, word: &str) {
        let code = self.code;
        if word == "useService" && code.at(index + 1) == "(" {
            let service = entry(code, SERVICES, index + 2);
            self.script.needed.extend(service);
        } else if word == "add" && code.at(index + 1) == "(" && self.may_register {
            self.read_any_add(index);
        } else if word == "services" {
            self.read_use_of_services(index);
        }
        if !self.variables.is_empty()
            && let Some(category) = self.variables.get(word)
            && code.at(index + 1) == "."
        {
            self.follow(index, category.clone());
        }
    }

    /// `env.services.name` and `"name" in env.services` are how code asks for an optional service.
    fn read_use_of_services(&mut self, index: usize) {
        let code = self.code;
        match code.at(index + 1) {
            "." => self.tested.push(code.at(index + 2)),
            "[" => self.tested.extend(code.string(index + 2)),
            _ => {
                let mut before = index.saturating_sub(6)..index;
                let keyword = before.rfind(|at| *at > 0 && code.at(*at) == "in");
                self.tested
                    .extend(keyword.and_then(|at| code.string(at - 1)));
            }
        }
    }

    /// What it is called on may be a category that another file exports.
    fn read_any_add(&mut self, index: usize) {
        let code = self.code;
        if code.at(index + 3) == ","
            && let Some(key) = code.string(index + 2)
            && !self.followed.contains(&index)
        {
            self.script.added_anywhere.push(key.into());
        }
    }

    /// Follows a chain of calls, such as `.category("fields").add(…).add(…)`, from the registry
    /// that the word at `start` holds.
    fn follow(&mut self, start: usize, mut category: String) {
        let code = self.code;
        let mut dot = start + 1;
        while code.at(dot) == "." && code.at(dot + 2) == "(" {
            let argument = dot + 3;
            match (code.at(dot + 1), code.string(argument)) {
                ("category", Some(inner)) if category.is_empty() => category.push_str(inner),
                ("category", Some(inner)) => category = format!("{category}/{inner}"),
                _ if category.is_empty() => return,
                ("add", _) => self.read_add(&category, dot + 1),
                ("get", _) if code.at(argument + 1) == ")" => {
                    return self.script.needed.extend(entry(code, &category, argument));
                }
                ("contains", key) => return self.tested.extend(key),
                _ => return,
            }
            dot = code.closing(dot + 2) + 1;
        }
        if !category.is_empty() && code.at(dot) != "." {
            self.read_holder(start, category);
        }
    }

    fn read_add(&mut self, category: &str, index: usize) {
        self.followed.push(index);
        match entry(self.code, category, index + 2) {
            Some(added) => self.script.added.push(added),
            None => self.script.open_categories.push(category.into()),
        }
    }

    /// Where the category goes that a chain ends with. Once it leaves the file, or is passed to a
    /// function, anything may be added to it.
    fn read_holder(&mut self, start: usize, category: String) {
        let code = self.code;
        let is_assigned = code.before(start, 1) == "=";
        let is_passed = matches!(code.before(start, 1), "(" | "," | ":" | "return");
        if is_passed || (is_assigned && code.before(start, 4) == "export") {
            self.script.open_categories.push(category.as_str().into());
        }
        if is_assigned {
            self.variables.insert(code.before(start, 2), category);
        }
    }
}

fn entry(code: &Code, category: &str, key: usize) -> Option<Entry> {
    Some(Entry {
        category: category.into(),
        key: code.mention(key)?,
    })
}

/// The services that the file's own services wait for.
fn read_dependencies(code: &Code, script: &mut Script) {
    for (index, word) in code.words() {
        if word == "dependencies" && code.has(index + 1, &[":", "["]) {
            let items = code.items(index + 2).into_iter();
            let services = items.filter_map(|item| entry(code, SERVICES, item));
            script.needed.extend(services);
        }
    }
}
