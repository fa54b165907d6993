//! Where a server is, when its URL may have been copied from the browser.

use std::sync::OnceLock;

use sdd_base::regex;

/// `https://example.com/odoo` is a page of the web client, or a server that a proxy has put under
/// that path. Only asking tells which, so the URL counts as it is given until no Odoo answers there.
pub struct Address {
    given: String,
    found: OnceLock<String>,
}

impl Address {
    pub fn new(given: &str) -> Self {
        Self {
            given: given.to_owned(),
            found: OnceLock::new(),
        }
    }

    /// The URL to which requests go.
    pub fn current(&self) -> &str {
        self.found.get().unwrap_or(&self.given)
    }

    /// The URLs at which to look for the server, the longest first.
    pub fn candidates(&self) -> Vec<&str> {
        if let Some(found) = self.found.get() {
            return vec![found];
        }
        let given = self.given.as_str();
        let origin = regex!(r"^\w+://[^/]+").find(given);
        let path_start = origin.map_or(0, |origin| origin.end());
        let pages = regex!(r"/(odoo|web)\b").find_iter(&given[path_start..]);
        let mut candidates: Vec<_> = pages
            .map(|page| given.split_at(path_start + page.start()))
            .filter(|(_, page)| regex!(r"^/(odoo|web)(/|$)").is_match(page))
            .map(|(server, _)| server)
            .collect();
        candidates.push(given);
        candidates.reverse();
        candidates
    }

    pub fn is_certain(&self) -> bool {
        self.candidates().len() == 1
    }

    pub fn settle_on(&self, url: &str) {
        self.found.get_or_init(|| url.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_of_the_web_client_leads_to_its_server() {
        let others = |url| Address::new(url).candidates()[1..].join(" ");
        assert_eq!(others("https://a.example/odoo"), "https://a.example");
        assert_eq!(others("https://a.example/web/login"), "https://a.example");
        assert_eq!(
            others("https://a.example/odoo/web"),
            "https://a.example/odoo https://a.example"
        );
        assert_eq!(
            others("https://odoo/erp/odoo/contacts/7"),
            "https://odoo/erp"
        );
        for server in [
            "https://web",
            "https://a.example/odoo-test",
            "https://odoo.example/erp",
        ] {
            assert!(Address::new(server).is_certain(), "{server}");
        }
    }
}
