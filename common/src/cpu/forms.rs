//! The tables by which a family chooses among its forms, and the hook that lets tests see each choice.

/// Runs the first row of a table whose conditions hold. Only a family's `forms/mod.rs` has such tables.
///
/// ```text
/// choose! {
///     InVectors if S::TERNARY, len >= 256 => vectors::crypt::<S>(job),
///         tested: "x86_64 avx512-vaes", gain: "1.3 on Zen 5";
///     Plain => integers::crypt::<S>(job),
///         tested: "x86_64 portable";
/// }
/// ```
///
/// - The row's name is unique in its crate.
/// - The first condition is a constant, so a form that cannot be chosen is never compiled. The second is
///   optional, and may depend on lengths and counts.
/// - `tested` is a build and a back end that CI runs. There `tests/forms` fails unless the row has run.
/// - `gain` is the row's speed as a multiple of that of the row which would run otherwise, and the CPU or
///   model that it was measured on. The last row is the baseline, and has neither condition nor gain.
#[doc(hidden)]
#[macro_export]
macro_rules! choose {
    (
        $row:ident if $constant:expr $(, $condition:expr)? => $form:expr,
        tested: $tested:literal, gain: $gain:literal; $($other_rows:tt)+
    ) => {
        if const { $constant } $(&& $condition)? {
            $crate::choose!($row => $form, tested: $tested;)
        } else {
            $crate::choose!($($other_rows)+)
        }
    };
    ($row:ident => $form:expr, tested: $tested:literal;) => {{
        $crate::cpu::forms::report_row(concat!(env!("CARGO_PKG_NAME"), " ", stringify!($row)));
        $form
    }};
}

/// What an observer is told.
#[derive(Clone, Copy)]
pub enum Event {
    /// A row is about to run. The text is its package, a space and its name.
    Row(&'static str),
    /// The batch driver is about to ask a mode for its `Grouping`.
    GroupingRequested,
    /// The mode has answered with one.
    GroupingOffered,
    /// A group of messages is about to run by that `Grouping`.
    GroupRuns,
}

/// Whether this build has the hook. Cargo unifies features across a workspace, so the feature alone
/// could reach a benchmark.
pub const IS_OBSERVABLE: bool = cfg!(all(feature = "observe-forms", debug_assertions));

/// Tells the observer that a row is about to run.
#[inline(always)]
pub fn report_row(row: &'static str) {
    if const { IS_OBSERVABLE } {
        report(Event::Row(row));
    }
}

cfg_if::cfg_if! {
    if #[cfg(all(feature = "observe-forms", debug_assertions))] {
        use core::sync::atomic::{AtomicPtr, Ordering};

        static OBSERVER: AtomicPtr<fn(Event)> = AtomicPtr::new(core::ptr::null_mut());

        /// From now on, `observer` is given each event, on the thread where it happens.
        pub fn observe(observer: &'static fn(Event)) {
            OBSERVER.store(core::ptr::from_ref(observer).cast_mut(), Ordering::Release);
        }

        /// Tells the observer, if there is one.
        #[allow(unsafe_code)]
        pub(crate) fn report(event: Event) {
            // SAFETY: the pointer is null, or was a `'static` reference.
            if let Some(observer) = unsafe { OBSERVER.load(Ordering::Acquire).as_ref() } {
                observer(event);
            }
        }
    } else {
        /// Does nothing, as this build has no hook.
        pub fn observe(_observer: &'static fn(Event)) {}

        #[inline(always)]
        pub(crate) fn report(_event: Event) {}
    }
}
