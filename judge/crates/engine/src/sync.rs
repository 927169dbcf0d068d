//! Sharing work and state between threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use judge_base::{IoContext, Result};

/// Values that several workers may ask for at once, and that only one should compute.
pub(crate) struct Memo<K, V>(Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone + Send> Memo<K, V> {
    /// Returns the value for `key`, computing it first if need be. An error is not kept, as its cause
    /// may pass.
    ///
    /// `compute` runs on a thread of its own. A rayon worker that waited inside it could take up a task
    /// that asks for the same key, and would then wait for itself.
    pub(crate) fn get(&self, key: K, compute: impl FnOnce() -> Result<V> + Send) -> Result<V> {
        let cell = lock(&self.0).entry(key).or_default().clone();
        let mut cell = lock(&cell);
        if let Some(known) = &*cell {
            return Ok(known.clone());
        }
        let value = thread::scope(|scope| {
            let computing = thread::Builder::new().spawn_scoped(scope, compute);
            join(computing.context("start a thread")?)
        })?;
        Ok(cell.insert(value).clone())
    }
}

/// Locks a mutex, poisoned or not: the panic that poisoned it is reported by its own thread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a thread and passes its panic on, which must never be taken for a result.
pub(crate) fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use judge_base::Error;

    use super::*;

    #[test]
    fn a_value_is_kept_and_an_error_is_not() {
        let memo = Memo::default();
        assert!(memo.get("key", || Err(Error::machine("busy"))).is_err());
        assert_eq!(memo.get("key", || Ok(1)).unwrap(), 1);
        assert_eq!(memo.get("key", || Ok(2)).unwrap(), 1);
    }

    #[test]
    fn a_computation_that_uses_rayon_takes_up_none_of_the_pools_tasks() {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap();
        let memo = Memo::default();
        let ask = || memo.get("key", || Ok(rayon::yield_now())).unwrap();
        assert_eq!(pool.join(ask, ask), (None, None));
    }

    #[test]
    #[should_panic(expected = "lost the output")]
    fn a_panic_in_a_joined_thread_is_passed_on() {
        thread::scope(|scope| join(scope.spawn(|| panic!("lost the output"))));
    }
}
