//! The permutation P: BLAKE2b's rounds, without message words, constants or feed-forward.

pub mod assembly;
mod many;
mod one;
mod round;
mod set;

pub use many::Many;
pub use one::{InVectors, One, Scalar, in_integers, suits_subroutines};
pub use set::{
    MOST_AT_ONCE, PERMUTE_FRAMES, SetWord, State, few, most_sets, permute_all, permute_chosen,
    suits_batches,
};

/// Calls `$function::<S, T, B>` with the forms that suit one message at the level `S`: `T` for a word
/// of a set of blocks, and `B` for one block.
macro_rules! with_forms {
    ($function:ident::<$S:ident>$arguments:tt) => {{
        use $crate::permutation::{InVectors, Scalar, SetWord, suits_subroutines};
        if const { $S::HAS_VECTORS && !$S::NEON_ASSEMBLY } {
            $function::<$S, SetWord<$S>, InVectors<$S, $S::UpTo256>>$arguments
        } else if const { !suits_subroutines::<$S>() } {
            $function::<$S, u64, InVectors<$S, $S::V128>>$arguments
        } else {
            $function::<$S, u64, Scalar<$S>>$arguments
        }
    }};
}
pub(crate) use with_forms;
