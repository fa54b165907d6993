//! A folder without a manifest. There is no module to check, so the caller reports it.

use crate::checks::rules;

rules! {
    /// Odoo takes a folder for a module only if it holds `__manifest__.py`. Without that file the
    /// folder does not appear among the apps, and nothing in it is loaded.
    ///
    /// # Example
    ///
    /// ```text
    /// library/
    ///     __init__.py
    ///     manifest.py
    /// ```
    ///
    /// # Fix
    ///
    /// Name the file `__manifest__.py`, or check the folder that holds the module.
    pub NO_MANIFEST = Error "manifest-missing": "The folder is no module and holds none.";
}
