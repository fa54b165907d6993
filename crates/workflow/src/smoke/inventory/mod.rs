//! What an installed module has added or extended, as the database has it.
//!
//! The database is asked and not the source, because it has each view with its place in the
//! inheritance, and each action with the views that Odoo picks for it.

mod reader;
mod screen;

use std::collections::{BTreeSet, HashMap};

use odoo_client::{Client, Fault};
use sdd_base::regex;
use serde_json::json;

use self::reader::{
    CLIENT_ACTIONS, CRONS, MENUS, MODELS, REPORTS, Reader, SERVER_ACTIONS, VIEWS, WINDOWS, id_of,
    text_of,
};
pub use self::screen::{Runnable, Screen, Share, View, Window};

pub struct Inventory {
    pub module: String,
    pub screens: Vec<Screen>,
    pub reports: Vec<Runnable>,
    pub bound_actions: Vec<Runnable>,
    pub crons: Vec<Runnable>,
    /// The names of the fields, buttons and filters in the module's views, and of its own fields
    /// and models.
    pub names: BTreeSet<String>,
    /// The names of the XML ids of the views to which no menu leads.
    pub unreached: Vec<String>,
    /// The name of the XML id of one of the module's views, by model and type.
    pub views: HashMap<(String, String), String>,
}

impl Inventory {
    pub fn read(client: &Client, module: &str) -> Result<Self, Fault> {
        let reader = Reader::new(client, module)?;
        let mut inventory = Self {
            module: module.to_owned(),
            screens: Vec::new(),
            reports: reader.runnables(
                REPORTS,
                json!([]),
                &["model", "report_name", "report_type", "binding_model_id"],
            )?,
            bound_actions: Vec::new(),
            crons: reader.runnables(CRONS, json!([]), &[])?,
            names: reader.own_names()?,
            unreached: Vec::new(),
            views: HashMap::new(),
        };
        for model in [WINDOWS, SERVER_ACTIONS] {
            let is_bound = json!([["binding_model_id", "!=", false]]);
            inventory
                .bound_actions
                .extend(reader.runnables(model, is_bound, &[])?);
        }
        inventory.add_own_actions(&reader)?;
        inventory.add_views(&reader)?;
        inventory.add_extended_models(&reader)?;
        Ok(inventory)
    }

    pub fn menus(&self) -> Vec<i64> {
        self.screens
            .iter()
            .filter_map(|screen| screen.menu)
            .collect()
    }

    /// The models of which a record is needed.
    pub fn models(&self) -> BTreeSet<&String> {
        let shown = self
            .screens
            .iter()
            .filter_map(|screen| Some(&screen.window.as_ref()?.model));
        shown
            .chain(
                self.reports
                    .iter()
                    .filter_map(|report| report.model.as_ref()),
            )
            .collect()
    }

    /// The module's menus, and those of its actions that need no record to start from.
    fn add_own_actions(&mut self, reader: &Reader) -> Result<(), Fault> {
        let mut seen = BTreeSet::new();
        for menu in &reader.menus {
            let anchor = reader
                .name_of(&menu.kind, menu.action)
                .or(reader.name_of(MENUS, menu.id));
            let is_screen = [WINDOWS, CLIENT_ACTIONS, SERVER_ACTIONS].contains(&menu.kind.as_str());
            let Some(anchor) = anchor.filter(|_| is_screen) else {
                continue;
            };
            seen.insert(menu.action);
            let window = reader.windows(json!([["id", "=", menu.action]]))?.pop();
            self.screens.push(reader.screen(
                Some(menu),
                menu.action,
                window.map(|row| row.window),
                anchor,
            ));
        }
        for row in reader.windows(json!([["id", "in", reader.ids(WINDOWS)]]))? {
            let Window {
                context, domain, ..
            } = &row.window;
            let needs_record = row.is_bound || uses_a_record(context) || uses_a_record(domain);
            if seen.contains(&row.id) || needs_record || row.window.is_single_form {
                continue;
            }
            // A view of its own may be made for another client, such as the portal.
            if !reader.has_default_views(&row.window)? {
                continue;
            }
            let anchor = reader.name_of(WINDOWS, row.id).unwrap_or_default();
            self.screens
                .push(reader.screen(None, row.id, Some(row.window), anchor));
        }
        Ok(())
    }

    /// A screen for each of the module's views that none shows yet.
    fn add_views(&mut self, reader: &Reader) -> Result<(), Fault> {
        let domain = json!([
            ["id", "in", reader.ids(VIEWS)],
            ["type", "!=", "qweb"],
            ["active", "=", true]
        ]);
        for row in reader.rows(VIEWS, domain, &["model", "type", "mode", "inherit_id"])? {
            let anchor = reader
                .name_of(VIEWS, id_of(&row["id"]).unwrap_or_default())
                .unwrap_or_default();
            let view = reader.base_view(row)?;
            self.views
                .insert((view.model.clone(), view.kind.clone()), anchor.to_owned());
            let shows_it = |screen: &Screen| {
                screen
                    .window
                    .as_ref()
                    .is_some_and(|window| view.is_in(window))
            };
            if self.screens.iter().any(shows_it) {
                continue;
            }
            match reader.way_to(&view, anchor)? {
                Some(screen) => self.merge(screen),
                // A dialog is tried behind the button or the action that opens it.
                None if reader.is_dialog(&view.model)? => {}
                None => self.unreached.push(anchor.to_owned()),
            }
        }
        Ok(())
    }

    /// Another app's form shows whether the module's Python or a record rule has broken its model.
    fn add_extended_models(&mut self, reader: &Reader) -> Result<(), Fault> {
        let ruled = reader.ruled_models()?;
        let models = [reader.ids(MODELS), ruled.clone()].concat();
        let domain = json!([["id", "in", models], ["transient", "=", false]]);
        for row in reader.rows(MODELS, domain, &["model"])? {
            let model = text_of(&row["model"]);
            let has_form = |window: &Window| window.model == model && window.has("form");
            if self
                .screens
                .iter()
                .filter_map(|screen| screen.window.as_ref())
                .any(has_form)
            {
                continue;
            }
            let Some(view) = reader.default_view(&model, "form")? else {
                continue;
            };
            if let Some(mut screen) = reader.through_a_menu(&view, "")? {
                let is_ruled = id_of(&row["id"]).is_some_and(|id| ruled.contains(&id));
                screen.share = if is_ruled { Share::Part } else { Share::Code };
                self.merge(screen);
            }
        }
        Ok(())
    }

    /// Two views of one action are opened on one visit.
    fn merge(&mut self, screen: Screen) {
        let same = self
            .screens
            .iter_mut()
            .find(|known| known.action == screen.action);
        match same
            .and_then(|known| known.window.as_mut())
            .zip(screen.window.clone())
        {
            Some((known, more)) => {
                let new: Vec<_> = more
                    .views
                    .into_iter()
                    .filter(|view| !known.views.contains(view))
                    .collect();
                known.views.extend(new);
            }
            None => self.screens.push(screen),
        }
    }
}

/// Whether an action's context or domain has a name that only a button on some record gives it.
fn uses_a_record(code: &str) -> bool {
    let without_texts = regex!(r#"'[^']*'|"[^"]*""#).replace_all(code, "");
    code.contains("active_id") || regex!(r"\b\w+_ids?\b|\bid\b").is_match(&without_texts)
}
