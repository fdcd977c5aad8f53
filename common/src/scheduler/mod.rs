//! The scheduler that keeps vector lanes busy with messages of unequal length.
