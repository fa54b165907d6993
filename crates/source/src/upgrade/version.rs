//! A module's version, as Odoo compares it.

use std::fmt;

/// A module that is installed, and that Odoo is about to load again.
pub struct Installed {
    pub name: String,
    /// The version in the database.
    pub version: String,
}

/// Such as `19.0.1.2.0`. The first two parts are the series of Odoo.
#[derive(Clone, Debug)]
pub struct ModuleVersion {
    series: String,
    own: Vec<u64>,
}

impl ModuleVersion {
    /// From the database, where a version always has its series.
    pub fn installed(text: &str) -> Self {
        let mut parts = text.splitn(3, '.');
        let series: Vec<_> = parts.by_ref().take(2).collect();
        Self {
            series: series.join("."),
            own: numbers(parts.next().unwrap_or_default()),
        }
    }

    /// A manifest's version, which Odoo puts its series before unless it has that.
    pub fn in_same_series(&self, text: &str) -> Self {
        let own = text
            .strip_prefix(&format!("{}.", self.series))
            .unwrap_or(text);
        Self {
            series: self.series.clone(),
            own: numbers(own),
        }
    }

    pub fn next(&self) -> Self {
        let mut next = self.clone();
        if let Some(last) = next.own.last_mut() {
            *last = last.saturating_add(1);
        }
        next
    }

    /// What counts in a comparison. Zeros at the end do not.
    pub fn key(&self) -> Vec<u64> {
        let mut key = numbers(&self.series);
        key.extend_from_slice(&self.own);
        while key.last() == Some(&0) {
            key.pop();
        }
        key
    }
}

fn numbers(text: &str) -> Vec<u64> {
    let number = |part: &str| {
        part.trim_matches(|letter: char| !letter.is_ascii_digit())
            .parse()
    };
    text.split('.')
        .map(|part| number(part).unwrap_or(0))
        .collect()
}

impl fmt::Display for ModuleVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.series)?;
        for number in &self.own {
            write!(f, ".{number}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_by_number_and_get_the_series() {
        let installed = ModuleVersion::installed("19.0.1.9.0");
        let key = |text| installed.in_same_series(text).key();
        assert_eq!(key("1.9"), installed.key());
        assert!(key("19.0.1.10.0") > installed.key());
        assert_eq!(installed.next().to_string(), "19.0.1.9.1");
        let online = ModuleVersion::installed("saas~19.1.1.0");
        assert_eq!(online.in_same_series("1.2").to_string(), "saas~19.1.1.2");
    }
}
