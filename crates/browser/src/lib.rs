//! A headless Chromium that has no network. Its caller answers each request to one origin, and any
//! other request fails. So no page can reach another host, and the browser never holds a cookie.

mod error;
mod page;
mod pipe;
mod process;

pub use error::{Error, Result};
pub use page::{Page, Reply, Request, Site};
pub use process::find;
