//! The elements of a file's views, each with its model and the kind of view around it.

use odoo_facts::changes::Subject;
use roxmltree::Node;

use super::markup::{self, children, tag};
use super::xpath;
use crate::addons::views::tree::Tree;
use crate::port::job::Job;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Area {
    List,
    Form,
    Search,
    Kanban,
    Other,
    Unknown,
}

/// What surrounds an element in the whole view.
#[derive(Clone)]
pub struct Context {
    pub model: Option<String>,
    pub area: Area,
}

/// An element that an inheriting view looks for.
#[derive(Clone)]
pub struct Anchor {
    pub tag: String,
    pub name: Option<String>,
    pub context: Context,
}

pub enum Role {
    /// It becomes part of the view.
    Content,
    /// It says where an inheriting view makes its change. There is one context for each step.
    Locator(Vec<Context>),
    /// An `<attribute>`, which changes this element.
    Attribute(Anchor),
}

pub struct Spot<'a, 'i> {
    pub node: Node<'a, 'i>,
    /// For a locator and an `<attribute>`, that of the element that is looked for.
    pub context: Context,
    pub role: Role,
}

impl Area {
    fn of_tag(tag: &str) -> Option<Self> {
        Some(match tag {
            "tree" | "list" => Self::List,
            "form" | "sheet" | "notebook" | "page" => Self::Form,
            "search" | "filter" | "searchpanel" => Self::Search,
            "kanban" => Self::Kanban,
            "calendar" | "graph" | "pivot" | "activity" | "groupby" | "control" => Self::Other,
            _ => return None,
        })
    }

    /// By custom, a view's id names its type.
    fn of_id(id: &str) -> Self {
        let name = id.rsplit('.').next().unwrap_or(id);
        let mut areas = name
            .split('_')
            .filter(|word| *word != "activity")
            .filter_map(Self::of_tag);
        let first = areas.next().unwrap_or(Self::Unknown);
        if areas.all(|other| other == first) {
            first
        } else {
            Self::Unknown
        }
    }
}

impl Context {
    const UNKNOWN: Self = Self {
        model: None,
        area: Area::Unknown,
    };

    /// The context of what is inside an element that stands here.
    fn inside(&self, job: &Job, tag: &str, name: Option<&str>) -> Self {
        let mut inner = self.clone();
        if matches!(tag, "field" | "groupby") {
            let field = self.model.as_deref().zip(name);
            inner.model = field.and_then(|(model, name)| job.comodel(model, name));
            inner.area = Area::Unknown;
        }
        if let Some(area) = Area::of_tag(tag) {
            inner.area = area;
        } else if tag == "header" && self.area == Area::List {
            inner.area = Area::Other;
        }
        inner
    }
}

/// The elements of all the file's views that have a model.
pub fn of_file<'a, 'i>(job: &Job, root: Node<'a, 'i>) -> Vec<Spot<'a, 'i>> {
    let mut spots = Vec::new();
    for record in markup::with_tag(root, "record") {
        let is_view = record.attribute("model") == Some("ir.ui.view");
        let Some(arch) = markup::field(record, "arch").filter(|_| is_view) else {
            continue;
        };
        let parent = markup::field(record, "inherit_id").and_then(|field| field.attribute("ref"));
        let parent = parent.map(|id| job.full_id(id));
        let combined = parent.as_ref().and_then(|id| job.parent_view(id));
        let tree = combined.as_ref().map(|combined| &combined.tree);
        let area = match (tree, &parent) {
            (Some(tree), _) => Area::of_tag(tree.tag(tree.root())).unwrap_or(Area::Other),
            (None, Some(id)) => Area::of_id(id),
            (None, None) => Area::Unknown,
        };
        let model = markup::field_text(record, "model").map(str::to_owned);
        let mut view = View {
            job,
            top: Context { model, area },
            parent: tree,
            spots: &mut spots,
        };
        for element in children(arch) {
            if parent.is_some() || element.has_attribute("position") || tag(element) == "data" {
                view.add_change(element);
            } else {
                view.add_content(element, view.top.clone());
            }
        }
    }
    spots
}

struct View<'v, 'j, 'a, 'i> {
    job: &'v Job<'j>,
    top: Context,
    /// The view from which it inherits, if that is at hand.
    parent: Option<&'v Tree<'j>>,
    spots: &'v mut Vec<Spot<'a, 'i>>,
}

impl<'a, 'i> View<'_, '_, 'a, 'i> {
    fn add_content(&mut self, node: Node<'a, 'i>, context: Context) {
        if node.attribute("position") == Some("move") {
            self.add_change(node);
            return;
        }
        let inner = context.inside(self.job, tag(node), node.attribute("name"));
        let role = Role::Content;
        self.spots.push(Spot {
            node,
            context,
            role,
        });
        for child in children(node) {
            self.add_content(child, inner.clone());
        }
    }

    /// One change that an inheriting view makes.
    fn add_change(&mut self, node: Node<'a, 'i>) {
        if tag(node) == "data" {
            for child in children(node) {
                self.add_change(child);
            }
            return;
        }
        let steps = match node.attribute("expr") {
            Some(path) => xpath::steps(path)
                .into_iter()
                .map(|step| (step.tag, step.name.map(|name| &path[name])))
                .collect(),
            None => vec![(tag(node), node.attribute("name"))],
        };
        let (contexts, anchor) = self.follow(&steps);
        self.spots.push(Spot {
            node,
            context: anchor.context.clone(),
            role: Role::Locator(contexts),
        });
        let inner = (anchor.context).inside(self.job, &anchor.tag, anchor.name.as_deref());
        for child in children(node) {
            match node.attribute("position").unwrap_or("inside") {
                "attributes" => self.spots.push(Spot {
                    node: child,
                    context: anchor.context.clone(),
                    role: Role::Attribute(anchor.clone()),
                }),
                "inside" => self.add_content(child, inner.clone()),
                _ => self.add_content(child, anchor.context.clone()),
            }
        }
    }

    /// The context of each step, and the element at the end.
    fn follow(&self, steps: &[(&str, Option<&str>)]) -> (Vec<Context>, Anchor) {
        let mut contexts = Vec::new();
        let mut path: Vec<Anchor> = Vec::new();
        let mut start = self.top.clone();
        for &(tag, name) in steps {
            let mut context = match path.last() {
                Some(last) => last
                    .context
                    .inside(self.job, &last.tag, last.name.as_deref()),
                None => start.clone(),
            };
            if contexts.is_empty()
                && let Some(found) = self.find_in_parent(tag, name)
            {
                context = found;
            }
            contexts.push(context.clone());
            match tag {
                "." => {}
                ".." => start = path.pop().map_or(start, |left| left.context),
                "" | "|" => {
                    path.clear();
                    start = Context::UNKNOWN;
                }
                _ => path.push(Anchor {
                    tag: tag.to_owned(),
                    name: name.map(str::to_owned),
                    context,
                }),
            }
        }
        let anchor = path.pop().unwrap_or(Anchor {
            tag: String::new(),
            name: None,
            context: start,
        });
        (contexts, anchor)
    }

    /// The context of the first such element in the parent, where a field may have its new name.
    fn find_in_parent(&self, tag: &str, name: Option<&str>) -> Option<Context> {
        let tree = self.parent?;
        let name = name?;
        let mut candidates = tree.subtree(tree.root()).filter(|id| tree.tag(*id) == tag);
        let may_be_renamed = self.job.trip.renamed_fields().any(|(_, old)| old == name);
        candidates.find_map(|id| {
            let own_name = tree.get(id, "name")?;
            if own_name != name && !may_be_renamed {
                return None;
            }
            let mut context = self.top.clone();
            for outer in Vec::from_iter(tree.ancestors(id)).into_iter().rev() {
                context = context.inside(self.job, tree.tag(outer), tree.get(outer, "name"));
            }
            let dotted = format!("{}.{name}", context.model.as_deref().unwrap_or_default());
            let new_name = self.job.trip.new_name(Subject::Field, &dotted);
            (own_name == name || new_name == Some(own_name)).then_some(context)
        })
    }
}
