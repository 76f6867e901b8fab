//! Poses the groups of a figure. A signal for each shape drops frames on a slow phone, so the frame
//! loop sets the few attributes that change directly.

use std::collections::HashMap;
use std::sync::Arc;

use halfwheel_figure::geometry::Number;
use halfwheel_figure::motion::{Motion, Track};
use halfwheel_figure::scene::Pose;
use leptos::prelude::*;
use web_sys::Element;

use crate::player::Screen;

#[derive(Clone, Copy)]
pub struct Drawing {
    pub motion: Memo<Option<Arc<Motion>>>,
    /// The groups in the document, by the id of their track.
    groups: StoredValue<HashMap<u64, Group>, LocalStorage>,
}

struct Group {
    element: Element,
    /// The pose that the element's attributes give.
    pose: Pose,
}

impl Drawing {
    pub fn new(motion: Memo<Option<Arc<Motion>>>) -> Self {
        Self { motion, groups: StoredValue::new_local(HashMap::new()) }
    }

    /// Takes charge of a new group's pose.
    pub fn add(self, id: u64, element: Element, pose: Pose) {
        let mut group = Group { element, pose: Pose::default() };
        group.set_pose(pose);
        self.groups.write_value().insert(id, group);
    }

    pub fn remove(self, id: u64) {
        self.groups.try_update_value(|groups| groups.remove(&id));
    }

    /// Poses every shape, since one that a new motion has kept may stand somewhere else in it.
    pub fn pose_all(self, time: f32) {
        self.pose_where(time, |_| true);
    }

    fn pose_where(self, time: f32, is_wanted: fn(&Track) -> bool) {
        let Some(motion) = self.motion() else { return };
        let mut groups = self.groups.write_value();
        for track in motion.tracks.iter().filter(|track| is_wanted(track)) {
            if let Some(group) = groups.get_mut(&track.id) {
                group.set_pose(track.pose_at(time));
            }
        }
    }
}

impl Screen for Drawing {
    fn motion(&self) -> Option<Arc<Motion>> {
        self.motion.try_get_untracked().flatten()
    }

    fn pose(&self, time: f32) {
        self.pose_where(time, Track::moves);
    }
}

impl Group {
    fn set_pose(&mut self, pose: Pose) {
        let old = std::mem::replace(&mut self.pose, pose);
        let set = |name, value: String| _ = self.element.set_attribute(name, &value);
        if (Pose { opacity: pose.opacity, dash: pose.dash, ..old }) != pose {
            set("transform", pose.transform());
        }
        if old.opacity != pose.opacity {
            set("opacity", Number(pose.opacity).to_string());
        }
        if old.dash != pose.dash {
            set("stroke-dashoffset", Number(pose.dash).to_string());
        }
    }
}
