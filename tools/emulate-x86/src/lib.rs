//! Lends VAES, GFNI and VBMI to a CPU with plain AVX-512, for tests.
