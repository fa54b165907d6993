//! A checkpoint that is to hold a database has the installed modules as that database last loaded
//! them, so that its files and its database fit together.

use odoo_client::{Client, modules};
use odoo_source::addons::{self, FileKind};

use super::folders::Folders;
use crate::checkpoint::{Entry, Tree, loaded};
use crate::error::Result;
use crate::pipeline::{Position, Spec};
use crate::project::Project;

/// The folder of each installed module of the project, with a tree that has it as it was loaded.
pub struct AsLoaded(Vec<(String, Tree)>);

impl AsLoaded {
    pub fn find(project: &Project, client: &Client) -> Result<Self> {
        let dirs = Folders::of(project)?.by_name();
        let rows = modules::read(client, &Vec::from_iter(dirs.keys().cloned()))?;
        let base = stored_base_tree(project);
        let mut found = Vec::new();
        for dir in rows
            .iter()
            .filter(|row| !row.is_absent())
            .map(|row| &dirs[&row.name])
        {
            let loaded = loaded::tree_of(project, client.target(), dir);
            let files = loaded
                .iter()
                .chain(&base)
                .map(|tree| tree.under(dir))
                .find(|files| !files.is_empty());
            found.extend(files.map(|files| {
                (
                    dir.clone(),
                    Tree {
                        files: files.to_vec(),
                        left_out: Vec::new(),
                    },
                )
            }));
        }
        Ok(Self(found))
    }

    /// Puts the earlier files into the tree, where the code differs. Gives a sentence if it does.
    pub fn apply(&self, tree: &mut Tree) -> Option<String> {
        let mut replaced = Vec::new();
        for (dir, earlier) in &self.0 {
            let now = code_in(tree, dir);
            if !now.is_empty() && now != code_in(earlier, dir) {
                tree.replace_folder(dir, earlier);
                replaced.push(dir);
            }
        }
        (!replaced.is_empty()).then(|| {
            format!(
                "It has {} as the database last loaded it, without the later edits.",
                sdd_base::text::list(replaced, 10)
            )
        })
    }
}

fn code_in<'t>(tree: &'t Tree, dir: &str) -> Vec<&'t Entry> {
    let is_code = |entry: &&Entry| {
        addons::kind_of(entry.path[dir.len()..].trim_start_matches('/')) != FileKind::Prose
    };
    tree.under(dir).iter().filter(is_code).collect()
}

/// The files before this work began, if their content is in the store.
fn stored_base_tree(project: &Project) -> Option<Tree> {
    let position = Position::of(project);
    let digest = match position.writing_spec() {
        Some(id) => Spec::load(project, id).ok()?.state.base_checkpoint?.tree,
        None => position.checkpoint(project)?.manifest.tree?,
    };
    Tree::load(project, digest).ok()
}
