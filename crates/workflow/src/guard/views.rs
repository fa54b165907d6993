//! The views that are kept between calls, so that the guard seldom reads a file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use sdd_base::locked;

use super::project_view::View;
use crate::host::Caller;
use crate::project::Project;

const MAX_VIEWS: usize = 256;

#[derive(Default)]
pub struct Views(Mutex<HashMap<Caller, Arc<View>>>);

impl Views {
    /// The caller's view. `open` is called only if there is none that is still current.
    pub fn get(&self, caller: &Caller, open: impl FnOnce() -> Project) -> Arc<View> {
        let known = locked(&self.0).get(caller).cloned();
        if let Some(view) = known
            && view.is_current()
        {
            return view;
        }
        let view = Arc::new(View::build(open));
        let mut views = locked(&self.0);
        if views.len() >= MAX_VIEWS {
            views.clear();
        }
        views.insert(caller.clone(), Arc::clone(&view));
        view
    }

    pub fn forget_all(&self) {
        locked(&self.0).clear();
    }
}
