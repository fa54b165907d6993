//! The policy: the verdict on every tool call.
//!
//! The host asks for it before each call, on its own thread, so it waits for no file lock and asks
//! nobody. For the plugin's own tools it is asked again inside the call, whatever the host did.

mod arguments;
mod edits;
mod effect;
mod files;
mod host_call;
mod host_tools;
mod judgement;
mod judges;
mod patch;
mod policy;
mod project_view;
mod scope;
mod shell;
mod stamps;
mod unknown;
mod verdict;
mod views;

pub use self::arguments::Arguments;
pub use self::effect::{DirectCall, Effect};
pub use self::judgement::{Call, Judgement, judge};
pub use self::project_view::{View, looks_like_odoo};
pub use self::scope::SpecScope;
pub use self::stamps::Stamps;
pub use self::verdict::Verdict;
pub use self::views::Views;
