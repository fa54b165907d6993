//! What a comparison starts from.

use crate::data::image::Images;
use crate::functional::batch::Batch;
use crate::functional::run::Records;
use crate::functional::work::Work;

/// A batch, a way to read its target, and what the run knows of the batch there.
#[derive(Clone, Copy)]
pub struct DiffInput<'a> {
    pub work: &'a Work<'a>,
    pub images: &'a Images<'a>,
    pub batch: &'a Batch,
    pub known: &'a Records,
}

/// How far to believe the ids that the run has on file for an operation.
#[derive(Clone, Copy, PartialEq)]
pub enum KnownIds {
    /// To decide what to send. In a restored database an id may be another record's, so the id of
    /// an applied operation counts only while its record holds the values.
    Doubted,
    /// To check what was sent. The ids count whatever the records hold by now.
    Trusted,
}
