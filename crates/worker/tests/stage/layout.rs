//! Nothing overlaps, leaves the picture or is too small, at any step of any starting point.

use std::collections::BTreeSet;

use halfwheel_figure::geometry::Rect;
use halfwheel_figure::scene::{Anchor, Part, Scene, width_of};
use halfwheel_story::starts::STARTS;
use halfwheel_text::Lang;

use crate::{DESKTOP, Played};

/// The stage on phones upright and on their side, in an embed, on a desktop and on a projector, with
/// the smallest text that each may have.
const SIZES: [((f32, f32), f32); 6] = [
    ((304.0, 300.0), 12.0),
    ((359.0, 400.0), 12.0),
    ((650.0, 200.0), 12.0),
    ((680.0, 360.0), 14.0),
    (DESKTOP, 14.0),
    ((1_890.0, 800.0), 20.0),
];

fn texts(scene: &Scene) -> Vec<(&str, f32, Rect)> {
    let mut texts = Vec::new();
    for shape in &scene.shapes {
        for part in &shape.parts {
            let Part::Text { at, size, anchor, text, .. } = part else { continue };
            let width = width_of(text, *size);
            let left = match anchor {
                Anchor::Start => 0.0,
                Anchor::Middle => -width / 2.0,
                Anchor::End => -width,
            };
            let corner = shape.pose.point().offset(at.x + left, at.y - size / 2.0);
            texts.push((
                text.as_str(),
                *size,
                Rect::new(corner.x, corner.y, width, *size).inset(1.0),
            ));
        }
    }
    texts
}

fn flaws(scene: &Scene, smallest: f32) -> Vec<String> {
    let mut flaws = Vec::new();
    let mut keys = BTreeSet::new();
    let repeated = scene.shapes.iter().filter(|shape| !keys.insert(&shape.key));
    flaws.extend(repeated.map(|shape| format!("two shapes are keyed {}", shape.key)));
    let texts = texts(scene);
    for (index, (text, size, rect)) in texts.iter().enumerate() {
        if *size < smallest {
            flaws.push(format!("{text} is {size} px"));
        }
        if rect.x < 0.0
            || rect.y < 0.0
            || rect.right() > scene.width
            || rect.bottom() > scene.height
        {
            flaws.push(format!("{text} leaves the picture"));
        }
        let under = texts[..index].iter().filter(|(_, _, other)| other.overlaps(*rect));
        flaws.extend(under.map(|(other, ..)| format!("{text} overlaps {other}")));
    }
    flaws
}

fn check(lang: Lang) {
    let mut found = Vec::new();
    for start in STARTS {
        let played = Played::new(start.text, lang);
        for (size, smallest) in SIZES {
            let flawed = played.frames.iter().find_map(|frame| {
                let flaw = flaws(&played.stage(size).scene(frame), smallest).pop()?;
                Some(format!("{} at {size:?}, step {}: {flaw}", start.id, frame.step + 1))
            });
            found.extend(flawed);
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_start_is_clear_in_english() {
    check(Lang::En);
}

#[test]
fn every_start_is_clear_in_chinese() {
    check(Lang::Zh);
}

#[test]
fn a_crowded_shop_is_clear() {
    let text = r#"
        delay = "wheel"
        orders.instances = 3
        stock = { instances = 8, dedupe = "redis-first" }
        order = [{ id = "a-long-name-", count = 1000, every = "10ms" }]
        fault = [{ kind = "crash", node = "stock-2", at = "1s", for = "5s" }]
    "#;
    let played = Played::new(text, Lang::En);
    for (size, smallest) in SIZES {
        for frame in &played.frames {
            let flaws = flaws(&played.stage(size).scene(frame), smallest);
            assert_eq!(flaws, [""; 0], "at {size:?}, step {}", frame.step + 1);
        }
    }
}
