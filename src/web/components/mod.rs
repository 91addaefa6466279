//! What the page draws. The reader's text only ever becomes a text node.

pub mod catalogue;
mod cause;
pub mod diagnosis;
mod fix;
pub mod frame;
pub mod handover;
pub mod input_panel;
mod parts;
mod section;
pub mod status;
mod welcome;
