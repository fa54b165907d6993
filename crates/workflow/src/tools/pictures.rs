//! Saving screenshots: with the conversation's spec, or else among the plugin's own files.

use std::path::PathBuf;

use sdd_base::{AtPath, regex};

use crate::error::Result;
use crate::pipeline::Position;
use crate::project::Project;
use crate::store::files;

pub const DIR: &str = "pictures";
const NAME_CHARS: usize = 60;

/// A folder that holds the pictures of one run.
pub struct Album {
    dir: PathBuf,
    count: usize,
}

impl Album {
    /// The pictures of the last run with this name are removed.
    pub fn start(project: &Project, name: &str) -> Result<Self> {
        let position = Position::of(project);
        let inside = format!("{DIR}/{}", file_name(name));
        let dir = match position.writing_spec().and(position.spec_dir.as_ref()) {
            Some(spec_dir) => {
                files::refuse_links(spec_dir, &spec_dir.join(&inside))?;
                spec_dir.join(inside)
            }
            None => project.sdd_for_writing(inside)?,
        };
        files::remove(&dir)?;
        Ok(Self { dir, count: 0 })
    }

    pub fn add(&mut self, title: &str, png: &[u8]) -> Result<PathBuf> {
        self.count += 1;
        std::fs::create_dir_all(&self.dir).at("create", &self.dir)?;
        // A picture may show a customer's data.
        files::write(&self.dir.join(".gitignore"), "*\n", files::PRIVATE)?;
        let path = self
            .dir
            .join(format!("{:02}-{}.png", self.count, file_name(title)));
        files::write(&path, png, files::PRIVATE)?;
        Ok(path)
    }
}

fn file_name(title: &str) -> String {
    let plain = regex!(r"[^a-z0-9_]+")
        .replace_all(&title.to_lowercase(), "-")
        .into_owned();
    let end = plain.len().saturating_sub(NAME_CHARS);
    format!("{:x<1}", plain[end..].trim_matches('-'))
}
