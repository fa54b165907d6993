//! Making the step of each operation.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use odoo_client::condition::Expect;
use odoo_client::{Object, modules, settings, xml_ids};
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::finder::{Difference, Finder};
use super::import::ImportDiff;
use super::input::{DiffInput, KnownIds};
use super::lookup::RecordKey;
use super::own_lines::{Lines, OwnLines};
use super::resolver::Resolver;
use super::{import_account, undo};
use crate::data::account::Account;
use crate::data::image::{Images, each, ids_in};
use crate::data::stand_in::{self, StandIn};
use crate::data::{Consequences, Values};
use crate::error::{Error, Result, answered, refusal};
use crate::functional::batch::{Batch, Operation, Verb, digest_of};
use crate::functional::change::compare::as_text;
use crate::functional::change::{Change, ConditionKind, Step, calls};
use crate::functional::import::ImportJob;
use crate::functional::run::{Record, Records};
use crate::functional::work::Work;

/// What the whole batch has left to do.
pub fn all_steps(input: DiffInput) -> Result<Vec<Step>> {
    let indexes = input.batch.indexes();
    let mut differ = Differ::new(input, indexes.clone(), KnownIds::Doubted)?;
    indexes.map(|index| differ.step(index)).collect()
}

/// What the person is shown besides the steps, and no approval stores.
#[derive(Default)]
pub struct Details {
    /// Of all deletions.
    pub consequences: Consequences,
    /// If the batch is an import with something left to do.
    pub import: Option<Account>,
}

/// [`all_steps`], for a question to the person.
pub fn all_steps_in_detail(input: DiffInput) -> Result<(Vec<Step>, Details)> {
    let indexes = input.batch.indexes();
    let mut differ = Differ::new(input, indexes.clone(), KnownIds::Doubted)?;
    differ.details = Some(Details::default());
    let steps = indexes
        .map(|index| differ.step(index))
        .collect::<Result<_>>()?;
    Ok((steps, differ.details.unwrap_or_default()))
}

/// What one operation has left to do. Those before it have their records in `input.known`.
pub fn one_step(input: DiffInput, index: usize) -> Result<Step> {
    Differ::new(input, index..index + 1, KnownIds::Doubted)?.step(index)
}

/// Compares a range of a batch's operations with the live records.
///
/// Ask for the steps in order. Each is made as if the earlier ones had been applied, so that a
/// later operation finds a record that an earlier one has yet to create.
pub struct Differ<'a> {
    work: &'a Work<'a>,
    batch: &'a Batch,
    known: &'a Records,
    known_ids: KnownIds,
    pub resolver: Resolver<'a>,
    /// The operation that sets each field of each record.
    setters: HashMap<RecordKey, HashMap<String, usize>>,
    /// The prefixes of new XML ids that were found to be no module's name.
    free_prefixes: BTreeSet<&'a str>,
    /// `None` until it is needed.
    own_lines: Option<OwnLines>,
    /// `None` unless they are wanted.
    details: Option<Details>,
}

impl<'a> Differ<'a> {
    /// For the operations in `range`. Those before it have their records in `input.known`.
    pub fn new(input: DiffInput<'a>, range: Range<usize>, known_ids: KnownIds) -> Result<Self> {
        Ok(Self {
            work: input.work,
            batch: input.batch,
            known: input.known,
            known_ids,
            resolver: Resolver::new(input, range)?,
            setters: HashMap::new(),
            free_prefixes: BTreeSet::new(),
            own_lines: None,
            details: None,
        })
    }

    pub fn step(&mut self, index: usize) -> Result<Step> {
        let step = self
            .compare(index)
            .map_err(|error| self.name_operation(index, error))?;
        self.resolver.move_past(index, &step.ids);
        Ok(step)
    }

    fn name_operation(&self, index: usize, error: Error) -> Error {
        if matches!(error, Error::Io(_)) {
            return error;
        }
        let earlier = &self.batch.operations[..index];
        let advice = if earlier.iter().any(Operation::installs_app) {
            " If it needs an app that this batch installs, put it in a later batch."
        } else {
            ""
        };
        let title = self.batch.operation_title(index);
        if error.is_unanswered() {
            let words = format!("{title}: {error}");
            return error.reworded(words);
        }
        refusal!("{title}: {error}{advice}")
    }

    fn operation(&self, index: usize) -> &'a Operation {
        &self.batch.operations[index]
    }

    fn finder(&mut self, index: usize) -> Finder<'_, 'a> {
        Finder {
            op: self.operation(index),
            known: self.known.get(&index),
            known_ids: self.known_ids,
            resolver: &mut self.resolver,
        }
    }

    fn compare(&mut self, index: usize) -> Result<Step> {
        let op = self.operation(index);
        let mut step = Step {
            precondition: self.resolver.follow_in(&op.precondition)?,
            postcondition: self.resolver.follow_in(&op.postcondition)?,
            context: self.resolver.context(),
            ..Step::default()
        };
        match op.verb() {
            // These two check `expect.count` themselves, against rows and not against ids.
            Verb::Read | Verb::Unknown => return Ok(step),
            Verb::Import => {
                let known = self.known.get(&index);
                let job = ImportJob::open(self.work, self.resolver.images(), self.batch, known)?;
                if let Some(diff) = ImportDiff::of(&job)? {
                    step.changes.push(diff.change());
                    if let Some(details) = &mut self.details {
                        details.import = Some(import_account::of(&diff));
                    }
                }
                return Ok(step);
            }
            Verb::Create => self.compare_creation(index, &mut step)?,
            Verb::Write | Verb::Settings => self.compare_write(index, &mut step)?,
            Verb::Unlink => self.compare_deletion(index, &mut step)?,
            Verb::Install => self.compare_install(index, &mut step)?,
            Verb::Method => self.compare_business_method(index, &mut step)?,
            Verb::Undo => step.changes.extend(undo::change_left(self.work, op)?),
        }
        require_expected_count(op, &step)?;
        Ok(step)
    }

    fn compare_creation(&mut self, index: usize, step: &mut Step) -> Result<()> {
        let op = self.operation(index);
        // Without an XML id or an identity, only the postcondition tells whether it has run.
        if !op.is_named()
            && self.known_ids == KnownIds::Doubted
            && self.evaluate(op, step, ConditionKind::Postcondition)? == Some(true)
        {
            if let Some(condition) = &step.postcondition
                && condition.expect != Expect::Missing
            {
                let domain = condition.domain.clone().into();
                step.ids = self.resolver.images().search(&op.model, domain, None)?;
            }
            return Ok(());
        }
        for (part, given) in op.value_sets().iter().enumerate() {
            let values = self.checked_values(op, given)?;
            self.compare_new_record(index, part, values, step)?;
        }
        Ok(())
    }

    /// One record of a creation. If it exists already, it is updated instead.
    fn compare_new_record(
        &mut self,
        index: usize,
        part: usize,
        values: Object,
        step: &mut Step,
    ) -> Result<()> {
        let op = self.operation(index);
        let mut finder = self.finder(index);
        let identity = finder.identity_to_create(&values)?;
        let with_xml_id = finder.by_xml_id()?;
        let existing = match with_xml_id {
            Some(id) => Some(id),
            None => finder.existing_for_creation(part, &identity, &values)?,
        };

        let stand_in = StandIn {
            operation: index,
            part,
        };
        let id = existing.unwrap_or(stand_in.id());
        self.claim_fields(index, id, &values)?;
        if existing.is_some() {
            self.add_update(index, id, &values, step)?;
        } else {
            let values = values.clone();
            step.changes.push(Change::Create { id, values });
        }
        if let Some(name) = &op.xml_id
            && with_xml_id.is_none()
        {
            self.require_free_prefix(name)?;
            self.resolver.lookup.plan_xml_id(name, &op.model, id);
            let name = name.clone();
            step.changes.push(Change::Name { id, name });
        }

        let identity_values = identity.into_iter().map(|part| (part.field, part.value));
        let planned = identity_values.chain(values).collect();
        self.resolver.lookup.plan_values(&op.model, id, planned);
        step.ids.push(id);
        Ok(())
    }

    fn require_free_prefix(&mut self, xml_id: &'a str) -> Result<()> {
        let prefix = xml_id.split('.').next().unwrap_or_default();
        if self.free_prefixes.insert(prefix) {
            xml_ids::require_free_prefix(&self.work.client, prefix)?;
        }
        Ok(())
    }

    fn compare_write(&mut self, index: usize, step: &mut Step) -> Result<()> {
        let op = self.operation(index);
        let values = self.checked_values(op, &op.value_sets()[0])?;
        let ids = if op.verb() == Verb::Settings {
            vec![settings::ID]
        } else {
            self.finder(index).subjects(&values)?
        };
        for &id in &ids {
            self.claim_fields(index, id, &values)?;
            self.add_update(index, id, &values, step)?;
            self.resolver
                .lookup
                .plan_values(&op.model, id, values.clone());
        }
        step.ids = ids;
        Ok(())
    }

    fn compare_deletion(&mut self, index: usize, step: &mut Step) -> Result<()> {
        let model = &self.operation(index).model;
        step.ids = self.finder(index).subjects(&Object::new())?;
        if step.ids.is_empty() {
            return Ok(());
        }
        for id in &step.ids {
            let setters = self.setters.get(&RecordKey::new(model, *id));
            if let Some(other) = setters.and_then(|setters| setters.values().min()) {
                refuse!(
                    "it deletes a record that operation {other} sets, so the batch could never be \
                     already so. Drop one of the two."
                );
            }
        }

        let images = self.resolver.images();
        let in_every_language = Images::new(&self.work.client, &images.context).knowing(images);
        let deletion = calls::deletion(model, &step.ids, &step.context);
        let prepared = deletion.prepare(&in_every_language)?;
        step.changes.push(Change::Delete {
            ids: step.ids.clone(),
            stamp: digest_of(&prepared.intent.watched),
            consequences: prepared.consequences.sentences(),
        });
        if let Some(details) = &mut self.details {
            details.consequences.add(&prepared.consequences);
        }
        Ok(())
    }

    fn compare_install(&mut self, index: usize, step: &mut Step) -> Result<()> {
        step.ids = self.finder(index).subjects(&Object::new())?;
        let names = BTreeSet::from(["name".to_owned(), "state".to_owned()]);
        let apps = self
            .resolver
            .lookup
            .rows(modules::MODEL, &step.ids, &names)?;
        for (id, app) in apps {
            let name = as_text(&app["name"]);
            match app["state"].as_str() {
                Some("installed") => {}
                Some("uninstalled") => {
                    let brings = modules::missing_dependencies(&self.work.client, &name)?;
                    step.changes.push(Change::Install { id, name, brings });
                }
                _ => refuse!(
                    "the app {name} is in state {}, and cannot be installed from there. Look at it \
                     in Odoo's Apps.",
                    app["state"]
                ),
            }
        }
        Ok(())
    }

    fn compare_business_method(&mut self, index: usize, step: &mut Step) -> Result<()> {
        let op = self.operation(index);
        step.ids = self.finder(index).subjects(&Object::new())?;
        if self.has_method_run(index, step)? {
            return Ok(());
        }
        // The first argument names the records.
        let args: Vec<_> = op.args.iter().skip(1).cloned().collect();
        step.changes.push(Change::Run {
            ids: step.ids.clone(),
            args: self.resolver.follow_in(&args)?,
            kwargs: self.resolver.follow_in(&op.kwargs)?,
        });
        Ok(())
    }

    /// A postcondition that holds is not enough, since it may hold before the method too. The
    /// method must also be known to have run, or no longer be able to.
    fn has_method_run(&self, index: usize, step: &Step) -> Result<bool> {
        let op = self.operation(index);
        if self.evaluate(op, step, ConditionKind::Postcondition)? != Some(true) {
            return Ok(false);
        }
        let is_on_file = self.known.get(&index).is_some_and(Record::is_in_effect);
        if is_on_file || self.known_ids == KnownIds::Trusted {
            return Ok(true);
        }
        Ok(self.evaluate(op, step, ConditionKind::Precondition)? == Some(false))
    }

    /// Whether the step's condition holds now. `None` if it has none, or if the step or the
    /// condition is about a record that is yet to be made.
    fn evaluate(&self, op: &Operation, step: &Step, kind: ConditionKind) -> Result<Option<bool>> {
        let Some(condition) = step.condition(kind) else {
            return Ok(None);
        };
        if !stand_in::occurrences(&json!([condition.domain, step.ids])).is_empty() {
            return Ok(None);
        }
        // Images see archived records, and a condition sees them only if the batch says so.
        let mut context = self.resolver.images().context.clone();
        context.retain(|key, _| key != "active_test");
        context.extend(self.batch.context.clone());
        let seen = condition.evaluate(&self.work.client, &op.model, &context)?;
        Ok(Some(seen.holds))
    }

    /// The values with their links followed, if they fit the model and the batch's companies.
    fn checked_values(&mut self, op: &Operation, given: &Value) -> Result<Object> {
        let Value::Object(values) = self.resolver.follow(given)? else {
            refuse!("A link stands where values belong.")
        };
        Values::check(self.resolver.images(), &op.model, &values)?;
        self.resolver.require_in_own_company(op, &values)?;
        Ok(values)
    }

    /// Refuses a second operation that sets a field of the record, because the two would undo each
    /// other at every run. Several may add to one x2many.
    fn claim_fields(&mut self, index: usize, id: i64, values: &Object) -> Result<()> {
        let model = &self.operation(index).model;
        let fields = self.resolver.images().fields(model)?;
        let setters = self.setters.entry(RecordKey::new(model, id)).or_default();
        for name in values.keys() {
            if fields.by_name[name].is_x2many() {
                continue;
            }
            if let Some(other) = setters.insert(name.clone(), index) {
                refuse!(
                    "operation {other} sets {name} of the same record. Give each value once, and \
                     each record its own identity."
                );
            }
        }
        Ok(())
    }

    /// Adds an update to the step, unless the record has the values.
    fn add_update(
        &mut self,
        index: usize,
        id: i64,
        values: &Object,
        step: &mut Step,
    ) -> Result<()> {
        let Some(mut difference) = self.finder(index).difference(id, values)? else {
            refuse!(
                "{} has no record {id} that this user can see in the batch's companies.",
                self.operation(index).model
            )
        };
        if self.known_ids == KnownIds::Doubted && !stand_in::is_stand_in(id) {
            self.correct_own_lines(index, id, values, &mut difference)?;
        }
        if !difference.is_empty() {
            let Difference { from, to } = difference;
            step.changes.push(Change::Update { id, from, to });
        }
        Ok(())
    }

    fn correct_own_lines(
        &mut self,
        index: usize,
        id: i64,
        values: &Object,
        difference: &mut Difference,
    ) -> Result<()> {
        let op = self.operation(index);
        let fields = self.resolver.images().fields(&op.model)?;
        let has_run = self.has_run(index);
        for (name, commands) in values {
            let field = &fields.by_name[name];
            let left = difference.to.get(name).map_or(&[][..], each);
            // Once it has run, a line that fits no command is in a form of Odoo's own.
            if field.kind() != FieldKind::One2many || (has_run && left.is_empty()) {
                continue;
            }
            let fellows = self.fellow_setters(index, id, name);
            let Some(all_commands) = self.with_commands_of(&fellows, name, commands)? else {
                continue;
            };
            let is_waiting = |other: &usize| *other > index && !self.has_run(*other);
            let is_last = !fellows.iter().any(is_waiting);
            let rows =
                self.resolver
                    .lookup
                    .rows(&op.model, &[id], &BTreeSet::from([name.clone()]))?;
            let members = &rows[&id][name];
            let lines = Lines {
                model: field.relation.as_deref().unwrap_or_default(),
                members: &ids_in(members),
                commands: &all_commands,
                left,
                is_last,
            };
            let own_lines = match &mut self.own_lines {
                Some(known) => known,
                unread => unread.insert(OwnLines::of(self.work, &self.batch.id)?),
            };
            if let Some(corrected) = own_lines.correct(self.resolver.images(), &lines)? {
                difference.from.insert(name.clone(), members.clone());
                difference.to.insert(name.clone(), corrected.into());
            }
        }
        Ok(())
    }

    fn has_run(&self, index: usize) -> bool {
        self.known.get(&index).is_some_and(Record::is_in_effect)
    }

    /// The other operations of the batch that may give the record lines in this field.
    fn fellow_setters(&self, index: usize, id: i64, name: &str) -> Vec<usize> {
        let op = self.operation(index);
        let may_set = |other_index: &usize| {
            let other = self.operation(*other_index);
            let may_reach = if self.has_run(*other_index) {
                self.known[other_index].ids.contains(&id)
            } else {
                other.verb() != Verb::Create || op.verb() != Verb::Create
            };
            may_reach && other.model == op.model && other.field_names().any(|field| field == name)
        };
        self.batch
            .indexes()
            .filter(|other| *other != index)
            .filter(may_set)
            .collect()
    }

    /// The commands, and those of the other operations for the same field. `None` if one of those
    /// links to a record that is not known yet.
    fn with_commands_of(
        &mut self,
        others: &[usize],
        name: &str,
        commands: &Value,
    ) -> Result<Option<Value>> {
        let mut all = each(commands).to_vec();
        for &other in others {
            for given in self
                .operation(other)
                .value_sets()
                .iter()
                .filter_map(|values| values.get(name))
            {
                let Some(followed) = answered(self.resolver.follow(given))? else {
                    return Ok(None);
                };
                all.extend_from_slice(each(&followed));
            }
        }
        Ok(Some(all.into()))
    }
}

fn require_expected_count(op: &Operation, step: &Step) -> Result<()> {
    // A deletion that has run reaches no records.
    if step.ids.is_empty() && step.is_already_so() {
        return Ok(());
    }
    if let Some(count) = op.expected_count()
        && count != step.ids.len()
    {
        refuse!(
            "it reaches {}, and expect.count is {count}.",
            text::count(step.ids.len(), "record")
        );
    }
    Ok(())
}
