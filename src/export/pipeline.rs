//! Work on all cores whose results come out in order, in bounded memory.

use std::num::NonZero;
use std::ops::Range;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

/// With very large frames, fewer threads work so that together they stay within this many bytes.
const MEMORY: usize = 1 << 30;
/// A worker fills one result while its last is being written.
const RESULTS_A_WORKER: usize = 2;

/// Runs the jobs and hands their results to `deliver` in order.
///
/// Each thread makes itself one worker, which takes about `worker_bytes`. Threads take turns at the jobs, and get their
/// results back to fill again, so none can run ahead of `deliver`.
pub fn run<T: Default + Send, Worker: FnMut(i64, &mut T) -> Result<()>>(
    jobs: Range<i64>,
    worker_bytes: usize,
    new_worker: impl Fn() -> Worker + Sync,
    mut deliver: impl FnMut(&T) -> Result<()>,
) -> Result<()> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(MEMORY / worker_bytes).min((jobs.end - jobs.start) as usize).max(1);
    thread::scope(|scope| {
        let start = |turn: usize| {
            let (send_empty, empty) = mpsc::channel::<T>();
            let (send_filled, filled) = mpsc::channel();
            let (jobs, new_worker) = (jobs.clone().skip(turn).step_by(threads), &new_worker);
            scope.spawn(move || {
                let mut work = new_worker();
                let results = std::iter::repeat_with(T::default).take(RESULTS_A_WORKER).chain(empty);
                for (job, mut result) in jobs.zip(results) {
                    if send_filled.send(work(job, &mut result).map(|()| result)).is_err() {
                        break;
                    }
                }
            });
            (filled, send_empty)
        };
        let lines: Vec<_> = (0..threads).map(start).collect();
        for (_, (filled, send_empty)) in jobs.clone().zip(lines.iter().cycle()) {
            let result = filled.recv().context("a rendering thread stopped")??;
            deliver(&result)?;
            // A thread that has done its last job wants no more.
            send_empty.send(result).ok();
        }
        Ok(())
    })
}
