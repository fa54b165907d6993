//! Times as the project's files hold them: ISO 8601, UTC, milliseconds.

use std::path::Path;

use jiff::Timestamp;

const MILLIS_PER_MINUTE: i64 = 60_000;

pub fn now() -> String {
    in_minutes(0)
}

/// The time so many minutes from now, or before now for a negative number.
pub fn in_minutes(minutes: i64) -> String {
    let offset = minutes.saturating_mul(MILLIS_PER_MINUTE);
    let millis = Timestamp::now().as_millisecond().saturating_add(offset);
    let time = Timestamp::from_millisecond(millis.max(0)).unwrap_or(Timestamp::MAX);
    format!("{time:.3}")
}

/// When the file was last written. `None` if there is none.
pub fn written_at(path: &Path) -> Option<String> {
    let time = Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok()?;
    Some(format!("{time:.3}"))
}

/// The present time as part of a file name.
pub fn file_stamp() -> String {
    now().replace([':', '.'], "-")
}

/// Whether `time` is later than `minutes` from now. An unreadable time is not.
pub fn is_after(time: &str, minutes: i64) -> bool {
    let limit = Timestamp::now().as_millisecond() + minutes * MILLIS_PER_MINUTE;
    time.parse::<Timestamp>()
        .is_ok_and(|time| time.as_millisecond() > limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_milliseconds_and_compares_other_spellings() {
        let with_milliseconds = crate::regex!(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$");
        assert!(with_milliseconds.is_match(&now()));
        assert!(is_after(&in_minutes(2), 1));
        assert!(!is_after(&in_minutes(-1), 0));
        assert!(is_after("2999-01-01T00:00:00+02:00", 0));
        assert!(!is_after("tomorrow", 0));
    }
}
