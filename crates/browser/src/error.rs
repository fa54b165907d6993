//! What can go wrong with the browser.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Chromium could not be started: {0}")]
    NotStarted(String),
    #[error("Chromium has ended unexpectedly. {0}")]
    Ended(String),
    #[error("Chromium has refused a command: {0}")]
    Refused(String),
    /// A script keeps the page busy.
    #[error("The page has not answered for {0} seconds.")]
    Frozen(u64),
    #[error("The call was cancelled.")]
    Cancelled,
    /// The site could not answer.
    #[error("{0}")]
    Site(String),
}
