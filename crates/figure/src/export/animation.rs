//! An animated picture: the page's own motion at the page's own pace, over and over.

use halfwheel_text::exact_clock;
use halfwheel_view::frame::Frame;
use halfwheel_view::outline::Panel;

use super::narration::{paragraph, promises};
use super::picture::{Body, Picture, STAGE_HEIGHT};
use super::smil;
use crate::markup::{Markup, element};
use crate::motion::{Motion, dwell};
use crate::scene::Scene;
use crate::stage::Stage;

/// The rest before starting again, in real milliseconds.
const REST: f32 = 3_000.0;

/// When a step starts, when its gap has been crossed, and when its movement ends, in real milliseconds from the start of the loop.
#[derive(Clone, Copy)]
pub struct Cue {
    pub starts: f32,
    pub begins: f32,
    pub arrives: f32,
}

/// A whole story as one motion for each side.
pub struct Film {
    pub motions: Vec<Motion>,
    pub cues: Vec<Cue>,
    pub length: f32,
}

impl Film {
    pub fn new(picture: &Picture, width: f32, height: f32) -> Self {
        let frames = &picture.recording.frames;
        let mut steps = vec![Vec::new(); picture.sides().len()];
        let mut cues = Vec::new();
        let mut length = 0.0;
        for (index, frame) in frames.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &frames[before]);
            let movement = |side| {
                let seen = frame.step.saturating_sub(1);
                Stage { seen, ..picture.stage(side, width, height) }.movement(before, frame)
            };
            let movements: Vec<_> = picture.sides().map(movement).collect();
            let moves = movements.iter().map(|motion| motion.length).fold(0.0, f32::max);
            cues.push(Cue {
                starts: length,
                begins: length + movements[0].gap_length(),
                arrives: length + moves,
            });
            let reading = frame.sides.iter().map(|side| dwell(&side.sentence.plain()));
            let rest = if index + 1 == frames.len() { REST } else { 0.0 };
            let takes = moves + reading.fold(0.0, f32::max) + rest;
            for (side, mut movement) in movements.into_iter().enumerate() {
                movement.hold(takes - movement.length);
                steps[side].push(movement);
            }
            length += takes;
        }
        Self { motions: steps.into_iter().map(Motion::chain).collect(), cues, length }
    }

    /// Shows one scene after another, each from the time that `starts` gives its step.
    fn slideshow(&self, scenes: Vec<Scene>, starts: fn(&Cue) -> f32) -> Motion {
        let ends = self.cues.iter().skip(1).map(starts).chain([self.length]);
        let mut start = 0.0;
        let still = |(scene, end): (Scene, f32)| {
            let mut motion = Motion::still(scene);
            motion.hold(end - std::mem::replace(&mut start, end));
            motion
        };
        Motion::chain(scenes.into_iter().zip(ends).map(still).collect())
    }
}

pub fn write(picture: &Picture) -> Markup {
    let width = picture.width();
    let film = Film::new(picture, width, STAGE_HEIGHT);
    let frames = &picture.recording.frames;
    picture.file(|body, side| {
        let sentences = frames.iter().map(|frame| sentence(frame, side, width));
        add_changing(body, &film, sentences.collect(), |cue| cue.begins);
        body.add(STAGE_HEIGHT, with_still(&film.motions[side]));
        let verdicts = frames.iter().filter_map(|frame| frame.sides[side].verdict.as_ref());
        let pills = verdicts.map(|verdict| promises(verdict, width));
        let scenes = pills.map(|(height, shapes)| Scene { height, shapes, ..Scene::default() });
        if picture.shows(Panel::Promises) {
            add_changing(body, &film, scenes.collect(), |cue| cue.arrives);
        }
    })
}

fn add_changing(body: &mut Body, film: &Film, scenes: Vec<Scene>, starts: fn(&Cue) -> f32) {
    let height = scenes.iter().map(|scene| scene.height).fold(0.0, f32::max);
    body.add(height, with_still(&film.slideshow(scenes, starts)));
}

fn sentence(frame: &Frame, side: usize, width: f32) -> Scene {
    const SIZE: f32 = 18.0;
    const CLOCK_WIDTH: f32 = 5.6 * SIZE;
    let own = &frame.sides[side];
    let class = if own.row().is_some_and(|row| row.is_harm) { "harm" } else { "" };
    let (_, mut clock) = paragraph("readout clock", SIZE, width, &exact_clock(frame.at as i64));
    clock.key = "clock".into();
    let (height, mut words) = paragraph(class, SIZE, width - CLOCK_WIDTH, &own.sentence.plain());
    words.pose.x = CLOCK_WIDTH;
    Scene { height, shapes: vec![clock, words], ..Scene::default() }
}

/// A style sheet cannot stop SMIL, so for reduced motion it shows a copy of the last scene instead.
pub fn with_still(motion: &Motion) -> Markup {
    let moving = element("g").class("moves").child(smil::write(motion));
    let still = element("g").class("rests").attribute("display", "none").child(&motion.scene);
    [moving, still].into_iter().collect()
}
