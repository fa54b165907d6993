//! A browser's request to Odoo, which the plugin passes on.

pub struct PageRequest<'a> {
    pub method: &'a str,
    /// With its query. It starts with a slash.
    pub path: &'a str,
    pub content_type: &'a str,
    pub body: &'a [u8],
}

#[derive(Clone)]
pub struct PageAnswer {
    pub status: u16,
    /// Only those of [`PageAnswer::HEADERS`].
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl PageAnswer {
    /// The browser gets no others, and so no cookie.
    pub const HEADERS: [&str; 2] = ["Content-Type", "Location"];
}
