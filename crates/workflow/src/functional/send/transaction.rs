//! A batch's steps as the list of calls and checks that the server action goes through.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use odoo_client::condition::Expect;
use odoo_client::{Client, Fault};
use sdd_base::text;
use serde_json::{Value, json};

use super::server_action::{self, AtEnd, Ending};
use crate::data::stand_in::{self, StandIn};
use crate::data::{Action, Mutation};
use crate::functional::batch::{Batch, Verb};
use crate::functional::change::calls::{self, PlannedCall};
use crate::functional::change::{ConditionKind, Step};

/// All that a batch does in one transaction, in order.
///
/// The ids of new records are not known before it runs. So the calls hold stand-ins, and tell the
/// action where these are. Results and failures come back by the number of their item.
pub struct Transaction<'a> {
    batch: &'a Batch,
    items: Vec<Item>,
}

struct Item {
    /// The indexes of the operations that it serves.
    operations: RangeInclusive<usize>,
    task: Task,
}

enum Task {
    Call(Box<PlannedCall>),
    /// A condition, in the form that the action takes.
    Check(Value),
}

/// Why the transaction was rolled back.
pub struct Failure {
    /// The index of the first operation that the failed item served.
    pub operation: usize,
    pub why: String,
}

impl<'a> Transaction<'a> {
    pub fn of(batch: &'a Batch, steps: &[Step]) -> Self {
        let mut transaction = Self {
            batch,
            items: Vec::new(),
        };
        let mut xml_ids = Vec::new();
        for (index, (op, step)) in batch.operations.iter().zip(steps).enumerate() {
            if step.is_already_so() {
                continue;
            }
            transaction.add_check(index, step, ConditionKind::Precondition);
            for call in calls::for_step(op, step) {
                transaction.add_call(index, call);
            }
            transaction.add_check(index, step, ConditionKind::Postcondition);
            xml_ids.extend(calls::xml_id_rows(&op.model, step));
        }
        if !xml_ids.is_empty() {
            let call = PlannedCall::without_stand_ins(calls::xml_id_creation(xml_ids));
            transaction.items.push(Item {
                operations: 0..=steps.len() - 1,
                task: Task::Call(Box::new(call)),
            });
        }
        transaction
    }

    fn add_check(&mut self, index: usize, step: &Step, kind: ConditionKind) {
        let Some(condition) = step.condition(kind) else {
            return;
        };
        let least_and_most = match condition.expect {
            Expect::Exists => [1, u64::from(u32::MAX)],
            Expect::Missing => [0, 0],
            Expect::Count => [condition.count.unwrap_or_default(); 2],
        };
        let check = json!({
            "model": self.batch.operations[index].model,
            "method": "",
            "ids": [],
            "context": step.context,
            "domain": condition.domain,
            "expect": least_and_most,
            "text": format!("Its {kind} fails: expected {condition}, and found "),
        });
        self.items.push(Item {
            operations: index..=index,
            task: Task::Check(check),
        });
    }

    /// Creations that follow each other go in one call, where they can.
    fn add_call(&mut self, index: usize, call: PlannedCall) {
        if let Some(Item {
            operations,
            task: Task::Call(last),
        }) = self.items.last_mut()
            && can_join(last, *operations.start(), &call)
        {
            if let Action::Create(records) = &mut last.mutation.action
                && let Action::Create(more) = call.mutation.action
            {
                records.extend(more);
            }
            last.stand_ins.extend(call.stand_ins);
            *operations = *operations.start()..=index;
            return;
        }
        self.items.push(Item {
            operations: index..=index,
            task: Task::Call(Box::new(call)),
        });
    }

    /// Each item's call, or `None` for a check.
    pub fn calls_by_item(&self) -> impl Iterator<Item = Option<&PlannedCall>> {
        self.items.iter().map(|item| match &item.task {
            Task::Call(call) => Some(call.as_ref()),
            Task::Check(_) => None,
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = &PlannedCall> {
        self.calls_by_item().flatten()
    }

    /// Creates the server action under this name, and runs it. The caller removes it.
    pub fn run(&self, client: &Client, action_name: &str, at_end: AtEnd) -> Result<Ending, Fault> {
        let business_methods: BTreeSet<_> = self
            .batch
            .operations
            .iter()
            .filter(|op| op.verb() == Verb::Method)
            .map(|op| op.method.as_str())
            .collect();
        let id = server_action::create(client, action_name, &business_methods)?;
        server_action::run(client, id, self.to_json(), at_end)
    }

    fn to_json(&self) -> Vec<Value> {
        // The action numbers the new records in the order in which it creates them.
        let stand_ins = self.calls().flat_map(|call| &call.stand_ins);
        let serials: HashMap<_, usize> = stand_ins.zip(0..).collect();
        self.items
            .iter()
            .map(|item| item.task.to_json(&serials))
            .collect()
    }

    /// Puts the failure of the item with this number into words.
    pub fn failure(&self, item: usize, why: &str) -> Failure {
        let operations = self
            .items
            .get(item)
            .map_or(0..=0, |item| item.operations.clone());
        let (first, last) = operations.into_inner();
        let served = if first == last {
            String::new()
        } else {
            format!(" The call served operations {first} to {last}.")
        };
        let why = text::clip(why, 2000);
        Failure {
            operation: first,
            why: format!("{why}{served} The whole batch was rolled back."),
        }
    }
}

impl Task {
    /// `serials` has, for each stand-in, the number of the new record that it stands for.
    fn to_json(&self, serials: &HashMap<&i64, usize>) -> Value {
        let mut item = match self {
            Self::Call(call) => call_to_json(&call.mutation),
            Self::Check(check) => check.clone(),
        };
        item["slots"] = stand_in::occurrences(&item)
            .into_iter()
            .map(|found| json!([found.path, serials.get(&found.id)]))
            .collect();
        item["makes"] = match self {
            Self::Call(call) => call.stand_ins.len().into(),
            Self::Check(_) => 0.into(),
        };
        item
    }
}

fn call_to_json(Mutation { call, action }: &Mutation) -> Value {
    let args = match action {
        // The action has the records of joined creations too, and the call has only the first's.
        Action::Create(records) => json!([records]),
        _ => call.args.iter().map(|(_, value)| value.clone()).collect(),
    };
    json!({
        "model": call.model,
        "method": call.method,
        "ids": call.ids.as_deref().unwrap_or_default(),
        "context": call.context,
        "args": args,
        "kwargs": call.kwargs,
    })
}

/// Whether `next` can go in one call with `last`, which serves the operations from `first_index`
/// on. Both must be creations, and `next` must not link to a record that `last` creates.
fn can_join(last: &PlannedCall, first_index: usize, next: &PlannedCall) -> bool {
    if last.stand_ins.is_empty() || next.stand_ins.is_empty() {
        return false;
    }
    let last = &last.mutation.call;
    let next = &next.mutation.call;
    if last.model != next.model || last.context != next.context {
        return false;
    }
    let (_, values) = &next.args[0];
    stand_in::occurrences(values).iter().all(|found| {
        StandIn::from_id(found.id).is_some_and(|stand_in| stand_in.operation < first_index)
    })
}
