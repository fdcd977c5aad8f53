//! Records which rows of the `choose!` tables run, and on which back end, for `tests/forms`.

use crate::current_backend;
use aeadkit_common::Backend;
use aeadkit_common::cpu::forms::{Event, observe};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// A row's package and name, and the back end on which it was chosen.
type Choice = (&'static str, Backend);

/// A set of choices. Its room is reserved beforehand, as the suite forbids a cipher's calls to allocate.
struct Choices(Vec<Choice>);

impl Choices {
    fn new() -> Self {
        Self(Vec::with_capacity(1 << 14))
    }

    fn insert(&mut self, choice: Choice) {
        // This runs for every row of every call. Comparing addresses is fast, and a duplicate does no harm.
        let is_same = |known: &Choice| std::ptr::eq(known.0, choice.0) && known.1 == choice.1;
        if !self.0.iter().rev().any(is_same) {
            self.0.push(choice);
        }
    }

    fn move_to(&mut self, other: &mut Self) {
        self.0.drain(..).for_each(|choice| other.insert(choice));
    }
}

/// The rows that have run.
///
/// A row that offers a `Grouping` does no work itself, and the driver may decline the offer. So it counts
/// only once a group of the same batch runs.
pub struct Seen {
    ran: Choices,
    /// The rows chosen since the batch driver's last event.
    recent: Choices,
    /// The rows that chose the latest `Grouping`, if no group has used it yet.
    offered: Choices,
}

impl Seen {
    fn new() -> Self {
        Self { ran: Choices::new(), recent: Choices::new(), offered: Choices::new() }
    }

    fn note(&mut self, event: Event, backend: Backend) {
        match event {
            Event::Row(name) => self.recent.insert((name, backend)),
            Event::GroupingRequested => {
                self.recent.move_to(&mut self.ran);
                self.offered.0.clear();
            }
            Event::GroupingOffered => self.recent.move_to(&mut self.offered),
            Event::GroupRuns => self.offered.move_to(&mut self.ran),
        }
    }

    /// Whether the row has run on the back end of that name.
    pub fn has(&self, name: &str, backend: &str) -> bool {
        self.backends_of(name).iter().any(|known| known == backend)
    }

    /// The names of the back ends on which the row has run.
    pub fn backends_of(&self, name: &str) -> Vec<String> {
        let choices = self.ran.0.iter().filter(|(known, _)| *known == name);
        let backends: BTreeSet<_> = choices.map(|(_, backend)| backend.to_string()).collect();
        backends.into_iter().collect()
    }

    /// The rows that have run on any back end, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.ran.0.iter().map(|(name, _)| *name).collect::<BTreeSet<_>>().into_iter()
    }
}

thread_local!(static SEEN: RefCell<Option<Seen>> = const { RefCell::new(None) });

/// Takes one event from the hook.
pub fn note(event: Event) {
    SEEN.with_borrow_mut(|seen| {
        if let (Some(seen), Some(backend)) = (seen, current_backend()) {
            seen.note(event, backend);
        }
    });
}

/// The rows that `work` runs on this thread, inside the suite's loops over the back ends.
pub fn record(work: impl FnOnce()) -> Seen {
    static OBSERVER: fn(Event) = note;
    observe(&OBSERVER);
    SEEN.set(Some(Seen::new()));
    work();
    let mut seen = SEEN.take().expect("it was set above");
    seen.recent.move_to(&mut seen.ran);
    seen
}
