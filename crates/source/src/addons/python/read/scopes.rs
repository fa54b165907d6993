//! Python's rules for which binding a name refers to.

use rustc_hash::FxHashMap;

use crate::addons::python::import::Guard;

pub(super) type ScopeId = usize;

/// The scope of the file itself.
pub(super) const TOP_LEVEL: ScopeId = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Module,
    Class,
    Function,
    Comprehension,
}

/// Where a piece of code stands.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub scope: ScopeId,
    /// It is inside a function, so it does not run when the file is imported.
    pub is_late: bool,
    pub guard: Guard,
    pub is_in_loop: bool,
}

impl Context {
    pub const START: Self = Self {
        scope: TOP_LEVEL,
        is_late: false,
        guard: Guard::Unguarded,
        is_in_loop: false,
    };

    pub fn is_guarded(self) -> bool {
        self.guard == Guard::Guarded
    }

    /// Whether it runs whenever the file is imported, with nothing to catch a failure.
    pub fn is_at_import(self) -> bool {
        !self.is_late && !self.is_guarded()
    }
}

/// Orders the bindings and the reads of a file. A later one has a higher number.
pub(super) type Moment = u32;

struct Scope<'a> {
    kind: ScopeKind,
    parent: ScopeId,
    first_bindings: FxHashMap<&'a str, Moment>,
}

/// All the scopes of one file, with the names that each binds.
///
/// A function may use a name that is bound further down, so [`Self::resolve`] gives the right
/// answer only after the whole file has been read.
pub(super) struct Scopes<'a> {
    scopes: Vec<Scope<'a>>,
    now: Moment,
}

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        let mut scopes = Self {
            scopes: Vec::new(),
            now: 0,
        };
        scopes.add(ScopeKind::Module, TOP_LEVEL);
        scopes
    }

    pub fn add(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope {
            kind,
            parent,
            first_bindings: FxHashMap::default(),
        });
        self.scopes.len() - 1
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.scopes[scope].kind
    }

    /// The scope in which `name := value` binds its name.
    pub fn outside_comprehensions(&self, mut scope: ScopeId) -> ScopeId {
        while self.kind(scope) == ScopeKind::Comprehension {
            scope = self.scopes[scope].parent;
        }
        scope
    }

    pub fn next_moment(&mut self) -> Moment {
        self.now += 1;
        self.now
    }

    pub fn bind(&mut self, scope: ScopeId, name: &'a str) {
        let moment = self.next_moment();
        let bindings = &mut self.scopes[scope].first_bindings;
        bindings.entry(name).or_insert(moment);
    }

    /// A function may set a `global` name at any time, so it counts as bound from the start.
    pub fn bind_global(&mut self, name: &'a str) {
        self.scopes[TOP_LEVEL].first_bindings.insert(name, 0);
    }

    pub fn binds(&self, scope: ScopeId, name: &str) -> bool {
        self.scopes[scope].first_bindings.contains_key(name)
    }

    /// The scope that binds a name by the time at which it is read.
    pub fn resolve(&self, name: &str, context: Context, read_at: Moment) -> Option<ScopeId> {
        let mut id = context.scope;
        loop {
            let scope = &self.scopes[id];
            // A class's names are not seen from the functions inside it.
            let is_visible = scope.kind != ScopeKind::Class || id == context.scope;
            if is_visible
                && let Some(bound_at) = scope.first_bindings.get(name)
                && (*bound_at < read_at || !must_be_bound_first(scope.kind, context))
            {
                return Some(id);
            }
            if id == TOP_LEVEL {
                return None;
            }
            id = scope.parent;
        }
    }
}

/// Whether only the bindings above a read count, in a scope of this kind.
fn must_be_bound_first(kind: ScopeKind, read: Context) -> bool {
    let runs_in_order = match kind {
        ScopeKind::Module => !read.is_late,
        ScopeKind::Class => true,
        ScopeKind::Function | ScopeKind::Comprehension => false,
    };
    runs_in_order && !read.is_in_loop
}
