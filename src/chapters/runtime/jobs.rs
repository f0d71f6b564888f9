//! Work that a demo spreads over the worker pool.
//!
//! A job's result depends on its task and its index alone, and results are merged in index order.
//! So the figure is the same on any number of workers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::numeric::slices::Work;

/// Runs the job with this index, of the task in these bytes.
pub type Runner = fn(&[u8], usize) -> Work<'static, Vec<u8>>;

pub trait Task: Serialize + DeserializeOwned + 'static {
    type Output: Serialize + DeserializeOwned;

    fn job_count(&self) -> usize;

    /// Whether all its jobs fit in a frame, and so are better run on the spot.
    fn is_quick(&self) -> bool {
        false
    }

    async fn run(&self, index: usize) -> Self::Output;
}

pub fn runner<T: Task>(task: &[u8], index: usize) -> Work<'static, Vec<u8>> {
    let task: T = from_bytes(task);
    Box::pin(async move { to_bytes(&task.run(index).await) })
}

/// The form in which values pass between workers. It is never stored.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data always serialises")
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the bytes were written by this same build")
}
