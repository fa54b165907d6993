//! Finds a view and those that inherit from it, and applies them in Odoo's order.

use std::collections::VecDeque;

use odoo_facts::changes::Subject;

use super::Scope;
use super::xml_ids::{Demo, Progress};
use crate::addons::instance::RemoteView;
use crate::addons::lookup::Lookup;
use crate::addons::views::tree::Author;
use crate::addons::views::{Age, Arch, Combined, Failure, View};
use crate::addons::xml::Element;

/// Ends a cycle of parents.
const MAX_GENERATIONS: usize = 64;

impl<'a> Scope<'a> {
    /// A view as it stands before the module's own step `before`.
    pub fn view(&self, id: &'a str, before: usize) -> Option<View<'a>> {
        let demo = match before.checked_sub(1) {
            Some(last_step) => Demo::seen_from(self.module.record(last_step).file),
            None => Demo::Excluded,
        };
        let mut view = self.view_on_instance(id);
        for entry in self.only_loaded(self.world.views.get(id)) {
            let module = self.world.modules[entry.rank]?;
            let step = entry.item.step;
            if !self.has_run(module, step, Progress { before, demo }) {
                continue;
            }
            let is_own = entry.rank == self.rank;
            let age = if is_own {
                Age::Own { step }
            } else {
                let rank = entry.rank;
                Age::Dependency { rank, step }
            };
            let author = Author {
                module: &module.name,
                step: is_own.then_some(step),
            };
            let view = view.get_or_insert_with(|| View::new(id, age));
            view.update(entry.item, module.record(step), author);
        }
        view
    }

    fn view_on_instance(&self, id: &'a str) -> Option<View<'a>> {
        let module = id.split('.').next()?;
        let remote = self.instance_for(module)?.views()?.get(id)?;
        Some(view_from(id, remote))
    }

    /// The whole of a view before the module's own step `before`. `Missing` if its parents form a
    /// cycle.
    pub fn combine(&self, view: &View<'a>, before: usize) -> Lookup<Combined<'a>> {
        self.lineage(view, before)
            .and_then(|lineage| self.combine_lineage(&lineage, before))
    }

    /// The whole of a view once the module is installed.
    pub fn installed_view(&self, id: &str) -> Option<Combined<'a>> {
        let (id, _) = self.world.views.get_key_value(id)?;
        let after_all = self.module.steps.len();
        let view = self.view(id, after_all)?;
        self.combine(&view, after_all).found()
    }

    /// The view, its parent, and so on up to the view without a parent.
    fn lineage(&self, view: &View<'a>, before: usize) -> Lookup<Vec<View<'a>>> {
        let mut lineage = vec![*view];
        while let Some(parent) = lineage[lineage.len() - 1].parent {
            match self.view(parent, before) {
                _ if lineage.len() > MAX_GENERATIONS => return Lookup::Missing,
                Some(parent) => lineage.push(parent),
                None => return Lookup::Unknown,
            }
        }
        Lookup::Found(lineage)
    }

    fn combine_lineage(&self, lineage: &[View<'a>], before: usize) -> Lookup<Combined<'a>> {
        let wanted = &lineage[0];
        let root = &lineage[lineage.len() - 1];
        let Some(elements) = self.top_elements(root.arch) else {
            return Lookup::Unknown;
        };
        let mut whole = Combined::of_root(root, elements, wanted.id, self.version);
        // Odoo applies each extension together with its own extensions, and primary views last.
        let mut queue = VecDeque::from(self.heirs(root, lineage, before));
        queue.make_contiguous().sort_by_key(|view| view.is_primary);
        while let Some(next) = queue.pop_front() {
            let Some(specs) = self.top_elements(next.arch) else {
                return self.unknown(Subject::XmlId, next.id);
            };
            if let Err(Failure { spec, .. }) = whole.apply(&next, specs) {
                let tag = spec.tag();
                let line = spec.line();
                self.leave_open(format!("the <{tag}> at line {line} of {}", next.id));
                return Lookup::Unknown;
            }
            for heir in self.heirs(&next, lineage, before).into_iter().rev() {
                if heir.is_primary {
                    queue.push_back(heir);
                } else {
                    queue.push_front(heir);
                }
            }
        }
        Lookup::Found(whole)
    }

    /// The active views that Odoo applies on `parent`, in its order. Those in `lineage` count even
    /// if they are primary.
    fn heirs(&self, parent: &View<'a>, lineage: &[View<'a>], before: usize) -> Vec<View<'a>> {
        let is_applied = |view: &View| {
            let is_in_lineage = lineage.iter().any(|own| own.id == view.id);
            let is_extension = !view.is_primary && view.model == parent.model;
            view.is_active && view.parent == Some(parent.id) && (is_in_lineage || is_extension)
        };
        let mut heirs: Vec<_> = self
            .possible_heirs(parent)
            .into_iter()
            .filter_map(|id| self.view(id, before))
            .filter(is_applied)
            .collect();
        heirs.sort_by_key(|view| (view.priority, view.age));
        heirs
    }

    /// The ids of the views that some record, or the instance, gives this parent.
    fn possible_heirs(&self, parent: &View<'a>) -> Vec<&'a str> {
        let mut ids = self.world.heirs.get(parent.id).cloned().unwrap_or_default();
        if parent.is_from_instance()
            && let Some(instance) = self.instance()
            && let Some(remote) = instance.views().and_then(|views| views.get(parent.id))
        {
            ids.extend(remote.children.iter().map(String::as_str));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The outermost elements of an arch. `None` if it cannot be read.
    fn top_elements(&self, arch: Arch<'a>) -> Option<Vec<Element<'a>>> {
        match arch {
            Arch::Field(holder) | Arch::Template(holder) => Some(holder.children().collect()),
            Arch::Remote(id) => Some(vec![self.instance()?.arch(id)?.root()]),
            Arch::Unreadable => None,
        }
    }

    /// Whether a module that cannot be read may have changed a view that was made before it.
    pub fn may_hide_views(&self) -> bool {
        !self.unread.is_empty() || self.modules().any(|module| module.lacks_data)
    }
}

fn view_from<'a>(id: &'a str, remote: &'a RemoteView) -> View<'a> {
    View {
        id,
        parent: remote.parent.as_deref(),
        model: remote.model.as_deref(),
        kind: Some(&remote.kind),
        is_primary: remote.is_primary,
        is_active: remote.is_active,
        arch: Arch::Remote(remote.id),
        author: Author::default(),
        priority: remote.priority,
        age: Age::Remote { id: remote.id },
    }
}
