//! Remembering the latest result of a function, since pods that move together ask the same one after another.

use std::cell::RefCell;

/// The function sees nothing but its argument, so what is remembered cannot go stale.
pub(crate) struct Memo<A, R> {
    compute: fn(&A) -> R,
    latest: RefCell<Option<(A, R)>>,
}

impl<A: PartialEq, R: Clone> Memo<A, R> {
    pub const fn of(compute: fn(&A) -> R) -> Memo<A, R> {
        Memo { compute, latest: RefCell::new(None) }
    }

    pub fn call(&self, argument: A) -> R {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(earlier, _)| *earlier != argument);
        let (_, result) = latest.get_or_insert_with(|| {
            let result = (self.compute)(&argument);
            (argument, result)
        });
        result.clone()
    }
}
