//! The three kinds of model.

/// Which of `models.Model`, `models.TransientModel` and `models.AbstractModel` a model is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    Regular,
    Transient,
    Abstract,
}
