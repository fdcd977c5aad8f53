use crate::Entry;

pub fn entries() -> Vec<Entry> {
    Vec::new()
}
