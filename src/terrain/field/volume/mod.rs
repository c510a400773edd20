//! Edits and their shapes, and the fast evaluator of them.

pub mod edit;
pub mod place;
pub mod pruned;
pub mod region;
pub mod scan;
pub mod shapes;
pub mod template;
