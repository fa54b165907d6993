//! What every rule works with: the module under check, and a place in it.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use odoo_facts::changes::{self, Subject, Versions};

use crate::addons::data::{DataFile, Record};
use crate::addons::file::Broken;
use crate::addons::{MANIFEST, Scope};
use crate::checks::{Finding, Rule, Severity};

/// A place in the module, and how Odoo treats a fault there.
///
/// An ERROR promises that Odoo refuses the module. Where Odoo installs it in spite of the fault, or
/// where that is not certain, the place is *tolerated*, and a finding there is at most a WARN. A
/// place that is derived from a tolerated one stays tolerated.
///
/// A place is *unconfirmed* if the fault depends on the version, and this version's source was not
/// read for it. It is tolerated too, and the finding says why.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub file: &'a str,
    pub line: u32,
    pub is_tolerated: bool,
    is_unconfirmed: bool,
}

impl<'a> At<'a> {
    pub fn new(file: &'a str, line: u32) -> Self {
        Self {
            file,
            line,
            is_tolerated: false,
            is_unconfirmed: false,
        }
    }

    /// Odoo installs a module whose demo data fails, without that data.
    pub fn in_data_file(file: &'a DataFile, line: u32) -> Self {
        Self {
            is_tolerated: file.is_demo,
            ..Self::new(&file.path, line)
        }
    }

    pub fn of(record: Record<'a>) -> Self {
        Self::in_data_file(record.file, record.line())
    }

    /// Another line of the same file.
    pub fn line(self, line: u32) -> Self {
        Self { line, ..self }
    }

    /// The same place, for a fault that does not stop the install.
    pub fn tolerated(self) -> Self {
        Self {
            is_tolerated: true,
            ..self
        }
    }

    /// The same place, for a fault that this version of Odoo is only thought to have.
    pub fn unconfirmed(self) -> Self {
        Self {
            is_unconfirmed: true,
            ..self.tolerated()
        }
    }
}

/// What to do about a fault. Advice from the table of versions also knows whether its row is
/// confirmed, so that no rule can block on a row that is not.
pub struct Hint {
    text: String,
    is_unconfirmed: bool,
}

impl<T: AsRef<str>> From<T> for Hint {
    fn from(text: T) -> Self {
        Self {
            text: text.as_ref().to_owned(),
            is_unconfirmed: false,
        }
    }
}

/// A value, with the place where the module gives it.
#[derive(Clone, Copy)]
pub struct Located<'a, T> {
    pub value: T,
    pub at: At<'a>,
}

/// One module under check: what it can see, and the findings so far.
///
/// It dereferences to the module's [`Scope`]. A question that the scope cannot answer is remembered
/// and ends up in the `not-checked` finding. So a rule asks only what it needs to know, and it
/// reports a name only if that is `Missing`, never if it is `Unknown`.
pub struct Check<'a> {
    scope: Scope<'a>,
    findings: RefCell<Vec<Finding>>,
    ids_suggested: Cell<usize>,
}

impl<'a> Deref for Check<'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Scope<'a> {
        &self.scope
    }
}

impl<'a> Check<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        Self {
            scope,
            findings: RefCell::default(),
            ids_suggested: Cell::default(),
        }
    }

    /// A "Did you mean" for an XML id of this module. Each is held against all the module's ids, so
    /// only the first unknown ids get one.
    pub fn suggest_id(&self, id: &str, module: &str) -> String {
        const MAX_SUGGESTIONS: usize = 50;
        if self.ids_suggested.get() == MAX_SUGGESTIONS {
            return String::new();
        }
        self.ids_suggested.set(self.ids_suggested.get() + 1);
        sdd_base::text::did_you_mean(id, self.ids_of(module))
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner()
    }

    pub fn report(&self, rule: &Rule, at: At, message: impl AsRef<str>, hint: impl Into<Hint>) {
        let mut hint = hint.into();
        let is_unconfirmed = at.is_unconfirmed || hint.is_unconfirmed;
        if is_unconfirmed {
            hint.text += &format!(" This is not confirmed for Odoo {}.", self.version);
        }
        let mut finding = Finding::new(rule, at.file, at.line, message, hint.text);
        if at.is_tolerated || is_unconfirmed {
            finding = finding.at_most(Severity::Warn);
        }
        self.findings.borrow_mut().push(finding);
    }

    pub fn count_of_findings(&self) -> usize {
        self.findings.borrow().len()
    }

    /// Takes out the findings that came after the first `count`.
    pub fn take_findings_from(&self, count: usize) -> Vec<Finding> {
        self.findings.borrow_mut().split_off(count)
    }

    pub fn add_findings(&self, findings: Vec<Finding>) {
        self.findings.borrow_mut().extend(findings);
    }

    pub fn has_reported(&self, file: &str, message: &str) -> bool {
        let findings = self.findings.borrow();
        findings
            .iter()
            .any(|one| one.file == file && one.message == message)
    }

    /// For a file that Odoo may well read, but the checker could not.
    pub fn report_not_read(&self, file: &str, broken: &Broken) {
        let finding = Finding::not_read(file, broken);
        self.findings.borrow_mut().push(finding);
    }

    /// Where a key or a value first stands in the manifest.
    pub fn in_manifest(&self, string: &str) -> At<'static> {
        At::new(MANIFEST, self.module.manifest.line_of(string))
    }

    /// The place of a fault that is one only because this version is, or is not, among these.
    pub fn by_version<'p>(&self, versions: Versions, at: At<'p>) -> At<'p> {
        if versions.is_confirmed_for(self.version) {
            at
        } else {
            at.unconfirmed()
        }
    }

    /// The place of a fault that these versions of Odoo refuse and all others tolerate.
    pub fn refused_in<'p>(&self, versions: Versions, at: At<'p>) -> At<'p> {
        if versions.has(self.version) {
            self.by_version(versions, at)
        } else {
            at.tolerated()
        }
    }

    /// The place of a fault that these versions of Odoo tolerate and all others refuse.
    pub fn tolerated_in<'p>(&self, versions: Versions, at: At<'p>) -> At<'p> {
        if versions.has(self.version) {
            at.tolerated()
        } else {
            self.by_version(versions, at)
        }
    }

    /// What to write instead, if this version of Odoo does not have the name.
    pub fn advice(&self, subject: Subject, name: &str) -> Option<Hint> {
        let change = changes::missing(subject, name, self.version)?;
        Some(Hint {
            text: change.explain(),
            is_unconfirmed: !change.existing().is_confirmed_for(self.version),
        })
    }
}
