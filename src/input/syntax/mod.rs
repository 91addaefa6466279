//! Terraform's own notations, parsed from text that has already been unwrapped.

pub mod address;
pub mod cty;
pub mod cursor;
pub mod leaf;
pub mod message;
pub mod path;
pub mod provider;
pub mod template;
pub mod value;
