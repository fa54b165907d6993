//! A record that undo made again has a new id. Older journal entries still name the old one, and follow it here.
//!
//! The list is the project's and not a journal's, because it must outlive the journal that was undone.

use std::collections::HashMap;

use odoo_client::fields::Fields;
use odoo_client::{Object, Target};
use sdd_base::clock;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::image::ids_in;
use crate::checkpoint;
use crate::error::Result;
use crate::project::Project;
use crate::store::lines;

#[derive(Serialize, Deserialize)]
struct Move {
    ts: String,
    model: String,
    old: i64,
    new: i64,
}

pub struct NewIds {
    path: std::path::PathBuf,
    moves: HashMap<(String, i64), (String, i64)>,
}

impl NewIds {
    pub fn load(project: &Project, target: &Target) -> Result<Self> {
        let path = project.sdd_for_writing(format!(
            "{}/.store/new-ids/{}.jsonl",
            checkpoint::DIR,
            Digest::of_parts([&target.url, &target.db])
        ))?;
        let moves = lines::read::<Move>(&path)?
            .into_iter()
            .map(|step| ((step.model, step.old), (step.ts, step.new)))
            .collect();
        Ok(Self { path, moves })
    }

    pub fn note(&mut self, model: &str, old: i64, new: i64) -> Result<()> {
        let step = Move {
            ts: clock::now(),
            model: model.to_owned(),
            old,
            new,
        };
        lines::append(&self.path, &step)?;
        self.moves.insert((step.model, old), (step.ts, new));
        Ok(())
    }

    /// The present id of the record that had `id` at time `ts`. A move from before then is another database's, restored over this one.
    pub fn follow(&self, model: &str, mut id: i64, ts: &str) -> i64 {
        // Ids only grow, so the chain ends.
        while let Some((_, new)) = self
            .moves
            .get(&(model.to_owned(), id))
            .filter(|(moved, new)| moved.as_str() >= ts && *new > id)
        {
            id = *new;
        }
        id
    }

    /// Whether an undo since `ts` made this record.
    pub fn made(&self, model: &str, id: i64, ts: &str) -> bool {
        self.moves.iter().any(|((moved_model, _), (moved, new))| {
            *new == id && moved_model == model && moved.as_str() >= ts
        })
    }

    /// The values with each link followed.
    pub fn follow_links(&self, fields: &Fields, values: &Object, ts: &str) -> Object {
        let follow = |(name, value): (&String, &Value)| {
            let followed = match fields
                .by_name
                .get(name)
                .map(|field| (field, field.relation.as_deref()))
            {
                Some((field, Some(model))) if field.is_x2many() => {
                    let mut ids: Vec<_> = ids_in(value)
                        .into_iter()
                        .map(|id| self.follow(model, id, ts))
                        .collect();
                    ids.sort_unstable();
                    Some(ids.into())
                }
                Some((_, Some(model))) => {
                    value.as_i64().map(|id| self.follow(model, id, ts).into())
                }
                Some((field, None)) if field.type_name == "reference" => {
                    let link = value.as_str().and_then(|link| link.split_once(','));
                    link.and_then(|(model, id)| {
                        Some(format!("{model},{}", self.follow(model, id.parse().ok()?, ts)).into())
                    })
                }
                _ => None,
            };
            (name.clone(), followed.unwrap_or_else(|| value.clone()))
        };
        values.iter().map(follow).collect()
    }
}
