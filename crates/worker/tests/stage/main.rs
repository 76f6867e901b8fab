//! The stage, drawn from real runs.

mod layout;
mod movement;

use halfwheel_figure::motion::Motion;
use halfwheel_figure::stage::Stage;
use halfwheel_story::frame::Presenter;
use halfwheel_story::outline::outline;
use halfwheel_story::session::Session;
use halfwheel_text::{Lang, Words};
use halfwheel_view::Step;
use halfwheel_view::frame::Frame;
use halfwheel_view::outline::Outline;

/// The stage's size on a 1280×800 screen.
const DESKTOP: (f32, f32) = (1_256.0, 560.0);

struct Played {
    presenter: Presenter,
    outline: Outline,
    frames: Vec<Frame>,
}

impl Played {
    fn new(text: &str, lang: Lang) -> Self {
        let session = Session::of_text(text).expect("the scenario can be read");
        let presenter = Presenter::new(session, &Words::built_in(lang));
        Self { outline: outline(&presenter), frames: presenter.frames(0..60), presenter }
    }

    fn stage(&self, (width, height): (f32, f32)) -> Stage<'_> {
        Stage {
            outline: &self.outline,
            side: 0,
            words: &self.presenter.words,
            width,
            height,
            panels: self.outline.chosen_panels.as_deref(),
            wheel_form: Default::default(),
            seen: 0,
            is_projected: false,
        }
    }

    fn movement(&self, step: Step) -> Motion {
        let step = step as usize;
        let before = step.checked_sub(1).map(|before| &self.frames[before]);
        self.stage(DESKTOP).movement(before, &self.frames[step])
    }
}
