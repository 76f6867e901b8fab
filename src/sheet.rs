//! What the one dialog can hold.

use halfwheel_view::{EventId, MachineId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sheet {
    Starts,
    Examples,
    Settings,
    Share,
    Break,
    Find,
    /// The machines that share one head, on one side of the stage.
    Machines {
        side: usize,
        machines: Vec<MachineId>,
    },
    Promises {
        side: usize,
    },
    Causes {
        side: usize,
        event: EventId,
    },
    Pay,
    Follow,
    Task,
    Fidelity,
    Teach(TeachTab),
    /// The label and the caption of one event's row.
    Annotate(EventId),
    Keys,
    HandIn,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TeachTab {
    Figure,
    Playlist,
    Homework,
    Lesson,
}

impl Sheet {
    /// The text key of the sheet's title, which may have the placeholder `time`.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Starts => "toolbar.starts",
            Self::Examples => "source.examples",
            Self::Settings => "toolbar.settings",
            Self::Share => "toolbar.share",
            Self::Break => "control.break",
            Self::Find => "control.find",
            Self::Machines { .. } => "break.node-at",
            Self::Promises { .. } => "page.promises",
            Self::Causes { .. } => "page.causes",
            Self::Pay => "orders.which",
            Self::Follow => "orders.follow",
            Self::Task => "form.add-task",
            Self::Fidelity => "page.fidelity",
            Self::Teach(_) => "teach.title",
            Self::Annotate(_) => "teach.annotate",
            Self::HandIn => "doing.hand-in",
            Self::Keys => "present.keys",
        }
    }

    /// The dialog's class. A sheet whose content comes and goes has the full height, so that its
    /// controls stay where they are. Any other is as tall as its content.
    pub fn size(&self) -> &'static str {
        match self {
            Self::Starts | Self::Examples => "tall wide",
            Self::Settings | Self::Share | Self::Find => "tall",
            Self::Teach(_) => "tall beside",
            Self::Annotate(_) => "beside",
            _ => "",
        }
    }

    /// Settings leave the figure playing beside them, to show what each change does.
    pub fn halts_playback(&self) -> bool {
        *self != Self::Settings
    }
}
