//! The time zone in which a file's times are read.

use odoo_client::users::{self, UTC};
use sdd_base::refuse;

use super::column::Times;
use super::options::Options;
use crate::data::image::Images;
use crate::error::{Result, refusal};

pub(super) struct TimeZone {
    pub name: String,
    /// How it was chosen, for the person.
    pub reading: String,
}

/// The rules of a zone that Odoo has named or accepted.
pub fn named(name: &str) -> Result<jiff::tz::TimeZone> {
    jiff::tz::TimeZone::get(name).map_err(|_| {
        refusal!("The plugin does not know the time zone {name}. Give another name for it.")
    })
}

/// `None` for a file without times. `columns` says how each column with times writes them.
pub(super) fn choose(
    images: &Images,
    columns: &[Times],
    options: &Options,
) -> Result<Option<TimeZone>> {
    if columns.is_empty() {
        return Ok(None);
    }
    let (name, why) = if !columns.contains(&Times::Local) {
        (UTC.to_owned(), "to which their own zones were converted")
    } else if let Some(name) = &options.timezone {
        users::require_time_zone(images.client, name)?;
        (name.clone(), "as options.timezone says")
    } else if let Some(name) = images.context.get("tz").and_then(|name| name.as_str()) {
        users::require_time_zone(images.client, name)?;
        (name.to_owned(), "as the batch's context says")
    } else {
        let why = "the zone of the user in Odoo; options.timezone gives another";
        (users::time_zone(images.client)?, why)
    };
    if columns.contains(&Times::WithOffset) && name != UTC {
        refuse!(
            "Some times in the file say their zone, as with Z or +02:00, and others do not. Write \
             them all in one way, or set options.timezone to UTC if the others are in UTC."
        );
    }
    let reading = format!("times in {name} ({why})");
    Ok(Some(TimeZone { name, reading }))
}
