use mimalloc::MiMalloc;
use snowbake::note_blocks;
use std::alloc::{GlobalAlloc, Layout};

/// Chunks take and free megabytes many times a second, which the system's allocator pays for in page
/// faults. Each block is reported, so that a script can be held to a limit on memory.
struct Metered;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

// SAFETY: every call is passed on unchanged, and `note_blocks` neither allocates nor panics.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note_blocks(layout.size(), 0);
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note_blocks(layout.size(), 0);
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note_blocks(size, layout.size());
        unsafe { MiMalloc.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note_blocks(0, layout.size());
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

fn main() -> std::process::ExitCode {
    snowbake::run_command_line()
}
