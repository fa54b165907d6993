//! What the rules on views work with.

use crate::addons::views::tree::{Id, Origin, Tree};
use crate::checks::install::check::{At, Check};

/// A view of the module as Odoo validates it: applied to its parents, with their other extensions.
///
/// Most of the tree may come from other modules. A rule reports only what this view wrote or can
/// have broken, and never at a place outside the module.
pub struct WholeView<'w, 'a> {
    pub check: &'w Check<'a>,
    pub tree: &'w Tree<'a>,
    /// The step of the view's record.
    pub step: usize,
    /// The place of that record.
    pub at: At<'a>,
    /// The view may have taken away what other modules' elements need.
    pub has_replaced: bool,
}

impl<'a> WholeView<'_, 'a> {
    /// The place of a node or an attribute, if this view wrote it.
    pub fn own_place(&self, origin: Origin) -> Option<At<'a>> {
        (origin.step == Some(self.step)).then(|| self.at.line(origin.line))
    }

    /// Where this view wrote the node, or one of its attributes.
    pub fn touched_at(&self, node: Id) -> Option<At<'a>> {
        let origin = self.tree.touched_by(node, self.step)?;
        self.own_place(origin)
    }

    /// False if a view of a module that cannot be read may add elements to it.
    pub fn is_complete(&self) -> bool {
        let has_own_root = self.tree.origin(self.tree.root()).step.is_some();
        !self.check.may_hide_views() || has_own_root
    }
}
