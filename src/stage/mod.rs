//! The stage: the sentence, the figure, the verdict and the controls.

mod actions;
mod asides;
mod clock;
mod figure;
mod figures;
mod footer;
mod homework_note;
mod keys;
mod layout;
mod narration;
mod refusal;
mod scrubber;
mod sentence;
mod side_name;
mod side_pane;
mod transport;
mod variants;
mod verdict_line;
mod warnings;

pub use clock::Clock;
pub use figure::Figure;
pub use layout::Stage;
pub use scrubber::Scrubber;
pub use sentence::Sentence;
pub use transport::Transport;
