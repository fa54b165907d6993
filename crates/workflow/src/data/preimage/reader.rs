//! Follows a call's values and commands to the records that they reach.

use std::collections::BTreeSet;

use odoo_client::{Call, Fault, is_secret_name, settings};
use serde_json::{Value, json};

use super::consequences::Consequences;
use super::creation::Describer;
use super::deletion::Deletion;
use super::relatives;
use super::watchlist::Watchlist;
use crate::checkpoint::journal::{Creation, Watched};
use crate::data::action::Action;
use crate::data::image::{Images, compact, ids_in};
use crate::data::limits::MAX_RECORDS;
use crate::data::references::{self, References};
use crate::data::stand_in::is_stand_in;
use crate::data::values::{Lines, Values};
use crate::error::Result;

/// The most lines of one one2many that are watched for side effects.
const MAX_BYSTANDERS: usize = 200;

/// All that a call may change, as it was before the call.
///
/// Undo knows of nothing else. So what the call may do and this cannot hold must be named among
/// the losses.
pub struct Preimage {
    pub watched: Vec<Watched>,
    pub creations: Vec<Creation>,
    pub consequences: Consequences,
}

impl Preimage {
    /// `values` are the action's own, checked.
    pub fn read(images: &Images, call: &Call, action: &Action, values: &[Values]) -> Result<Self> {
        let model = &call.model;
        let ids = call.ids.as_deref().unwrap_or_default();
        let mut reader = Reader::new(images);
        match action {
            Action::Create(_) => reader.before_create(values)?,
            Action::Write(_) if model == settings::MODEL && ids == [settings::ID] => {
                reader.before_saving_settings(&values[0])?;
            }
            Action::Write(_) => reader.before_write(&values[0], ids)?,
            Action::Import { new, .. } => reader.before_import(&values[0], ids, *new)?,
            Action::Unlink => reader.before_unlink(model, ids)?,
            Action::Untraced(_) | Action::Method => reader.add_loss(format!(
                "what {model}.{} did cannot be undone by the plugin",
                call.method
            )),
        }
        reader.watch_relatives()?;
        Ok(Self {
            watched: reader.watchlist.into_records(),
            creations: reader.creations,
            consequences: reader.consequences,
        })
    }

    /// Drops what is done to records that the same transaction creates, as it goes with them.
    pub fn forget_stand_ins(&mut self) {
        self.watched.retain(|watched| !is_stand_in(watched.id));
        self.creations.retain(|creation| {
            let owners = &creation.owners;
            owners.is_empty() || owners.iter().any(|id| !is_stand_in(*id))
        });
    }
}

/// A pre-image while it is being read.
struct Reader<'a> {
    images: &'a Images<'a>,
    references: References,
    describer: Describer<'a>,
    watchlist: Watchlist<'a>,
    creations: Vec<Creation>,
    consequences: Consequences,
    /// The existing contacts that the call writes to, or puts a contact under.
    contacts: BTreeSet<i64>,
}

impl<'a> Reader<'a> {
    fn new(images: &'a Images<'a>) -> Self {
        Self {
            images,
            references: References::default(),
            describer: Describer::new(images),
            watchlist: Watchlist::new(images),
            creations: Vec::new(),
            consequences: Consequences::default(),
            contacts: BTreeSet::new(),
        }
    }

    fn before_create(&mut self, records: &[Values]) -> Result<()> {
        self.watch_reached_from_new(records)?;
        let records: Vec<_> = records.iter().collect();
        self.creations.push(self.describer.own_records(&records)?);
        Ok(())
    }

    fn before_write(&mut self, values: &Values, ids: &[i64]) -> Result<()> {
        let model = &values.model;
        self.watchlist
            .watch_with_simple_fields(model, ids, values.written())?;
        if values.plain.contains_key("active") || values.lines.iter().any(Lines::is_one2many) {
            self.watch_bystanders(model, ids)?;
        }
        self.add_losses_of_secrets(values)?;
        self.note_contacts(values, ids);
        for id in ids {
            self.note_sent(values, *id);
        }
        for lines in &values.lines {
            self.watch_dropped_lines(model, ids, lines)?;
            self.watch_reached(lines)?;
            self.expect_new_lines(model, ids, lines)?;
        }
        Ok(())
    }

    /// `shape` stands for the values of each record, old and new.
    fn before_import(&mut self, shape: &Values, ids: &[i64], new_count: usize) -> Result<()> {
        if !ids.is_empty() {
            self.before_write(shape, ids)?;
        }
        if new_count > 0 {
            let mut creation = self.describer.own_records(&[shape])?;
            creation.count = new_count;
            creation.samples.clear();
            self.creations.push(creation);
        }
        Ok(())
    }

    fn before_saving_settings(&mut self, values: &Values) -> Result<()> {
        let mut names = BTreeSet::new();
        for name in values.plain.keys() {
            // Putting an app's switch back would uninstall it, and delete its data.
            if settings::is_app(name) {
                self.add_loss(format!("the app that {name} installs stays installed"));
            } else {
                names.insert(name.clone());
            }
        }
        let ids = [settings::ID];
        self.watchlist.watch(settings::MODEL, &ids, &names)?;
        for name in &names {
            self.watchlist.expect_change(settings::MODEL, &ids, name);
        }
        Ok(())
    }

    fn before_unlink(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        self.watch_deleted(model, ids)?;
        let certain = self.consequences.clone();
        // Deleting a product's last variant deletes its template too, and other delegating models
        // may do likewise.
        for (link, field) in self.images.fields(model)?.delegates() {
            let parents = self.parents_left_alone(model, ids, link)?;
            self.watch_deleted(field.relation.as_deref().unwrap_or_default(), &parents)?;
        }
        // The parents may well stay, so they are not announced. The result names them if they went.
        self.consequences = certain;
        Ok(())
    }

    /// The records that `ids` point at through `link`, and that no other record does.
    fn parents_left_alone(&mut self, model: &str, ids: &[i64], link: &str) -> Result<Vec<i64>> {
        let mut parents = BTreeSet::new();
        for id in ids {
            if let Some(parent) = self.watchlist.entry(model, *id).before.get(link) {
                parents.extend(ids_in(parent));
            }
        }
        let mut left_alone = Vec::new();
        for parent in parents {
            let siblings = json!([[link, "=", parent], ["id", "not in", ids]]);
            if self.images.search(model, siblings, Some(1))?.is_empty() {
                left_alone.push(parent);
            }
        }
        Ok(left_alone)
    }

    /// Watches the lines that the call does not name. Odoo often archives a record's lines with it,
    /// and replaces one kind of line when another changes.
    fn watch_bystanders(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let active = BTreeSet::from(["active".to_owned()]);
        let limit = Some(MAX_BYSTANDERS + 1);
        for lines in references::own_lines(self.images, model)? {
            let domain = json!([[lines.field, "in", ids]]);
            match self.images.search(&lines.model, domain, limit) {
                Ok(members) if (1..=MAX_BYSTANDERS).contains(&members.len()) => {
                    self.watchlist.watch(&lines.model, &members, &active)?;
                }
                Ok(_) | Err(Fault::Raised(_)) => {}
                Err(fault) => return Err(fault.into()),
            }
        }
        Ok(())
    }

    fn add_losses_of_secrets(&mut self, values: &Values) -> Result<()> {
        let model = &values.model;
        let fields = self.images.fields(model)?;
        for name in values.plain.keys() {
            if is_secret_name(name) && (!fields.by_name[name].store || model == "res.users") {
                self.add_loss(format!(
                    "{model}.{name} cannot be read, so its old value is not known"
                ));
            }
        }
        Ok(())
    }

    fn note_sent(&mut self, values: &Values, id: i64) {
        let sent = &mut self.watchlist.entry(&values.model, id).sent;
        for (name, value) in &values.plain {
            // A secret is needed in the journal only as an old value.
            if !is_secret_name(name) {
                sent.insert(name.clone(), compact(value));
            }
        }
        for lines in &values.lines {
            sent.insert(lines.field.clone(), Value::Null);
        }
    }

    /// Whether a line that leaves a one2many is deleted or only orphaned shows afterwards, so it is
    /// read as if it were deleted.
    fn watch_dropped_lines(&mut self, model: &str, ids: &[i64], lines: &Lines) -> Result<()> {
        if !lines.is_one2many() || !lines.drops_members() {
            return Ok(());
        }
        let owners = self.images.read(model, ids, [&lines.field])?;
        let dropped: Vec<_> = owners
            .values()
            .flat_map(|owner| ids_in(&owner[&lines.field]))
            .filter(|id| lines.drops(*id))
            .collect();
        self.watch_deleted(&lines.model, &dropped)
    }

    /// Watches the existing records that one field's commands name.
    fn watch_reached(&mut self, lines: &Lines) -> Result<()> {
        let model = &lines.model;
        if let Some(inverse) = &lines.inverse
            && !lines.link.is_empty()
        {
            self.watchlist
                .watch_with_simple_fields(model, &lines.link, [inverse])?;
            self.watchlist.expect_change(model, &lines.link, inverse);
        }
        for update in &lines.update {
            self.before_write(&update.values, &[update.id])?;
        }
        self.watch_deleted(model, &lines.delete)?;
        self.watch_reached_from_new(&lines.create)
    }

    /// The commands of a new record can name existing ones too.
    fn watch_reached_from_new(&mut self, records: &[Values]) -> Result<()> {
        for values in records {
            self.note_contacts(values, &[]);
            for lines in &values.lines {
                self.watch_reached(lines)?;
            }
        }
        Ok(())
    }

    fn note_contacts(&mut self, values: &Values, ids: &[i64]) {
        if values.model != relatives::MODEL {
            return;
        }
        self.contacts.extend(ids);
        self.contacts.extend(
            values
                .plain
                .get(relatives::PARENT)
                .into_iter()
                .flat_map(ids_in),
        );
        let children = values
            .lines
            .iter()
            .filter(|lines| lines.model == relatives::MODEL);
        self.contacts.extend(children.flat_map(|lines| &lines.link));
    }

    /// Watches the contacts that Odoo may change along with those that the call names.
    fn watch_relatives(&mut self) -> Result<()> {
        let named: Vec<_> = self
            .contacts
            .iter()
            .copied()
            .filter(|id| !is_stand_in(*id))
            .collect();
        // A parent that is gone, or hidden from this user, is for Odoo to refuse.
        let mut ids = self.images.existing(relatives::MODEL, &named)?;
        ids.extend(relatives::of(self.images, &ids, MAX_RECORDS)?);
        ids.retain(|id| {
            !self
                .watchlist
                .has_field(relatives::MODEL, *id, relatives::PARENT)
        });
        if ids.len() > self.watchlist.room() {
            let loss =
                "what Odoo copies to the related contacts is not journaled, as they are too many";
            self.add_loss(loss.to_owned());
        } else if !ids.is_empty() {
            self.watchlist
                .watch_with_simple_fields(relatives::MODEL, &ids, [])?;
        }
        Ok(())
    }

    fn expect_new_lines(&mut self, model: &str, owners: &[i64], lines: &Lines) -> Result<()> {
        if lines.create.is_empty() {
            return Ok(());
        }
        let new_lines: Vec<_> = lines.create.iter().collect();
        let mut creation = self.describer.lines(model, &lines.field, &new_lines)?;
        creation.owners = owners.to_vec();
        creation.count *= owners.len();
        self.creations.push(creation);
        Ok(())
    }

    fn watch_deleted(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let mut deletion = Deletion {
            images: self.images,
            references: &self.references,
            watchlist: &mut self.watchlist,
            consequences: &mut self.consequences,
        };
        deletion.read(model, ids)
    }

    fn add_loss(&mut self, loss: String) {
        self.consequences.losses.insert(loss);
    }
}
