//! A target, as the person is told of it.

use sdd_base::regex;
use serde::Serialize;

#[derive(Serialize)]
pub struct Place {
    url: String,
    pub db: String,
    pub environment: &'static str,
}

impl Place {
    /// Takes apart the name that records keep of their target. `None` for a check of the source,
    /// and for a record of the TypeScript plugin, which names no target.
    pub fn named(name: &str) -> Option<Self> {
        let parts = regex!(r"^url=(\S+) db=(.*) user=.* environment=(\w+)").captures(name)?;
        let (_, [url, db, stage]) = parts.extract();
        let environment = match stage {
            "dev" => "dev",
            "staging" => "staging",
            _ => "production",
        };
        Some(Self {
            url: url.to_owned(),
            db: db.to_owned(),
            environment,
        })
    }
}
