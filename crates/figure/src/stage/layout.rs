//! Where the machines and the diagram stand. It is the same at every step of a story.

use halfwheel_view::MachineId;
use halfwheel_view::head::Size;
use halfwheel_view::outline::MachineKind;

use super::columns::{Column, arrange};
use super::setup::Stage;
use crate::geometry::Rect;

/// The most of the stage's height that the machines take from a diagram.
const HEADS_SHARE: f32 = 0.5;
const HEADS_SHARE_ON_A_PHONE: f32 = 0.58;

/// Machines come in two heights, so that the row of them looks even. This is the lower.
const SHORT_SHARE: f32 = 0.8;

pub struct Layout<'a> {
    pub stage: Stage<'a>,
    pub metrics: Metrics,
    pub columns: Vec<Column>,
    pub heads: Vec<HeadPlace>,
    /// The box of the diagram's rows, if it is shown.
    pub rows: Option<Rect>,
    /// The room at the left of the rows, for their numbers.
    pub gutter: f32,
    pub height: f32,
}

pub struct HeadPlace {
    pub machine: MachineId,
    pub rect: Rect,
    /// The machines of the column that found no room, and that this head stands for.
    pub left_out: Vec<MachineId>,
}

/// Lengths in pixels, all from the size of the smallest text.
#[derive(Clone, Copy)]
pub struct Metrics {
    pub em: f32,
    /// The space inside a box, and between two.
    pub pad: f32,
    pub chip: f32,
    /// The height of a line of small text.
    pub line: f32,
    /// The height of a machine's name.
    pub name: f32,
}

impl Metrics {
    fn new(em: f32) -> Self {
        let [pad, chip, line, name] =
            if em < 14.0 { [0.25, 1.85, 1.35, 1.7] } else { [0.45, 2.1, 1.45, 2.0] }
                .map(|ems| (ems * em).round());
        Self { em, pad, chip, line, name }
    }

    /// The height of a line of chips, with room above for their badges.
    pub fn lane(self) -> f32 {
        self.chip + 0.5 * self.em
    }

    /// The room that a database's rounded ends take.
    pub fn rim(self) -> f32 {
        self.pad + 1.0
    }

    /// The least height of a section, and the height that shows all of it.
    pub fn heights(self, size: Size, width: f32) -> (f32, f32) {
        let titled = |content: f32| self.line + content + self.pad;
        match size {
            Size::Lanes { lanes, .. } => {
                let each = self.lane() + self.line;
                (titled(self.lane()), titled(each * lanes.clamp(1, 4) as f32))
            }
            Size::Rows(rows) => {
                let list = self.lane() * rows.clamp(1, 4) as f32;
                (titled(self.lane()), titled(list.max(self.lane() + self.line)))
            }
            Size::Counter => (2.2 * self.em + self.line, 3.0 * self.em + 2.0 * self.line),
            Size::Countdown => (self.line + self.pad, self.line + 2.0 * self.pad),
            Size::Lines(lines) => (titled(self.line), titled(self.line * lines.max(1) as f32)),
            Size::Timer => (5.0 * self.em, (width + 2.0 * self.line).min(20.0 * self.em)),
        }
    }
}

impl<'a> Layout<'a> {
    pub fn new(stage: Stage<'a>) -> Self {
        Self::indented(stage, 0.0)
    }

    /// Leaves `indent` free between the rows' numbers and the first machine.
    pub fn indented(stage: Stage<'a>, indent: f32) -> Self {
        let metrics = Metrics::new(stage.em());
        let Metrics { em, pad, .. } = metrics;
        let margin = if em < 14.0 { pad } else { 2.0 * pad };
        let mut band = Rect::new(0.0, 0.0, stage.width, stage.height).inset(margin);
        let mut rows = None;
        let is_alone = stage.machines().len() == 1;
        let has_state = stage.machines().iter().any(|one| stage.sizes(one).next().is_some());
        let is_beside =
            stage.shows_diagram() && is_alone && has_state && stage.width > 1.4 * stage.height;
        if is_beside {
            band.width = (band.width * 0.58).round();
            let left = band.right() + margin;
            rows = Some(Rect::new(left, margin, stage.width - left, band.height));
        } else if stage.shows_diagram() {
            band.x += indent;
            band.width -= indent;
        }
        let columns = arrange(&stage, band.x, band.width, margin);
        let mut layout = Self {
            stage,
            metrics,
            columns,
            heads: Vec::new(),
            rows,
            gutter: 0.0,
            height: stage.height,
        };
        layout.gutter = layout.number_width() + indent;
        if stage.shows_diagram() && !is_beside {
            let share = if em < 14.0 { HEADS_SHARE_ON_A_PHONE } else { HEADS_SHARE };
            let wanted = layout.columns.iter().map(|column| layout.stack_height(column));
            let most =
                if is_alone && has_state { stage.height * 0.7 } else { wanted.fold(0.0, f32::max) };
            let share = if is_alone { 0.7 } else { share };
            band.height = most.min(stage.height * share).max(metrics.name).round();
            let top = band.bottom() + pad;
            layout.rows = Some(Rect::new(0.0, top, stage.width, stage.height - top - pad));
        }
        layout.heads =
            layout.columns.iter().flat_map(|column| layout.stack(column, band)).collect();
        layout
    }

    /// The room for the number of the last step.
    pub fn number_width(&self) -> f32 {
        let digits = self.stage.outline.steps.max(10).ilog10() + 1;
        (0.62 * digits as f32 + 0.8) * self.metrics.em
    }

    /// The least height of a machine with its first section, and the height that shows them all.
    fn heights(&self, machine: MachineId, width: f32) -> (f32, f32) {
        let metrics = self.metrics;
        let machine = &self.stage.machines()[machine as usize];
        let rims = if machine.kind == MachineKind::Database { 2.5 * metrics.rim() } else { 0.0 };
        let mut least = 0.0;
        let mut wanted = 0.0;
        for size in self.stage.sizes(machine) {
            let (own_least, own_wanted) = metrics.heights(size, width);
            least = f32::max(least, own_least + metrics.pad);
            wanted += own_wanted + metrics.pad;
        }
        (metrics.name + rims + least, metrics.name + rims + wanted)
    }

    fn stack_height(&self, column: &Column) -> f32 {
        let heights = column.machines.iter().map(|one| self.heights(*one, column.width).1);
        heights.map(|height| height + self.metrics.pad).sum::<f32>() - self.metrics.pad
    }

    /// Shares a column's height among its machines. Each gets its name; then the stores get their
    /// least before the services do; then each gets a share of what it wants.
    fn stack(&self, column: &Column, band: Rect) -> Vec<HeadPlace> {
        let Metrics { pad, name, .. } = self.metrics;
        let kind = |id: MachineId| self.stage.machines()[id as usize].kind;
        let fitting = (((band.height + pad) / (name + pad)) as usize).max(1);
        let mut machines = column.machines.clone();
        let mut left_out = Vec::new();
        while machines.len() > fitting {
            let is_spare = |id: &MachineId| kind(*id) != MachineKind::Database;
            let spare = machines.iter().rposition(is_spare).filter(|place| *place > 0);
            left_out.insert(0, machines.remove(spare.unwrap_or(machines.len() - 1)));
        }

        let needs: Vec<_> = machines.iter().map(|id| self.heights(*id, column.width)).collect();
        let mut heights = vec![name; machines.len()];
        let mut spare = band.height + pad - (name + pad) * machines.len() as f32;
        let mut turns: Vec<usize> = (0..machines.len()).collect();
        turns.sort_by_key(|index| {
            let machine = &self.stage.machines()[machines[*index] as usize];
            let has_timer = self.stage.sizes(machine).any(|size| size == Size::Timer);
            (!has_timer, machine.kind == MachineKind::Service)
        });
        for index in turns {
            let more = needs[index].0 - name;
            if more <= spare {
                heights[index] += more;
                spare -= more;
            }
        }
        let lacks: Vec<f32> =
            needs.iter().zip(&heights).map(|(need, has)| need.1 - has + 1.0).collect();
        let lacking = lacks.iter().sum::<f32>();
        let is_stacked = self.columns.iter().any(|column| column.machines.len() > 1);
        let is_short = needs[0].1 < SHORT_SHARE * band.height && band.height > 3.0 * name;
        if is_short && self.rows.is_some() && !is_stacked && self.columns.len() > 1 {
            spare = (SHORT_SHARE * band.height - heights[0]).max(0.0);
        }
        let mut places = Vec::new();
        let mut bottom = band.bottom();
        for (index, machine) in machines.iter().enumerate().rev() {
            let height = heights[index] + spare * lacks[index] / lacking;
            let rect =
                Rect::new(column.left, bottom - height.floor(), column.width, height.floor());
            places.insert(0, HeadPlace { machine: *machine, rect, left_out: Vec::new() });
            bottom = rect.y - pad;
        }
        places[0].left_out = left_out;
        places
    }

    /// The column that shows a machine. The outside world has none, and acts on the first.
    pub fn column_of(&self, machine: Option<MachineId>) -> usize {
        let has_it = |column: &Column| machine.is_some_and(|id| column.machines.contains(&id));
        self.columns.iter().position(has_it).unwrap_or(0)
    }

    /// Where a machine's lifeline runs. That of a machine beside the rows is in their middle.
    pub fn lifeline(&self, machine: Option<MachineId>) -> f32 {
        match self.rows {
            Some(rows) if rows.x > 0.0 => rows.centre().x,
            _ => self.columns[self.column_of(machine)].centre().round(),
        }
    }

    /// The box of a machine, or of the one that stands for it.
    pub fn head_of(&self, machine: Option<MachineId>) -> Option<Rect> {
        let machine = machine?;
        let is_its =
            |head: &&HeadPlace| head.machine == machine || head.left_out.contains(&machine);
        self.heads.iter().find(is_its).map(|head| head.rect)
    }
}
