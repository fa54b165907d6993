//! Views, with their inheritance applied as Odoo applies it when it loads one.

mod specs;
pub mod tree;
mod xpath;

use std::collections::VecDeque;

use odoo_facts::changes::Subject;
pub use specs::{Failure, Problem};
use tree::{Author, Origin, TOP, Tree};

use super::data::{Given, Record, is_true, qualified};
use super::python::Literal;
use super::xml::Element;
use super::{Lookup, Scope};

const DEFAULT_PRIORITY: i64 = 16;
/// Ends a cycle of parents.
const MAX_GENERATIONS: usize = 64;

/// What one record says of a view. It may be an update, which leaves the rest as it is.
pub struct ViewRecord {
    pub step: usize,
    pub id: String,
    pub parent: Option<Option<String>>,
    is_primary: Option<bool>,
    is_active: Option<bool>,
    priority: Option<i64>,
}

impl ViewRecord {
    pub(super) fn read(step: usize, record: Record) -> Option<Self> {
        let element = record
            .element()
            .filter(|_| record.model() == "ir.ui.view")?;
        let id = record
            .step
            .id
            .as_deref()
            .map_or_else(|| format!("{}.#{step}", record.module), str::to_owned);
        let unsaid = Self {
            step,
            id,
            parent: None,
            is_primary: None,
            is_active: None,
            priority: None,
        };
        match element.tag() {
            "template" => Some(Self {
                parent: element
                    .given("inherit_id")
                    .map(|parent| Some(qualified(record.module, parent).into())),
                is_primary: (element.get("primary") == Some("True")).then_some(true),
                is_active: element
                    .get("active")
                    .filter(|flag| matches!(*flag, "True" | "False"))
                    .map(is_true),
                priority: element
                    .get("priority")
                    .and_then(|number| number.parse().ok()),
                ..unsaid
            }),
            "record" => Some(Self {
                parent: record
                    .value("inherit_id")
                    .map(|_| record.reference("inherit_id").map(Into::into)),
                is_primary: record.text("mode").map(|mode| mode == "primary"),
                is_active: record.flag("active"),
                priority: record
                    .value("priority")
                    .and_then(|value| match value.given {
                        Given::Text(number) | Given::Eval(number) => {
                            if let Literal::Int(number) = Literal::parse(number) {
                                Some(number)
                            } else {
                                None
                            }
                        }
                        _ => None,
                    }),
                ..unsaid
            }),
            "delete" => Some(Self {
                is_active: Some(false),
                ..unsaid
            }),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Arch<'a> {
    /// The `arch` field, with the roots inside it.
    Field(Element<'a>),
    Template(Element<'a>),
    Remote(i64),
    Unreadable,
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub id: &'a str,
    pub parent: Option<&'a str>,
    pub model: Option<&'a str>,
    /// Where a record gives it.
    pub kind: Option<&'a str>,
    pub is_primary: bool,
    pub is_active: bool,
    pub arch: Arch<'a>,
    pub author: Author<'a>,
    priority: i64,
    /// Stands for its id in the database.
    age: (usize, usize),
}

pub struct Combined<'a> {
    pub tree: Tree<'a>,
    /// That of the view without a parent.
    pub kind: &'a str,
    /// Each with the view in which it is.
    pub failures: Vec<(View<'a>, Failure<'a>)>,
    /// The view itself was applied: neither it nor a parent is inactive.
    pub is_applied: bool,
    /// The view itself replaces something.
    pub has_replaced: bool,
}

impl<'a> Scope<'a> {
    /// A view as it stands before the module's own step `before`.
    pub fn view(&self, id: &'a str, before: usize) -> Option<View<'a>> {
        let with_demo = before > 0 && self.module.record(before - 1).file.is_demo;
        let is_remote = id
            .split('.')
            .next()
            .is_some_and(|module| self.remote.contains(module));
        let remote = self
            .instance()
            .filter(|_| is_remote)
            .and_then(|instance| instance.views()?.get(id));
        let mut view = remote.map(|remote| View {
            id,
            parent: remote.parent.as_deref(),
            model: remote.model.as_deref(),
            kind: Some(&remote.kind),
            is_primary: remote.is_primary,
            is_active: remote.is_active,
            arch: Arch::Remote(remote.id),
            author: Author::default(),
            priority: remote.priority,
            age: (0, remote.id as usize),
        });
        for (rank, said) in self.loaded(self.world.views.get(id)) {
            let (record, is_own) = (
                self.world.modules[rank]?.record(said.step),
                rank == self.rank,
            );
            if (is_own && said.step >= before) || (record.file.is_demo && !with_demo) {
                continue;
            }
            let age = (if is_own { usize::MAX } else { rank + 1 }, said.step);
            let (parent, model, kind, author) = Default::default();
            let fresh = View {
                id,
                parent,
                model,
                kind,
                is_primary: true,
                is_active: true,
                arch: Arch::Unreadable,
                author,
                priority: DEFAULT_PRIORITY,
                age,
            };
            let view = view.get_or_insert(fresh);
            if let Some(parent) = &said.parent {
                view.is_primary = parent.is_none() || (view.is_primary && view.parent.is_some());
                view.parent = parent.as_deref();
            }
            view.is_primary = said.is_primary.unwrap_or(view.is_primary);
            view.is_active = said.is_active.unwrap_or(view.is_active);
            view.priority = said.priority.unwrap_or(view.priority);
            view.model = record.text("model").or(view.model);
            let arch = match record.element() {
                Some(element) if element.tag() == "template" => Some(Arch::Template(element)),
                _ => ["arch", "arch_db", "arch_base"]
                    .iter()
                    .find_map(|field| record.value(field)?.element)
                    .map(|field| {
                        if field.children().next().is_some() {
                            Arch::Field(field)
                        } else {
                            Arch::Unreadable
                        }
                    }),
            };
            view.kind = if matches!(arch, Some(Arch::Template(_))) {
                Some("qweb")
            } else {
                record.text("type").or(view.kind)
            };
            if let Some(arch) = arch {
                (view.arch, view.author) = (
                    arch,
                    Author {
                        module: record.module,
                        step: is_own.then_some(said.step),
                    },
                );
            }
        }
        view
    }

    /// The active views that Odoo applies on `parent`, in its order. Those in `line` count even if they are primary.
    fn heirs(&self, parent: &View<'a>, line: &[View<'a>], before: usize) -> Vec<View<'a>> {
        let remote = self
            .instance()
            .filter(|_| parent.age.0 == 0)
            .and_then(|instance| instance.views()?.get(parent.id));
        let mut ids: Vec<_> = self
            .world
            .heirs
            .get(parent.id)
            .into_iter()
            .flatten()
            .copied()
            .collect();
        ids.extend(
            remote
                .into_iter()
                .flat_map(|remote| &remote.children)
                .map(String::as_str),
        );
        ids.sort_unstable();
        ids.dedup();
        let extends = |view: &View| {
            line.iter().any(|own| own.id == view.id)
                || (!view.is_primary && view.model == parent.model)
        };
        let mut heirs: Vec<_> = ids
            .into_iter()
            .filter_map(|id| self.view(id, before))
            .collect();
        heirs.retain(|view| view.is_active && view.parent == Some(parent.id) && extends(view));
        heirs.sort_by_key(|view| (view.priority, view.age));
        heirs
    }

    fn roots(&self, arch: Arch<'a>) -> Option<Vec<Element<'a>>> {
        match arch {
            Arch::Field(holder) | Arch::Template(holder) => Some(holder.children().collect()),
            Arch::Remote(id) => Some(vec![self.instance()?.arch(id)?.root()]),
            Arch::Unreadable => None,
        }
    }

    fn plant(&self, view: &View<'a>) -> Option<Tree<'a>> {
        let (mut tree, roots) = (Tree::empty(), self.roots(view.arch)?);
        let (holder, content) = match (view.arch, roots.len()) {
            (Arch::Template(template), _) => (
                tree.make("t", None, view.author.step),
                template.content().collect(),
            ),
            (_, 1) => (TOP, roots),
            _ => (tree.make("data", None, view.author.step), roots),
        };
        if holder != TOP {
            tree.insert(holder, TOP, None);
            tree.set(holder, "t-name", Some(view.id.into()), Origin::default());
        }
        for element in content {
            let node = tree.import(element, view.author);
            tree.insert(node, holder, None);
        }
        Some(tree)
    }

    /// The whole of a view before the module's own step `before`. `Missing` if its parents form a cycle.
    pub fn combine(&self, view: &View<'a>, before: usize) -> Lookup<Combined<'a>> {
        let mut line = vec![*view];
        while let Some(parent) = line[line.len() - 1].parent {
            match self.view(parent, before) {
                _ if line.len() > MAX_GENERATIONS => return Lookup::Missing,
                Some(parent) => line.push(parent),
                None => return Lookup::Unknown,
            }
        }
        let root = line[line.len() - 1];
        let Some(tree) = self.plant(&root) else {
            return Lookup::Unknown;
        };
        let kind = root.kind.unwrap_or(tree.tag(tree.root()));
        let mut whole = Combined {
            tree,
            kind,
            failures: Vec::new(),
            is_applied: line.len() == 1,
            has_replaced: false,
        };
        let mut queue = VecDeque::from(self.heirs(&root, &line, before));
        queue.make_contiguous().sort_by_key(|view| view.is_primary);
        while let Some(next) = queue.pop_front() {
            let Some(specs) = self.roots(next.arch) else {
                return self.unknown(Subject::XmlId, next.id);
            };
            let mut patch = specs::Patch {
                tree: &mut whole.tree,
                author: next.author,
                has_real_numbers: root.age.0 == 0,
                version: self.version,
                has_replaced: false,
            };
            let failures = patch.apply_all(specs.into_iter());
            if next.id == view.id {
                (whole.is_applied, whole.has_replaced) = (true, patch.has_replaced);
            }
            if let Some(failure) = failures
                .iter()
                .find(|failure| matches!(failure.problem, Problem::Unsupported))
            {
                self.leave_open(format!(
                    "the <{}> at line {} of {}",
                    failure.spec.tag(),
                    failure.spec.line(),
                    next.id
                ));
                return Lookup::Unknown;
            }
            if let (Arch::Template(_), true) = (next.arch, next.is_primary) {
                whole.tree.set(
                    whole.tree.root(),
                    "t-name",
                    Some(next.id.into()),
                    Origin::default(),
                );
            }
            whole
                .failures
                .extend(failures.into_iter().map(|failure| (next, failure)));
            for heir in self.heirs(&next, &line, before).into_iter().rev() {
                if heir.is_primary {
                    queue.push_back(heir)
                } else {
                    queue.push_front(heir)
                }
            }
        }
        Lookup::Found(whole)
    }

    /// Whether a module that cannot be read may have changed a view that was made before it.
    pub fn may_hide_views(&self) -> bool {
        !self.unread.is_empty() || self.modules().any(|module| module.lacks_data)
    }
}
