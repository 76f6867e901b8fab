//! Animation in SMIL, which plays where scripts do not. Times are real milliseconds from the start
//! of the loop.

use std::ops::Range;

use super::block::Block;
use crate::put;

pub type Spans = Vec<Range<u32>>;

#[derive(Clone, Copy)]
pub struct Timeline {
    pub length: u32,
}

impl Timeline {
    /// The attributes of an animation through these values, in order of time. The first and the
    /// last are held.
    pub fn through(self, points: &[(u32, String)]) -> String {
        let mut times = String::from("0");
        let mut values = points[0].1.clone();
        for (at, value) in points.iter().filter(|(at, _)| *at < self.length) {
            put!(times, ";0.{:06}", u64::from(*at) * 1_000_000 / u64::from(self.length));
            put!(values, ";{value}");
        }
        let last = &points[points.len() - 1].1;
        format!(
            r#"dur="{}ms" repeatCount="indefinite" keyTimes="{times};1" values="{values};{last}""#,
            self.length
        )
    }

    /// Shows a block only at these times. Where nothing may move, what is showing at the end stays.
    pub fn during(self, spans: &[Range<u32>], block: &Block) -> Block {
        let mut points = vec![(0, "none".to_owned())];
        for span in spans {
            points.push((span.start, "inline".into()));
            points.extend((span.end < self.length).then(|| (span.end, "none".into())));
        }
        let stays = spans.last().is_some_and(|span| span.end == self.length);
        let at_rest = if stays { r#"class="stays""# } else { r#"class="passes" display="none""# };
        let animation = self.through(&points);
        let svg = format!(
            "<g {at_rest}><animate attributeName=\"display\" calcMode=\"discrete\" {animation}/>{}</g>\n",
            block.svg
        );
        Block { svg, ..*block }
    }

    pub fn from(self, start: u32, block: &Block) -> Block {
        self.during(std::slice::from_ref(&(start..self.length)), block)
    }
}

/// Each different picture once, with the index of the last cut that has it and all the times that
/// it shows.
pub fn distinct<T: Default + PartialEq>(
    cuts: &mut dyn Iterator<Item = (Range<u32>, T)>,
) -> Vec<(T, usize, Spans)> {
    let mut found: Vec<(T, usize, Spans)> = Vec::new();
    for (index, (span, picture)) in
        cuts.enumerate().filter(|(_, (_, picture))| *picture != T::default())
    {
        let Some((_, last, spans)) = found.iter_mut().find(|(known, ..)| *known == picture) else {
            found.push((picture, index, vec![span]));
            continue;
        };
        *last = index;
        match spans.last_mut() {
            Some(previous) if previous.end == span.start => previous.end = span.end,
            _ => spans.push(span),
        }
    }
    found
}
