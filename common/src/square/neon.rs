//! The columns and diagonals of 64-bit words in 32-bit ARM's NEON assembly.
//!
//! Rows a, b, c and d are two registers each, from q8 to q15. The caller defines an assembler macro
//! `$g`, which takes the eight registers of four rows and may change q0 and q1.

/// The text that applies `$g` to the columns.
#[doc(hidden)]
#[macro_export]
macro_rules! neon_columns {
    ($g:literal) => {
        concat!($g, " q8, q9, q10, q11, q12, q13, q14, q15")
    };
}

/// The text that applies `$g` to the diagonals. As in `diagonals_of_rows`, row b stays in place.
#[doc(hidden)]
#[macro_export]
macro_rules! neon_diagonals {
    ($g:literal) => {
        concat!(
            "vext.8 q2, q9, q8, #8\n   vext.8 q3, q8, q9, #8\n",
            "vext.8 q8, q12, q13, #8\n vext.8 q9, q13, q12, #8\n",
            $g,
            " q2, q3, q10, q11, q8, q9, q15, q14\n",
            "vext.8 q12, q9, q8, #8\n  vext.8 q13, q8, q9, #8\n",
            "vext.8 q8, q2, q3, #8\n   vext.8 q9, q3, q2, #8",
        )
    };
}
