//! A limit on time that holds whatever the search is doing.
//!
//! One step on a large matrix can take many seconds. So the search does not look at the clock: it
//! runs on a thread of its own and posts what it finds, and is left behind when time is up.

use anyhow::Result;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Instant;

/// Work in progress, which posts news of type `T`.
pub struct Watch<T> {
    news: Receiver<T>,
    worker: Option<JoinHandle<Result<()>>>,
}

impl<T: Send + 'static> Watch<T> {
    /// Starts `work`. If it never returns, it ends with the process.
    pub fn start(work: impl FnOnce(Sender<T>) -> Result<()> + Send + 'static) -> Result<Self> {
        let (sender, news) = channel();
        Ok(Self { news, worker: Some(thread::Builder::new().spawn(|| work(sender))?) })
    }

    /// The next news, unless the work is over or `deadline` comes first.
    pub fn next(&mut self, deadline: Instant) -> Result<Option<T>> {
        let outcome = self.news.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        if let Some(worker) =
            self.worker.take_if(|_| matches!(outcome, Err(RecvTimeoutError::Disconnected)))
        {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(outcome.ok())
    }

    /// Whether the work has ended.
    pub fn is_over(&self) -> bool {
        self.worker.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn work_that_is_stuck_is_left_behind_and_its_failure_is_not_lost() {
        let ((release, stuck), far) = (channel(), Instant::now() + Duration::from_secs(3000));
        let mut watch = Watch::start(move |news| {
            news.send(1)?;
            stuck.recv()?
        })
        .unwrap();
        assert_eq!(watch.next(far).unwrap(), Some(1));
        assert!(watch.next(Instant::now()).unwrap().is_none() && !watch.is_over());
        release.send(Err(anyhow::anyhow!("failed"))).unwrap();
        assert_eq!(watch.next(far).unwrap_err().to_string(), "failed");
    }
}
