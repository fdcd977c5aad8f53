//! Finds and checks word LFSRs of full period.
