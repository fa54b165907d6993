//! When the next request may go to a server that limits their rate.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use sdd_base::locked;

/// Odoo's cloud allows about one call a second.
const CLOUD_INTERVAL: Duration = Duration::from_secs(1);
/// So many calls in a row need not wait for that.
const CLOUD_BURST: u32 = 20;
/// For a server that asks for fewer requests, and does not say how long to wait.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(16);

/// Spaces the requests of all calls to one server.
pub struct Pace {
    interval: Duration,
    /// When all requests so far would have gone, with a whole interval between them.
    due: Mutex<Instant>,
}

impl Pace {
    pub fn for_host(host: &str) -> Self {
        let is_cloud = [".odoo.com", ".odoo.sh"]
            .iter()
            .any(|domain| host.ends_with(domain));
        Self {
            interval: if is_cloud {
                CLOUD_INTERVAL
            } else {
                Duration::ZERO
            },
            due: Mutex::new(Instant::now()),
        }
    }

    /// Takes the next turn, and gives the time until it comes.
    pub fn take_turn(&self, now: Instant) -> Duration {
        let mut due = locked(&self.due);
        *due = now.max(*due) + self.interval;
        due.duration_since(now)
            .saturating_sub(self.interval * CLOUD_BURST)
    }
}

/// How long to wait after HTTP 429. `Retry-After` holds seconds or a date. Without it, each pause is
/// about as long as those before it together, which took `waited`.
pub fn pause_after_refusal(
    retry_after: Option<&str>,
    waited: Duration,
    now: Timestamp,
) -> Duration {
    let asked = retry_after.and_then(|header| match header.trim().parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => {
            let end = DateTimeParser::new().parse_timestamp(header).ok()?;
            end.duration_since(now).try_into().ok()
        }
    });
    asked.unwrap_or(waited.min(LONGEST_PAUSE)).max(FIRST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waits_of_23_calls(pace: &Pace, now: Instant) -> Vec<u64> {
        (0..23).map(|_| pace.take_turn(now).as_secs()).collect()
    }

    #[test]
    fn on_odoos_cloud_calls_go_a_second_apart_after_the_first_20() {
        let cloud = Pace::for_host("shop.odoo.com");
        let now = Instant::now();
        assert_eq!(waits_of_23_calls(&cloud, now)[18..], [0, 0, 1, 2, 3]);
        let later = now + Duration::from_secs(60);
        assert_eq!(waits_of_23_calls(&cloud, later)[18..], [0, 0, 1, 2, 3]);

        let elsewhere = Pace::for_host("notodoo.com");
        assert_eq!(waits_of_23_calls(&elsewhere, Instant::now()), [0; 23]);
    }

    #[test]
    fn the_pause_is_what_retry_after_says_or_else_grows() {
        let now = "2026-03-04T10:00:00Z".parse().unwrap();
        let pause = |header, waited| {
            pause_after_refusal(header, Duration::from_secs(waited), now).as_secs_f32()
        };
        assert_eq!(pause(Some("7"), 0), 7.0);
        assert_eq!(pause(Some("Wed, 04 Mar 2026 10:00:30 GMT"), 0), 30.0);
        assert_eq!(pause(Some("Wed, 04 Mar 2026 09:00:00 GMT"), 0), 0.25);
        assert_eq!(pause(Some("0"), 0), 0.25);
        assert_eq!(pause(Some("soon"), 2), 2.0);
        assert_eq!(pause(None, 100), 16.0);
    }
}
