//! A lecture's figures and lessons, in the form that an address and the browser's storage hold.

use std::fmt;

use crate::address::Fragment;

/// Each slide is an address, with its `title` and any question to `ask` among the parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playlist {
    pub slides: Vec<Fragment>,
}

impl Playlist {
    pub const MAX_SLIDES: usize = 100;

    /// Reads the value of the `playlist` parameter.
    pub fn parse(written: &str) -> Self {
        let slides = written.split_whitespace().map(|slide| Self::slide(Fragment::parse(slide)));
        Self { slides: slides.take(Self::MAX_SLIDES).collect() }
    }

    /// The playlist in an address, and the index of the slide that the address is at.
    pub fn of(address: &Fragment) -> Option<(Self, usize)> {
        let playlist = Self::parse(address.get("playlist")?);
        let number = address.get("slide").and_then(|number| number.parse().ok()).unwrap_or(1);
        let last = playlist.slides.len().checked_sub(1)?;
        Some((playlist, usize::saturating_sub(number, 1).min(last)))
    }

    /// An address as a slide, without any playlist that it is itself part of.
    pub fn slide(address: Fragment) -> Fragment {
        address.without("playlist").without("slide")
    }

    /// The address that presents the playlist from its start.
    pub fn address(&self) -> Fragment {
        Fragment::default().with("playlist", &self.to_string())
    }

    pub fn address_of(&self, index: usize) -> Option<Fragment> {
        let slide = self.slides.get(index)?.clone().without("title");
        Some(slide.with("playlist", &self.to_string()).with("slide", &(index + 1).to_string()))
    }
}

impl fmt::Display for Playlist {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let slides: Vec<_> =
            self.slides.iter().map(|slide| slide.to_string().replacen('#', "", 1)).collect();
        formatter.write_str(&slides.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_playlist_comes_back_whole_from_its_link() {
        let first =
            Fragment::default().with("start", "commit-lost").with("ask", "会扣库存吗 & why #1?");
        let playlist = Playlist { slides: vec![first.clone(), Fragment::parse("#lesson=wheel")] };
        let pasted = format!("https://example.org/{}。", playlist.address());
        assert_eq!(Playlist::of(&Fragment::parse(&pasted)), Some((playlist.clone(), 0)));

        let address = playlist.address_of(0).unwrap();
        assert_eq!(Playlist::slide(address.clone()), first);
        assert_eq!(Playlist::of(&address.with("slide", "9")).unwrap().1, 1);
    }
}
