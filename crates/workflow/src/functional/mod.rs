//! Configuring a live Odoo in batches that a person has approved as a diff.
//!
//! The agent plans a *batch* of *operations*. Each operation is compared with the live records,
//! which gives a *step*: the *changes* that are still needed. The steps together are the *diff*
//! that the person approves. Sending it leaves a *record* of each operation in the *run*.
//!
//! Each part imports only from the parts above it in this table.
//!
//! | Part | Holds |
//! |---|---|
//! | `halt`, `folder` | The status words of results; the files and the lock under `.sdd/` |
//! | `batch/` | What the agent writes, and the rules that it must meet. Asks no server. |
//! | `run/` | How far each operation has got, on each target. Asks no server. |
//! | `plan`, `work` | A spec's batches; that plan together with a connection to its target |
//! | `change/` | A step and its changes, when two values are the same, and the calls for a step |
//! | `import/` | From a file to records for Odoo's importer, with a dry run |
//! | `diff/` | From a batch and the live records to steps and sentences. Changes nothing. |
//! | `send/` | Approving, applying and rehearsing. Only this part changes the user's records. |
//! | `promotion` | Which batches can go to another instance |
//! | `recovery/` | After a run: `reconcile`, `verify`, and planning an undo |

pub mod batch;
pub mod change;
pub mod diff;
mod folder;
pub mod halt;
pub mod import;
pub mod plan;
pub mod promotion;
pub mod recovery;
mod rights;
pub mod run;
pub mod send;
pub mod work;

pub use folder::{DIR, check_id, is_running};
