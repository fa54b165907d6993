//! Why an element of an inheriting view was not applied.

use crate::addons::xml::Element;

pub enum Problem {
    /// Nothing in the parent view matches it.
    NotLocated,
    /// Why Odoo refuses the element.
    Invalid(String),
    /// Its effect cannot be told, so neither can that of any later one.
    Unsupported,
}

pub struct Failure<'a> {
    pub spec: Element<'a>,
    pub problem: Problem,
}

impl<'a> Failure<'a> {
    pub(super) fn not_located(spec: Element<'a>) -> Self {
        let problem = Problem::NotLocated;
        Self { spec, problem }
    }

    pub(super) fn invalid(spec: Element<'a>, why: impl Into<String>) -> Self {
        let problem = Problem::Invalid(why.into());
        Self { spec, problem }
    }

    pub(super) fn unsupported(spec: Element<'a>) -> Self {
        let problem = Problem::Unsupported;
        Self { spec, problem }
    }
}
