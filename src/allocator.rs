//! The page's allocator. Nearly all that the engine allocates is small, and a free list for each size is several times
//! faster for that than the general allocator, which still serves the rest.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const GRAIN: usize = 8;
const SIZES: usize = 64;
/// Small blocks are cut from slabs of this size, which also spares the browser many small growths of the memory.
const SLAB: Layout = Layout::new::<[u64; 1 << 17]>();

pub struct Pools {
    /// For each size, a freed block, whose first word points to the next.
    freed: [Cell<*mut u8>; SIZES],
    /// What is left of the present slab.
    rest: Cell<(*mut u8, usize)>,
}

// SAFETY: the page's Wasm has one thread.
unsafe impl Sync for Pools {}

impl Pools {
    pub const fn new() -> Pools {
        Pools { freed: [const { Cell::new(null_mut()) }; SIZES], rest: Cell::new((null_mut(), 0)) }
    }

    fn pool(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.freed.get((layout.size() - 1) / GRAIN).filter(|_| layout.align() <= GRAIN)
    }
}

// SAFETY: a block is aligned to the grain, has its layout's size rounded up to that, and is in use or in one list.
unsafe impl GlobalAlloc for Pools {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(pool) = self.pool(layout) else { return unsafe { System.alloc(layout) } };
        if !pool.get().is_null() {
            return pool.replace(unsafe { pool.get().cast::<*mut u8>().read() });
        }
        let size = layout.size().next_multiple_of(GRAIN);
        let (block, left) =
            if self.rest.get().1 >= size { self.rest.get() } else { (unsafe { System.alloc(SLAB) }, SLAB.size()) };
        if !block.is_null() {
            self.rest.set((block.wrapping_add(size), left - size));
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.pool(layout) {
            Some(pool) => unsafe { block.cast::<*mut u8>().write(pool.replace(block)) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }
}
