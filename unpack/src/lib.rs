//! Unpacks the page's engine. Browsers can only undo gzip, and LZMA makes the page a quarter smaller.

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for the packed bytes, and returns where to put them.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces them by the unpacked bytes, and returns how many those are: 0 when the input is damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> usize {
    let mut unpacked = Vec::new();
    if lzma_rs::lzma_decompress(&mut BUFFER.take().as_slice(), &mut unpacked).is_err() {
        unpacked.clear();
    }
    let length = unpacked.len();
    BUFFER.set(unpacked);
    length
}
