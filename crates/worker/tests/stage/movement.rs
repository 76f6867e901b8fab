//! Each step moves what its sentence tells of.

use std::collections::BTreeSet;

use halfwheel_figure::geometry::Point;
use halfwheel_figure::motion::{Motion, Track};
use halfwheel_figure::scene::{Layer, Part, Scene};
use halfwheel_story::starts::{self, STARTS};
use halfwheel_text::Lang;
use halfwheel_view::Step;

use crate::{DESKTOP, Played};

fn start(id: &str) -> Played {
    Played::new(starts::find(id).expect("the start exists").text, Lang::En)
}

impl Played {
    /// The last step whose row has this label.
    fn step(&self, label: &str) -> Step {
        let mut rows = self.frames.iter().filter_map(|frame| frame.sides[0].row());
        rows.rfind(|row| row.label == label).unwrap_or_else(|| panic!("no row is {label}")).step
    }

    fn scene(&self, step: Step) -> Scene {
        self.stage(DESKTOP).scene(&self.frames[step as usize])
    }
}

fn items<'a>(scene: &'a Scene, section: &str) -> Vec<(&'a str, Point)> {
    let shapes = scene.shapes.iter().filter(|shape| shape.layer == Layer::Items);
    let inside = shapes.filter(|shape| shape.key.starts_with(section));
    inside.map(|shape| (shape.class, shape.pose.point())).collect()
}

fn track<'a>(motion: &'a Motion, key: &str) -> &'a Track {
    let is_it =
        |track: &&Track| track.shape.key.starts_with(key) && track.shape.layer >= Layer::Items;
    motion.tracks.iter().find(is_it).unwrap_or_else(|| panic!("nothing is keyed {key}"))
}

/// Where a shape is seen, in order of time.
fn way(track: &Track) -> Vec<Point> {
    let seen = track.keyframes.iter().filter(|(_, pose)| pose.opacity > 0.0);
    seen.map(|(_, pose)| pose.point()).collect()
}

#[test]
fn every_movement_goes_from_the_scene_before_to_its_own() {
    for start in STARTS {
        let played = Played::new(start.text, Lang::En);
        let at_rest = |scene: Scene| -> BTreeSet<_> {
            let seen = scene.shapes.iter().filter(|shape| shape.pose.opacity > 0.0);
            seen.map(|shape| (shape.id(), shape.pose.point().to_string())).collect()
        };
        for step in 1..played.frames.len().min(20) as Step {
            let motion = played.movement(step);
            let shown_at = |time| -> BTreeSet<_> {
                let poses = motion.tracks.iter().map(|track| (track.id, track.pose_at(time)));
                let seen = poses.filter(|(_, pose)| pose.opacity > 0.0);
                seen.map(|(id, pose)| (id, pose.point().to_string())).collect()
            };
            let place = format!("{}, step {}", start.id, step + 1);
            assert!(shown_at(0.0) == at_rest(played.scene(step - 1)), "{place} starts elsewhere");
            assert!(
                shown_at(motion.length) == at_rest(played.scene(step)),
                "{place} ends elsewhere"
            );
            let ids: BTreeSet<_> = motion.tracks.iter().map(|track| track.id).collect();
            assert_eq!(ids.len(), motion.tracks.len(), "{place}");
        }
    }
}

#[test]
fn a_half_is_copied_into_the_real_topic_as_its_commit_arrives() {
    let played = start("one-order");
    let step = played.step("COMMIT");
    let before = played.scene(step - 1);
    let [("item tentative", half)] = items(&before, "broker/half-topic")[..] else {
        panic!("no half")
    };
    assert_eq!(items(&before, "broker/topic"), []);
    let after = played.scene(step);
    assert_eq!(items(&after, "broker/half-topic"), [("item spent", half)]);
    let [("item solid", copy)] = items(&after, "broker/topic")[..] else { panic!("no copy") };
    let way = way(track(&played.movement(step), "broker/topic"));
    assert_eq!((way[0], way[way.len() - 1]), (half, copy));
}

#[test]
fn a_lost_commit_falls_and_leaves_the_half_hidden() {
    let played = start("commit-lost");
    let motion = played.movement(2);
    let cross = track_of_row(&motion, "row 2/tip");
    let last = *way(track(&motion, "message")).last().expect("the message is seen");
    assert!(last.x == cross.x && last.y > cross.y + 20.0);
    assert_eq!(items(&motion.scene, "broker/half-topic")[0].0, "item tentative");
    assert_eq!(items(&motion.scene, "broker/topic"), []);
}

fn track_of_row(motion: &Motion, key: &str) -> Point {
    motion
        .scene
        .shapes
        .iter()
        .find(|shape| shape.key == key)
        .expect("the row is drawn")
        .pose
        .point()
}

#[test]
fn the_check_back_reads_the_orders_row() {
    let played = start("commit-lost");
    let motion = played.movement(played.step("COMMIT"));
    let row = items(&motion.scene, "orders-db/orders")[0].1;
    assert!(way(track(&motion, "probe")).contains(&row));
}

#[test]
fn a_row_arrives_dashed_and_turns_solid() {
    let played = start("all-goes-well");
    let motion = played.movement(played.step("local commit"));
    let written = track(&motion, "message");
    assert_eq!(written.shape.class, "item tentative");
    let place = *way(written).last().expect("the row is seen");
    assert_eq!(items(&motion.scene, "orders-db/orders"), [("item solid", place)]);
}

#[test]
fn a_crash_empties_memory_and_spares_the_disk() {
    let played = start("producer-dies");
    let step = played.step("crash");
    let before = played.scene(step - 1);
    assert!(before.shapes.iter().all(|shape| shape.class != "machine down"));
    let held = items(&before, "orders/memory")[0].1;
    let motion = played.movement(step);
    assert!(way(track(&motion, "orders/memory")).iter().any(|point| point.y > held.y + 20.0));
    assert_eq!(items(&motion.scene, "orders/memory"), []);
    assert_eq!(items(&motion.scene, "orders-db/orders"), items(&before, "orders-db/orders"));
}

#[test]
fn a_new_timer_comes_from_its_orders_row() {
    let played = start("one-order");
    let motion = played.movement(played.step("bucket 5"));
    let row = items(&motion.scene, "orders-db/orders")[0].1;
    let chips = motion.tracks.iter().filter(|track| track.shape.layer == Layer::Items);
    let timer = chips.into_iter().find(|track| track.shape.key.starts_with("timeouts/timer"));
    assert_eq!(way(timer.expect("the timer is drawn"))[0], row);
}

#[test]
fn the_last_stable_offset_advances_with_the_marker() {
    let played = start("kafka-commit");
    let stable = |step: Step| {
        let scene = played.scene(step);
        let cursor = scene.shapes.iter().find(|shape| shape.key.ends_with(" LSO"));
        let markers = scene.shapes.iter().flat_map(|shape| &shape.parts);
        let markers = markers.filter(|part| matches!(part, Part::Text { text, .. } if text == "✓"));
        cursor.map(|cursor| (cursor.pose.x, markers.count()))
    };
    let seen: Vec<_> = (0..played.frames.len() as Step).filter_map(stable).collect();
    let open = seen[0].0;
    assert!(seen.iter().all(|(x, markers)| (*x > open) == (*markers > 0)), "{seen:?}");
    assert!(seen.iter().any(|(x, _)| *x > open));
}

#[test]
fn a_new_master_is_headed_as_one() {
    let played = start("fail-over");
    let names = |frame: usize| -> Vec<_> {
        played.frames[frame].sides[0].state.machines.iter().map(|head| head.name.clone()).collect()
    };
    assert!(names(0).contains(&"Slave".into()));
    let after = names(played.frames.len() - 1);
    assert!(after.contains(&"New master".into()) && !after.contains(&"Slave".into()));
}
