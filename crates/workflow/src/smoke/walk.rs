//! Opens each screen in the browser, as each user.

use odoo_client::companion::sandbox::User;
use sdd_base::text;
use sdd_browser::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use super::blame::Source;
use super::browser::{Browser, Seen};
use super::inventory::{Inventory, Screen, Share, Window};
use super::problem::{Cause, Problem};
use super::report::{FAULT_TITLE, Log};

/// More tabs than any form has.
const MAX_TABS: usize = 30;

/// Debug mode checks the props of each component, and shows more fields.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Debug,
    Plain,
}

/// An entry of a search view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Search {
    name: String,
    label: String,
    is_field: bool,
    /// With it, the action opens with that entry chosen.
    context: Value,
}

pub fn run(
    browser: &mut Browser,
    inventory: &Inventory,
    source: &Source,
    users: &[User],
    log: &mut Log,
) {
    let (administrator, members) = users.split_first().expect("there is a user");
    let mut visits = vec![(administrator, Mode::Debug)];
    visits.extend(members.iter().map(|member| (member, Mode::Plain)));
    if members.is_empty() {
        visits.push((administrator, Mode::Plain));
    }
    for (user, mode) in visits {
        let mut walk = Walk {
            browser,
            inventory,
            source,
            log,
            user,
            mode,
            is_administrator: user.id == administrator.id,
            needs_reload: false,
        };
        if let Err(error) = walk.all() {
            log.leave_out(format!(
                "The rest of the screens, as {}. {error}",
                user.label
            ));
            break;
        }
    }
    let mut hosts = browser.foreign_hosts();
    hosts.retain(|host| source.mentions(host));
    hosts.sort();
    hosts.dedup();
    if !hosts.is_empty() {
        log.not_tried.push(format!(
            "What the module loads from {}.",
            text::list(hosts, 5)
        ));
    }
}

/// One user's visit.
struct Walk<'w, 'b, 'l> {
    browser: &'w mut Browser<'b>,
    inventory: &'w Inventory,
    source: &'w Source,
    log: &'w mut Log<'l>,
    user: &'w User,
    mode: Mode,
    is_administrator: bool,
    /// After a fault, the web client may be in any state.
    needs_reload: bool,
}

/// Where a step belongs.
struct Place<'a> {
    steps: Vec<String>,
    anchor: &'a str,
    clue: &'a str,
    share: Share,
}

impl<'a> Place<'a> {
    fn then(&self, step: String, clue: &'a str) -> Self {
        let steps = [self.steps.clone(), vec![step]].concat();
        Self {
            steps,
            clue,
            ..*self
        }
    }
}

type Walked<T = ()> = Result<T, Error>;

impl<'w> Walk<'w, '_, '_> {
    /// The next step, whose faults are shown at the module's own view of that type if it has one.
    fn in_view<'p>(&self, window: &Window, kind: &str, place: &Place<'p>, step: String) -> Place<'p>
    where
        'w: 'p,
    {
        let view = self
            .inventory
            .views
            .get(&(window.model.clone(), kind.to_owned()));
        Place {
            anchor: view.map_or(place.anchor, String::as_str),
            ..place.then(step, "")
        }
    }

    fn all(&mut self) -> Walked {
        self.browser.become_user(self.user.id)?;
        if !self.start()? {
            let why = format!(
                "Each screen, as {}: the web client does not start.",
                self.user.label
            );
            self.log.leave_out(why);
            return Ok(());
        }
        for screen in &self.inventory.screens {
            if self.reaches(screen) && self.log.begin(self.user, &screen.step) {
                self.screen(screen)?;
            }
        }
        if self.mode == Mode::Debug {
            self.other_pages()?;
        }
        Ok(())
    }

    fn reaches(&mut self, screen: &Screen) -> bool {
        let is_in_menu = screen.menu.map(|menu| self.user.menus.contains(&menu));
        // In a sandbox the administrator has been given the module's groups.
        if self.is_administrator && self.browser.is_in_sandbox() {
            return true;
        }
        if self.is_administrator && is_in_menu == Some(false) {
            let why = format!(
                "{}: {} does not have that menu.",
                screen.step, self.user.label
            );
            self.log.not_tried.push(why);
        }
        is_in_menu.unwrap_or(self.is_administrator)
    }

    /// Whether the web client has started.
    fn start(&mut self) -> Walked<bool> {
        let (path, step) = match self.mode {
            Mode::Debug => ("/web?debug=1", "open Odoo in debug mode"),
            Mode::Plain => ("/web?debug=0", "open Odoo"),
        };
        let mut seen = self.browser.start(path)?;
        // It may only have been slow, or have waited for the browser's own storage.
        if seen.value["isReady"] != true && seen.causes.is_empty() {
            self.browser.become_user(self.user.id)?;
            seen = self.browser.start(path)?;
        }
        let is_ready = seen.value["isReady"] == true;
        if !is_ready && seen.causes.is_empty() {
            seen.causes
                .push(Cause::Client("The page stays blank.".to_owned()));
        }
        // The first app has opened by itself, and is not what is being tried.
        seen.held_back.clear();
        let place = Place {
            steps: vec![step.to_owned()],
            anchor: "",
            clue: "",
            share: Share::Code,
        };
        self.note(&place, seen)?;
        self.needs_reload = false;
        Ok(is_ready)
    }

    /// Notes what a step has shown, and gives the driver's value if nothing went wrong.
    fn note(&mut self, place: &Place, mut seen: Seen) -> Walked<Option<Value>> {
        self.log.tried += 1;
        let own_folder = format!("/{}/", self.inventory.module);
        for path in seen
            .missing
            .iter()
            .filter(|path| path.starts_with(&own_folder))
        {
            seen.causes
                .push(Cause::Client(format!("The server has no \"{path}\".")));
        }
        if !seen.held_back.is_empty() {
            let calls = text::list(&seen.held_back, 3);
            let steps = place.steps.join(", ");
            self.log.not_tried.push(format!(
                "{steps}: it calls {calls}, which may change something."
            ));
        } else if seen.causes.is_empty() {
            return Ok(Some(seen.value));
        }
        self.needs_reload = true;
        if self.log.wants_picture_of(&seen.causes) {
            let title = format!("{FAULT_TITLE}{}", place.steps.join(", "));
            self.log.add_picture(title, self.browser.screenshot()?);
        }
        for cause in seen.causes {
            self.log.problems.push(Problem {
                user: self.user.label.clone(),
                steps: place.steps.clone(),
                cause,
                anchor: place.anchor.to_owned(),
                clue: place.clue.to_owned(),
                share: place.share,
            });
        }
        Ok(None)
    }

    fn step(&mut self, place: &Place, function: &str, order: Value) -> Walked<Option<Value>> {
        if self.needs_reload && !self.start()? {
            return Ok(None);
        }
        let seen = self.browser.drive(function, order)?;
        self.note(place, seen)
    }

    /// Whether the view has opened without a fault.
    fn open(&mut self, screen: &Screen, place: &Place, mut order: Value) -> Walked<bool> {
        order["action"] = screen.action.clone();
        let Some(value) = self.step(place, "open", order)? else {
            return Ok(false);
        };
        Ok(value["hasNoRecord"] != true)
    }

    fn take_picture(&mut self, screen: &Screen, place: &Place) -> Walked {
        let title = place.steps.join(", ");
        if self.mode == Mode::Plain && screen.share != Share::Code && self.log.wants_picture(&title)
        {
            self.log.add_picture(title, self.browser.screenshot()?);
        }
        Ok(())
    }

    fn screen(&mut self, screen: &Screen) -> Walked {
        let place = Place {
            steps: vec![screen.step.clone()],
            anchor: &screen.anchor,
            clue: "",
            share: screen.share,
        };
        let Some(window) = screen
            .window
            .as_ref()
            .filter(|window| !window.is_single_form)
        else {
            if self.open(screen, &place, json!({}))? {
                self.take_picture(screen, &place)?;
                self.form(screen, &place)?;
            }
            return Ok(());
        };
        self.browser.drive("forgetRecord", json!({}))?;
        let mut first_working = None;
        for (_, kind) in window.views.iter().filter(|(_, kind)| kind != "form") {
            let place = self.in_view(window, kind, &place, format!("switch to the {kind} view"));
            if self.open(screen, &place, json!({ "viewType": kind }))? && first_working.is_none() {
                first_working = Some(kind);
                self.take_picture(screen, &place)?;
            }
        }
        if window.has("form") {
            self.forms(screen, window, &place)?;
        }
        match first_working.filter(|kind| !screen.is_made_up() || *kind == "list") {
            Some(kind) => self.searches(screen, window, kind, &place),
            None => Ok(()),
        }
    }

    fn forms(&mut self, screen: &Screen, window: &Window, place: &Place) -> Walked {
        let existing = self.in_view(window, "form", place, "open a record".to_owned());
        if self.open(
            screen,
            &existing,
            json!({ "viewType": "form", "model": window.model }),
        )? {
            self.take_picture(screen, &existing)?;
            self.tabs(&existing, &mut |_, _| Ok(true))?;
        }
        if screen.is_made_up() {
            return Ok(());
        }
        let new = self.in_view(window, "form", place, "New".to_owned());
        let order = json!({
            "model": window.model,
            "views": window.views,
            "hasGetViews": self.browser.has_get_views,
        });
        let is_offered = self
            .step(&new, "offersNew", order)?
            .is_some_and(|value| value["isOffered"] == true);
        if is_offered && self.open(screen, &new, json!({ "viewType": "form" }))? {
            self.form(screen, &new)?;
        }
        Ok(())
    }

    /// Opens each dropdown of the form on show.
    fn form(&mut self, screen: &Screen, place: &Place) -> Walked {
        let mut opened = Vec::new();
        self.tabs(place, &mut |walk, place| {
            let names = walk.browser.drive("dropdowns", json!({}))?.value["names"].take();
            for name in serde_json::from_value::<Vec<String>>(names).unwrap_or_default() {
                if !walk.is_own(screen, &name) || opened.contains(&name) {
                    continue;
                }
                opened.push(name.clone());
                let place = place.then(format!("open the dropdown of {name}"), &name);
                if walk
                    .step(&place, "openDropdown", json!({ "name": name }))?
                    .is_none()
                {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Calls `on_each` for the form as it is, and then on each further tab, while all goes well.
    fn tabs(
        &mut self,
        place: &Place,
        on_each: &mut dyn FnMut(&mut Self, &Place) -> Walked<bool>,
    ) -> Walked {
        if !on_each(self, place)? {
            return Ok(());
        }
        for index in 1..MAX_TABS {
            let seen = self.browser.drive("openTab", json!({ "index": index }))?;
            let Some(label) = seen.value["label"].as_str() else {
                break;
            };
            let place = place.then(format!("open the tab \"{label}\""), "");
            if self.note(&place, seen)?.is_none() || !on_each(self, &place)? {
                break;
            }
        }
        Ok(())
    }

    fn is_own(&self, screen: &Screen, name: &str) -> bool {
        screen.share == Share::All || self.inventory.names.contains(name)
    }

    /// Each filter, grouping and text field of the search view.
    fn searches(&mut self, screen: &Screen, window: &Window, kind: &str, place: &Place) -> Walked {
        let order = json!({
            "model": window.model,
            "view": window.search_view,
            "hasGetViews": self.browser.has_get_views,
        });
        let Some(mut value) = self.step(place, "searches", order)? else {
            return Ok(());
        };
        let searches: Vec<Search> =
            serde_json::from_value(value["searches"].take()).unwrap_or_default();
        for Search {
            name,
            label,
            is_field,
            context,
        } in searches
        {
            // Several actions often share one search view.
            let key = format!(
                "{} {} {:?} {name} {is_field}",
                self.user.id, window.model, window.search_view
            );
            if !self.is_own(screen, &name) || !self.log.is_first_time(key) {
                continue;
            }
            let step = if is_field {
                format!("search {label} for \"a\"")
            } else {
                format!("choose the filter or grouping \"{label}\"")
            };
            let order = json!({ "viewType": kind, "context": context });
            self.open(screen, &place.then(step, &name), order)?;
        }
        Ok(())
    }

    /// The pages that have other bundles of assets than the web client: reports and the website.
    fn other_pages(&mut self) -> Walked {
        for report in &self.inventory.reports {
            let Some((page, model)) = report.page.as_ref().zip(report.model.as_ref()) else {
                continue;
            };
            let place = Place {
                steps: vec![format!("print \"{}\"", report.name)],
                anchor: &report.anchor,
                clue: "",
                share: Share::All,
            };
            let found = self
                .browser
                .drive("firstRecord", json!({ "model": model }))?
                .value;
            let Some(id) = found["id"].as_i64().filter(|_| report.is_in_menu) else {
                if !self.browser.is_in_sandbox() {
                    self.log.not_tried.push(format!(
                        "{}: it has no record, or is in no Print menu.",
                        place.steps[0]
                    ));
                }
                continue;
            };
            let mut seen = self.browser.visit(&format!("/report/html/{page}/{id}"))?;
            if self.browser.is_in_sandbox() {
                // The sandbox has rendered it already, and has the traceback.
                seen.causes
                    .retain(|cause| !cause.message().starts_with("HTTP "));
            }
            let title = place.steps.join(", ");
            if self.note(&place, seen)?.is_some() && self.log.wants_picture(&title) {
                self.log.add_picture(title, self.browser.screenshot()?);
            }
        }
        if self.source.has_frontend_assets {
            let place = Place {
                steps: vec!["open the login page".to_owned()],
                anchor: "",
                clue: "",
                share: Share::Code,
            };
            let seen = self.browser.visit("/web/login")?;
            self.note(&place, seen)?;
        }
        Ok(())
    }
}
