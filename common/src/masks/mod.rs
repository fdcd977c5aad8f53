//! Masks: one for each block, derived from a secret base.
