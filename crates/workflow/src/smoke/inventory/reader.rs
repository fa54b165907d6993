//! Reads a module's menus, actions and views from the database.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::{Call, Client, Fault, Object, settings};
use sdd_base::regex;
use serde_json::{Value, json};

use super::screen::{Runnable, Screen, Share, View, Window};

pub const MENUS: &str = "ir.ui.menu";
pub const WINDOWS: &str = "ir.actions.act_window";
pub const CLIENT_ACTIONS: &str = "ir.actions.client";
pub const SERVER_ACTIONS: &str = "ir.actions.server";
pub const REPORTS: &str = "ir.actions.report";
pub const VIEWS: &str = "ir.ui.view";
pub const CRONS: &str = "ir.cron";
pub const MODELS: &str = "ir.model";
const RULES: &str = "ir.rule";
/// From Odoo 20 on, a record rule is an access right that has a domain.
const ACCESS: &str = "ir.access";
pub const FIELDS: &str = "ir.model.fields";

pub struct Menu {
    pub id: i64,
    pub path: String,
    /// The model of its action.
    pub kind: String,
    pub action: i64,
}

pub struct WindowRow {
    pub id: i64,
    pub window: Window,
    pub is_bound: bool,
}

/// A view that an action can name, as opposed to one that extends another.
pub struct BaseView {
    pub id: i64,
    pub model: String,
    pub kind: String,
    is_default: bool,
}

impl BaseView {
    pub fn is_picked_by(&self, named: Option<i64>) -> bool {
        named.map_or(self.is_default, |id| id == self.id)
    }

    pub fn is_in(&self, window: &Window) -> bool {
        let is_it = |(id, kind): &View| *kind == self.kind && self.is_picked_by(*id);
        let is_search = self.kind == "search"
            && !window.is_single_form
            && self.is_picked_by(window.search_view);
        window.model == self.model && (is_search || window.views.iter().any(is_it))
    }
}

pub struct Reader<'a> {
    client: &'a Client<'a>,
    module: &'a str,
    /// The names of the module's XML ids, by model and by record.
    own: HashMap<String, BTreeMap<i64, String>>,
    /// Each menu that has an action, the shortest path first.
    pub menus: Vec<Menu>,
    /// The models that the module was the first to define.
    own_models: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    pub fn new(client: &'a Client<'a>, module: &'a str) -> Result<Self, Fault> {
        let mut reader = Self {
            client,
            module,
            own: HashMap::new(),
            menus: Vec::new(),
            own_models: BTreeSet::new(),
        };
        let kinds = [
            MENUS,
            WINDOWS,
            CLIENT_ACTIONS,
            SERVER_ACTIONS,
            REPORTS,
            VIEWS,
            CRONS,
            MODELS,
            FIELDS,
            RULES,
            ACCESS,
        ];
        let domain = json!([["module", "=", module], ["model", "in", kinds]]);
        for row in reader.rows("ir.model.data", domain, &["model", "res_id", "name"])? {
            let of_model = reader.own.entry(text_of(&row["model"])).or_default();
            of_model.insert(
                id_of(&row["res_id"]).unwrap_or_default(),
                text_of(&row["name"]),
            );
        }
        let has_action = json!([["action", "!=", false], ["active", "=", true]]);
        for row in reader.rows(MENUS, has_action, &["action", "complete_name"])? {
            let action = text_of(&row["action"]);
            if let Some((kind, id)) = action.split_once(',') {
                reader.menus.push(Menu {
                    id: id_of(&row["id"]).unwrap_or_default(),
                    path: text_of(&row["complete_name"]).replace('/', " → "),
                    kind: kind.to_owned(),
                    action: id.parse().unwrap_or_default(),
                });
            }
        }
        reader
            .menus
            .sort_by_key(|menu| menu.path.matches('→').count());
        let defined = reader.first_defined(MODELS)?;
        let rows = reader.rows(MODELS, json!([["id", "in", defined]]), &["model"])?;
        reader.own_models = rows.iter().map(|row| text_of(&row["model"])).collect();
        Ok(reader)
    }

    pub fn rows(&self, model: &str, domain: Value, fields: &[&str]) -> Result<Vec<Value>, Fault> {
        let context = Object::from_iter([
            ("active_test".to_owned(), false.into()),
            ("ir.ui.menu.full_list".to_owned(), true.into()),
        ]);
        self.client
            .fetch(&Call::search_read(model, domain, fields).under(&context))
    }

    /// The ids of the models for which the module has a record rule.
    pub fn ruled_models(&self) -> Result<Vec<i64>, Fault> {
        let (model, domain_field) = if self.client.version()?.has_merged_access() {
            (ACCESS, "domain")
        } else {
            (RULES, "domain_force")
        };
        let domain = json!([["id", "in", self.ids(model)], [domain_field, "!=", false]]);
        let rules = self.rows(model, domain, &["model_id"])?;
        Ok(rules
            .iter()
            .filter_map(|rule| id_of(&rule["model_id"]))
            .collect())
    }

    pub fn ids(&self, model: &str) -> Vec<i64> {
        self.own
            .get(model)
            .into_iter()
            .flat_map(BTreeMap::keys)
            .copied()
            .collect()
    }

    pub fn name_of(&self, model: &str, id: i64) -> Option<&str> {
        Some(self.own.get(model)?.get(&id)?)
    }

    /// Each module that extends a model or a field gives it an XML id too.
    pub fn first_defined(&self, model: &str) -> Result<Vec<i64>, Fault> {
        let domain = json!([["model", "=", model], ["res_id", "in", self.ids(model)]]);
        let mut rows = self.rows("ir.model.data", domain, &["res_id", "module"])?;
        rows.sort_by_key(|row| (id_of(&row["res_id"]), id_of(&row["id"])));
        rows.dedup_by_key(|row| id_of(&row["res_id"]));
        rows.retain(|row| row["module"] == self.module);
        Ok(rows
            .iter()
            .filter_map(|row| id_of(&row["res_id"]))
            .collect())
    }

    pub fn own_names(&self) -> Result<BTreeSet<String>, Fault> {
        let mut names = self.own_models.clone();
        let added = json!([
            ["id", "in", self.first_defined(FIELDS)?],
            ["model", "not in", self.own_models]
        ]);
        names.extend(
            self.rows(FIELDS, added, &["name"])?
                .iter()
                .map(|row| text_of(&row["name"])),
        );
        let foreign = json!([
            ["id", "in", self.ids(VIEWS)],
            ["type", "!=", "qweb"],
            ["model", "not in", self.own_models]
        ]);
        for row in self.rows(VIEWS, foreign, &["arch_db"])? {
            let arch = text_of(&row["arch_db"]);
            let elements = regex!(r#"<(?:field|button|filter|a)\b[^>]*?\bname="([^"]+)"[^>]*>"#)
                .captures_iter(&arch);
            // An element with a position only says where the others go.
            let added = elements.filter(|found| !found[0].contains(" position="));
            names.extend(added.map(|found| found[1].to_owned()));
        }
        Ok(names)
    }

    pub fn runnables(
        &self,
        model: &str,
        mut domain: Value,
        more: &[&str],
    ) -> Result<Vec<Runnable>, Fault> {
        if let Some(terms) = domain.as_array_mut() {
            terms.push(json!(["id", "in", self.ids(model)]));
        }
        let rows = self.rows(model, domain, &[&["name"], more].concat())?;
        let runnable = |row: &Value| {
            let id = id_of(&row["id"]).unwrap_or_default();
            let is_page = row["report_type"] == "qweb-pdf" || row["report_type"] == "qweb-html";
            Runnable {
                id,
                name: text_of(&row["name"]),
                anchor: self.name_of(model, id).unwrap_or_default().to_owned(),
                model: row["model"].as_str().map(str::to_owned),
                is_in_menu: id_of(&row["binding_model_id"]).is_some(),
                page: is_page.then(|| text_of(&row["report_name"])),
            }
        };
        Ok(rows.iter().map(runnable).collect())
    }

    pub fn windows(&self, domain: Value) -> Result<Vec<WindowRow>, Fault> {
        let fields = [
            "res_model",
            "views",
            "search_view_id",
            "context",
            "domain",
            "target",
            "res_id",
            "binding_model_id",
        ];
        let window_row = |row: &Value| {
            let pairs = row["views"].as_array().into_iter().flatten();
            let views: Vec<View> = pairs
                .map(|pair| (id_of(&pair[0]), view_type(&pair[1])))
                .collect();
            let starts_with_form = views.first().is_some_and(|(_, kind)| kind == "form");
            WindowRow {
                id: id_of(&row["id"]).unwrap_or_default(),
                is_bound: id_of(&row["binding_model_id"]).is_some(),
                window: Window {
                    model: text_of(&row["res_model"]),
                    is_single_form: starts_with_form
                        && (views.len() == 1 || row["target"] == "new"),
                    views,
                    search_view: id_of(&row["search_view_id"]),
                    context: text_of(&row["context"]),
                    domain: text_of(&row["domain"]),
                },
            }
        };
        Ok(self
            .rows(WINDOWS, domain, &fields)?
            .iter()
            .map(window_row)
            .collect())
    }

    pub fn screen(
        &self,
        menu: Option<&Menu>,
        action: i64,
        window: Option<Window>,
        anchor: &str,
    ) -> Screen {
        let is_own_model = window
            .as_ref()
            .is_none_or(|window| self.own_models.contains(&window.model));
        Screen {
            step: match menu {
                Some(menu) => format!("open {}", menu.path),
                None => format!("open the action {anchor}"),
            },
            menu: menu.map(|menu| menu.id),
            action: action.into(),
            window,
            share: if is_own_model {
                Share::All
            } else {
                Share::Part
            },
            anchor: anchor.to_owned(),
        }
    }

    pub fn base_view(&self, mut row: Value) -> Result<BaseView, Fault> {
        while row["mode"] == "extension" {
            let parent = json!([["id", "=", id_of(&row["inherit_id"])]]);
            row = self
                .rows(VIEWS, parent, &["model", "type", "mode", "inherit_id"])?
                .pop()
                .unwrap_or_default();
        }
        let id = id_of(&row["id"]).unwrap_or_default();
        let model = text_of(&row["model"]);
        let default = self.default_view(&model, &text_of(&row["type"]))?;
        Ok(BaseView {
            id,
            model,
            kind: view_type(&row["type"]),
            is_default: default.is_some_and(|view| view.id == id),
        })
    }

    pub fn default_view(&self, model: &str, kind: &str) -> Result<Option<BaseView>, Fault> {
        let domain = json!([
            ["model", "=", model],
            ["type", "=", kind],
            ["mode", "=", "primary"]
        ]);
        let ids: Vec<i64> = self
            .client
            .fetch(&Call::search(VIEWS, domain).kwarg("limit", 1))?;
        Ok(ids.first().map(|id| BaseView {
            id: *id,
            model: model.to_owned(),
            kind: view_type(&kind.into()),
            is_default: true,
        }))
    }

    pub fn has_default_views(&self, window: &Window) -> Result<bool, Fault> {
        for (named, kind) in &window.views {
            let default = self.default_view(&window.model, kind)?;
            if default.is_some_and(|view| !view.is_picked_by(*named)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is_dialog(&self, model: &str) -> Result<bool, Fault> {
        let domain = json!([["model", "=", model], ["transient", "=", true]]);
        Ok(model != settings::MODEL && !self.rows(MODELS, domain, &["id"])?.is_empty())
    }

    /// A view that is neither in a menu nor the default one may need the context of some button.
    pub fn way_to(&self, view: &BaseView, anchor: &str) -> Result<Option<Screen>, Fault> {
        if let Some(screen) = self.through_a_menu(view, anchor)? {
            return Ok(Some(screen));
        }
        if !view.is_default || self.is_dialog(&view.model)? {
            return Ok(None);
        }
        let kind = if view.kind == "search" {
            "list"
        } else {
            &view.kind
        };
        let window = Window {
            model: view.model.clone(),
            views: vec![(None, kind.to_owned())],
            search_view: None,
            context: String::new(),
            domain: String::new(),
            is_single_form: false,
        };
        let mut screen = self.screen(None, 0, Some(window), anchor);
        screen.step = format!("open the view {anchor}");
        screen.action = json!({
            "type": WINDOWS,
            "name": view.model,
            "res_model": view.model,
            "views": [[false, kind]],
        });
        Ok(Some(screen))
    }

    /// The first menu that shows the view, with that view alone.
    pub fn through_a_menu(&self, view: &BaseView, anchor: &str) -> Result<Option<Screen>, Fault> {
        let mut rows = self.windows(json!([["res_model", "=", view.model]]))?;
        rows.retain(|row| view.is_in(&row.window));
        for menu in &self.menus {
            if let Some(row) = rows.iter().find(|row| row.id == menu.action) {
                let mut window = row.window.clone();
                if view.kind == "search" {
                    window.views.truncate(1);
                } else {
                    window.views.retain(|(_, kind)| *kind == view.kind);
                }
                return Ok(Some(self.screen(Some(menu), row.id, Some(window), anchor)));
            }
        }
        Ok(None)
    }
}

/// Of a many2one, or of an id that may be false.
pub fn id_of(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value[0].as_i64())
}

pub fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The web client has always called a tree a list.
pub fn view_type(kind: &Value) -> String {
    text_of(kind).replace("tree", "list")
}
