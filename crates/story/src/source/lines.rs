//! Where a line goes when the code changes.

/// The number that a line of `old` has in `new`, unless it has gone. Both count from 1.
pub fn follow(old: &str, new: &str, line: u32) -> Option<u32> {
    let [old, new] = [old, new].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let index = (line as usize).checked_sub(1).filter(|index| *index < old.len())?;
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let from_the_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_the_end.take_while(|(old, new)| old == new).count();
    let changed = &new[head..new.len() - tail];
    let moved = if index < head {
        index
    } else if index >= old.len() - tail {
        index + new.len() - old.len()
    } else if old.len() == new.len() && changed.len() == 1 {
        // The reader is typing on this very line.
        index
    } else {
        let mut same = (head..).zip(changed).filter(|(_, text)| **text == old[index]);
        same.next().filter(|_| same.next().is_none())?.0
    };
    Some(moved as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::follow;

    #[test]
    fn a_line_is_followed_until_it_is_replaced() {
        let old = "a\nb\nc\n";
        assert_eq!(follow(old, "a\nb\nc\nd\n", 2), Some(2));
        assert_eq!(follow(old, "z\na\nb\nc\n", 2), Some(3));
        assert_eq!(follow(old, "b\nc\n", 2), Some(1));
        assert_eq!(follow(old, "a\nb2\nc\n", 2), Some(2));
        assert_eq!(follow(old, "x\ny\n    b\nz\n", 2), Some(3));
        assert_eq!(follow(old, "a\nc\n", 2), None);
        assert_eq!(follow(old, "x\ny\nz\n", 2), None);
        assert_eq!(follow(old, old, 9), None);
    }
}
