//! The facts about one JavaScript file.

/// A name that a file writes out, with its line.
pub struct Mention {
    pub name: Box<str>,
    pub line: u32,
}

/// An `import`, an `export … from`, a `require` or a dependency of `odoo.define`.
pub struct Import {
    /// As it is written.
    pub from: Mention,
    /// The exports that it takes. The default export is named `default`.
    pub names: Vec<Mention>,
}

/// A key in one of the web client's registries.
pub struct Entry {
    /// A category inside another is written `outer/inner`.
    pub category: Box<str>,
    pub key: Mention,
}

/// An `orm.call` that writes its model and its method out.
pub struct ServerCall {
    pub model: Box<str>,
    pub method: Mention,
    /// How many it gives, if they are one written list with no keywords beside it.
    pub arguments: Option<usize>,
}

/// What the comment on the first line says.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Header {
    #[default]
    None,
    /// `@odoo-module`
    Module,
    /// `@odoo-module ignore`
    Ignore,
}

/// What a file says in plain words. It holds for any version of Odoo and any place of the file.
///
/// Where the file computes a name, a flag says so, and a name that is not found may still exist.
#[derive(Default)]
pub struct Script {
    pub header: Header,
    /// The line of its first `import` or `export` statement.
    pub module_syntax: Option<u32>,
    /// Its brackets or quotes do not pair up.
    pub is_unbalanced: bool,

    /// Its alias, and the names that it gives to `odoo.define`.
    pub defines: Vec<Box<str>>,
    pub has_computed_define: bool,
    pub imports: Vec<Import>,
    pub exports: Vec<Box<str>>,
    /// The modules of its `export * from`.
    pub reexports: Vec<Box<str>>,
    pub has_unread_export: bool,

    pub added: Vec<Entry>,
    /// Keys that it adds to something that may be any registry.
    pub added_anywhere: Vec<Box<str>>,
    /// The categories to which it may add any key.
    pub open_categories: Vec<Box<str>>,
    /// The entries without which it fails. Services are those of the category `services`.
    pub needed: Vec<Entry>,

    /// The templates that its components name.
    pub templates: Vec<Mention>,
    pub registered_templates: Vec<Box<str>>,
    /// The lines on which a patch calls `this._super`.
    pub supers_in_patches: Vec<u32>,
    /// Where a field's component uses the prop `value` or `update`, which nothing gives it.
    pub old_field_prop: Option<Mention>,
    pub server_calls: Vec<ServerCall>,
}
