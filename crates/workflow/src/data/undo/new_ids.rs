//! A record that undo made again has a new id. Older journal entries still name the old one, and
//! follow it here.

use std::collections::HashMap;
use std::path::PathBuf;

use odoo_client::fields::{Field, Fields};
use odoo_client::{Object, Target};
use odoo_facts::FieldKind;
use sdd_base::clock;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::checkpoint::{DIR, NEW_IDS};
use crate::data::image::ids_in;
use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::lines;

/// One line of the file: at `ts`, the record `old` was made again as `new`.
#[derive(Serialize, Deserialize)]
struct Move {
    ts: String,
    model: String,
    old: i64,
    new: i64,
}

/// The records of one database that were made again.
///
/// The list is the project's and not a journal's, because it must outlive the journal that was
/// undone. Each question names the time `ts` of the call that asks. A move from before then is
/// another database's, which this one was restored over, and does not count.
pub struct NewIds {
    path: PathBuf,
    /// The latest move of each record, by its model and old id.
    moves: HashMap<(String, i64), Move>,
    /// The old id of each record that was made again, by its model and new id.
    old_ids: HashMap<(String, i64), i64>,
}

impl NewIds {
    pub fn load(project: &Project, target: &Target) -> Result<Self> {
        let database = Digest::of_parts([&target.url, &target.db]);
        let mut new_ids = Self {
            path: project.sdd_for_writing(format!("{DIR}/{NEW_IDS}/{database}.jsonl"))?,
            moves: HashMap::new(),
            old_ids: HashMap::new(),
        };
        for moved in lines::read(&new_ids.path)? {
            new_ids.insert(moved);
        }
        Ok(new_ids)
    }

    /// Takes pairs of an old and a new id, and returns once the moves are on disk.
    pub fn record(&mut self, project: &Project, model: &str, pairs: &[(i64, i64)]) -> Result<()> {
        let to_move = |&(old, new): &(i64, i64)| Move {
            ts: clock::now(),
            model: model.to_owned(),
            old,
            new,
        };
        let moves: Vec<_> = pairs.iter().map(to_move).collect();
        copies::append(project, &self.path, &moves)?;
        for moved in moves {
            self.insert(moved);
        }
        Ok(())
    }

    fn insert(&mut self, moved: Move) {
        self.old_ids
            .insert((moved.model.clone(), moved.new), moved.old);
        self.moves.insert((moved.model.clone(), moved.old), moved);
    }

    /// The present id of the record that had `id` at time `ts`.
    pub fn follow(&self, model: &str, mut id: i64, ts: &str) -> i64 {
        // Ids only grow, so the chain ends.
        while let Some(moved) = self.moves.get(&(model.to_owned(), id))
            && moved.ts.as_str() >= ts
            && moved.new > id
        {
            id = moved.new;
        }
        id
    }

    /// Whether an undo since `ts` made this record.
    pub fn is_made_by_undo(&self, model: &str, id: i64, ts: &str) -> bool {
        self.previous_id(model, id, ts).is_some()
    }

    /// The id that the record had before any undo since `ts` made it again.
    pub fn first_id(&self, model: &str, mut id: i64, ts: &str) -> i64 {
        while let Some(previous) = self.previous_id(model, id, ts) {
            id = previous;
        }
        id
    }

    fn previous_id(&self, model: &str, id: i64, ts: &str) -> Option<i64> {
        let old = *self.old_ids.get(&(model.to_owned(), id))?;
        let moved = self.moves.get(&(model.to_owned(), old))?;
        (moved.new == id && old < id && moved.ts.as_str() >= ts).then_some(old)
    }

    /// The values, with the present id in each link.
    pub fn follow_links(&self, fields: &Fields, values: &Object, ts: &str) -> Object {
        let mut followed = Object::new();
        for (name, value) in values {
            let field = fields.by_name.get(name);
            let link = field.and_then(|field| self.follow_link(field, value, ts));
            followed.insert(name.clone(), link.unwrap_or_else(|| value.clone()));
        }
        followed
    }

    /// `None` if the value is no link.
    fn follow_link(&self, field: &Field, value: &Value, ts: &str) -> Option<Value> {
        match &field.relation {
            Some(model) if field.is_x2many() => {
                let mut ids = ids_in(value);
                for id in &mut ids {
                    *id = self.follow(model, *id, ts);
                }
                ids.sort_unstable();
                Some(ids.into())
            }
            Some(model) => Some(self.follow(model, value.as_i64()?, ts).into()),
            None if field.kind() == FieldKind::Reference => {
                let (model, id) = value.as_str()?.split_once(',')?;
                let id = self.follow(model, id.parse().ok()?, ts);
                Some(format!("{model},{id}").into())
            }
            None => None,
        }
    }
}
