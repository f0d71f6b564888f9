//! What a running demo can ask for: its settings, its data, what it kept, and the worker pool.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use web_time::Instant;

use super::State;
use super::jobs::{Task, from_bytes, to_bytes};
use super::session::{Batch, Event, Frame, Shared, Upload};
use crate::chapters::kit::{self, Dataset, PICKS};
use crate::numeric::slices::pause;
use crate::scene::Scene;
use crate::text::Result;

/// Unfinished work is redrawn no more often than this.
const REDRAW_INTERVAL: Duration = Duration::from_millis(60);

pub struct Stage {
    state: State,
    shared: Rc<RefCell<Shared>>,
}

impl std::ops::Deref for Stage {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl Stage {
    pub(super) fn new(state: State, shared: Rc<RefCell<Shared>>) -> Self {
        Self { state, shared }
    }

    pub fn upload(&self) -> Option<Rc<Upload>> {
        self.shared.borrow().upload.clone()
    }

    /// The chosen data, with the reader's edits.
    pub async fn data(&self) -> Result<Rc<Dataset>> {
        let mut data = self.keep_for("data", self.source_key(), kit::load(self)).await?;
        if self.point_edits().next().is_some() {
            data = Rc::new(data.edited(self.point_edits())?);
        }
        self.shared.borrow_mut().pickers = data.about.pickers.clone();
        Ok(data)
    }

    /// Does the work only if the data or one of these controls has changed since it was last done.
    pub async fn keep<T: 'static>(
        &self,
        name: &'static str,
        controls: &[&str],
        work: impl Future<Output = Result<T>>,
    ) -> Result<Rc<T>> {
        let values: Vec<_> = controls.iter().map(|id| self.value_at(id, 0)).collect();
        self.keep_for(name, format!("{}{values:?}{:?}", self.source_key(), self.log), work).await
    }

    pub async fn keep_for<T: 'static>(
        &self,
        name: &'static str,
        key: String,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Rc<T>> {
        let kept = self
            .shared
            .borrow()
            .kept
            .get(name)
            .filter(|(known, _)| *known == key)
            .map(|(_, value)| value.clone());
        if let Some(value) = kept.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Rc::new(work.await?);
        self.shared.borrow_mut().kept.insert(name, (key, value.clone()));
        Ok(value)
    }

    fn source_key(&self) -> String {
        let values: Vec<_> =
            self.demo.needs.controls(true).iter().map(|control| self.value(control.id)).collect();
        format!(
            "{:?}{values:?}{:?}",
            self.upload().map(|upload| upload.id),
            PICKS.map(|role| self.pick(role))
        )
    }

    /// Runs the task's jobs on the pool, and shows what `draw` makes of the results as they come in.
    pub async fn spread<T: Task>(
        &self,
        task: &T,
        draw: impl Fn(&[Option<T::Output>]) -> Scene,
    ) -> Vec<T::Output> {
        if task.is_quick() {
            let mut results = Vec::new();
            for index in 0..task.job_count() {
                results.push(task.run(index).await);
            }
            return results;
        }
        let mut results: Vec<Option<T::Output>> = (0..task.job_count()).map(|_| None).collect();
        self.open_batch(to_bytes(task), results.len());
        let mut last_drawn: Option<Instant> = None;
        loop {
            for (result, delivered) in results.iter_mut().zip(&self.shared.borrow().batch.results) {
                if result.is_none() {
                    *result = delivered.as_deref().map(from_bytes);
                }
            }
            let missing: Vec<usize> =
                (0..results.len()).filter(|&index| results[index].is_none()).collect();
            if missing.is_empty() {
                return results.into_iter().flatten().collect();
            }
            let is_first = last_drawn.is_none();
            if last_drawn.is_none_or(|drawn| drawn.elapsed() > REDRAW_INTERVAL) {
                let frame =
                    Frame { scene: draw(&results), pickers: self.shared.borrow().pickers.clone() };
                self.report(Event::Partial(
                    frame,
                    1.0 - missing.len() as f64 / results.len() as f64,
                ));
                last_drawn = Some(Instant::now());
            }
            if is_first {
                let batch = self.shared.borrow().batch.id;
                let task = self.shared.borrow().batch.task.clone();
                self.report(Event::Jobs { batch, task, indices: missing });
            }
            self.report(Event::Waiting);
            pause().await;
        }
    }

    fn open_batch(&self, task: Vec<u8>, jobs: usize) {
        let batch = &mut self.shared.borrow_mut().batch;
        if batch.task != task {
            *batch = Batch { id: batch.id + 1, task, results: vec![None; jobs] };
        }
    }

    fn report(&self, event: Event) {
        self.shared.borrow_mut().events.push_back(event);
    }
}
