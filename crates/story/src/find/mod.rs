//! The page's search for failures: what it is to try, and one worker's share of the work.

mod bounds;
mod plan;
mod searcher;

pub use plan::plan;
pub use searcher::Searcher;
