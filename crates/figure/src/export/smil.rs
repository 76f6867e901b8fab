//! A motion as SMIL, which plays where scripts do not.

use crate::geometry::{Number, Point};
use crate::markup::{Element, Markup, element, group};
use crate::motion::{Motion, Track};
use crate::scene::Pose;

/// Each shape is written as it is at the end, which is what a viewer without SMIL shows.
pub fn write(motion: &Motion) -> Markup {
    let mut markup = Markup::default();
    for track in &motion.tracks {
        let last = track.pose_at(motion.length);
        let animations = Animations { track, length: motion.length };
        let mut shape = group(&track.shape, last).child(animations.all());
        if last.opacity == 0.0 {
            shape = shape.attribute("visibility", "hidden");
        }
        markup.push(shape);
        markup.push("\n");
    }
    markup
}

struct Animations<'a> {
    track: &'a Track,
    length: f32,
}

type Property = fn(Pose) -> String;

const TRANSFORMS: [(&str, Property); 3] = [
    ("translate", |pose| pose.point().to_string()),
    ("rotate", |pose| Number(pose.angle).to_string()),
    ("scale", |pose| Point::new(pose.scale_x, pose.scale_y).to_string()),
];

const ATTRIBUTES: [(&str, Property); 2] = [
    ("opacity", |pose| Number(pose.opacity).to_string()),
    ("stroke-dashoffset", |pose| Number(pose.dash).to_string()),
];

impl Animations<'_> {
    fn changes(&self, property: Property) -> bool {
        let first = property(self.track.keyframes[0].1);
        self.track.keyframes.iter().any(|(_, pose)| property(*pose) != first)
    }

    fn all(&self) -> Markup {
        let mut markup = Markup::default();
        // The first animation replaces the whole `transform`, so the others must add the rest back.
        if TRANSFORMS.iter().any(|(_, property)| self.changes(*property)) {
            for (kind, property) in TRANSFORMS {
                let is_idle = !self.changes(property)
                    && property(self.track.keyframes[0].1) == property(Pose::default());
                let animation = self.animate("animateTransform", "transform", property);
                match kind {
                    "translate" => markup.push(animation.attribute("type", kind)),
                    _ if is_idle => {}
                    _ => {
                        markup.push(animation.attribute("type", kind).attribute("additive", "sum"))
                    }
                }
            }
        }
        for (name, property) in ATTRIBUTES {
            if self.changes(property) {
                markup.push(self.animate("animate", name, property));
            }
        }
        if self.track.pose_at(self.length).opacity == 0.0 {
            let shown = element("set").attribute("attributeName", "visibility");
            markup.push(shown.attribute("to", "visible"));
        }
        markup
    }

    fn animate(&self, tag: &'static str, name: &str, property: Property) -> Element {
        let keyframes = &self.track.keyframes;
        let first = (0.0, keyframes[0].1);
        let last = (self.length, keyframes[keyframes.len() - 1].1);
        let all = [first].into_iter().chain(keyframes.iter().copied()).chain([last]);
        let values: Vec<_> = all.map(|(time, pose)| (time, property(pose))).collect();
        let mut times = Vec::new();
        let mut kept = Vec::new();
        for (index, (time, value)) in values.iter().enumerate() {
            let is_same = |other: usize| values.get(other).is_some_and(|(_, its)| its == value);
            if !(is_same(index.wrapping_sub(1)) && is_same(index + 1)) {
                times.push(match (f64::from(*time) / f64::from(self.length) * 1e6) as u32 {
                    0 => "0".into(),
                    1_000_000.. => "1".into(),
                    millionths => format!("0.{millionths:06}"),
                });
                kept.push(value.as_str());
            }
        }
        element(tag)
            .attribute("attributeName", name)
            .attribute("dur", format_args!("{}ms", self.length as u32))
            .attribute("repeatCount", "indefinite")
            .attribute("keyTimes", times.join(";"))
            .attribute("values", kept.join(";"))
    }
}
