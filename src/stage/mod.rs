//! The stage: the sentence, the figure, the verdict and the controls.

mod actions;
mod asides;
mod figure;
mod figures;
mod footer;
mod keys;
mod layout;
mod narration;
mod refusal;
mod scrubber;
mod sentence;
mod side_pane;
mod transport;
mod variants;
mod verdict_line;
mod warnings;

pub use figures::Figures;
pub use layout::Stage;
pub use narration::Narration;
pub use scrubber::Scrubber;
pub use transport::Transport;
