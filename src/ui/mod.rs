//! The small components that the others are made of.

mod button;
mod checkbox;
mod chip;
mod fault_length;
mod file_picker;
mod icon;
mod menu;
mod offer_button;
mod part;
mod problem_text;
mod rich_text;
mod size;
mod tabs;
mod text_editor;

pub use button::Button;
pub use checkbox::Checkbox;
pub use chip::Chip;
pub use fault_length::FaultLength;
pub use file_picker::FilePicker;
pub use icon::Icon;
pub use menu::Menu;
pub use offer_button::OfferButton;
pub use part::part_element;
pub use problem_text::ProblemText;
pub use rich_text::RichText;
pub use size::use_size;
pub use tabs::Tabs;
pub use text_editor::{LineMark, TextEditor};
