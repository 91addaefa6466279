//! Explains Terraform's "Provider produced inconsistent final plan" and its kin.
//!
//! Two pure steps: [`read`] each input, then [`diagnose`] them together.
//!
//! ```
//! use plan_doctor::{Knowledge, diagnose, read};
//!
//! let error = read("apply.txt", b"Error: Saved plan is stale");
//! let report = diagnose(&[error], &Knowledge::builtin());
//! assert!(report.needs_attention());
//! assert!(report.to_json().contains("\"kind\": \"stale-plan\""));
//! ```

mod case;
mod causes;
#[cfg(not(target_arch = "wasm32"))]
mod command;
mod diagnose;
mod input;
mod knowledge;
mod pins;
mod report;
mod risks;
mod stack;
mod text;
mod trace;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod web;

pub use diagnose::diagnose;
pub use input::{Facts, read};
pub use knowledge::Knowledge;
pub use report::Report;

/// The entry point of this crate's own command; not for other programs.
#[doc(hidden)]
#[cfg(not(target_arch = "wasm32"))]
pub use command::run as run_command;

/// The entry point of this crate's own page and its worker; not for other programs.
#[doc(hidden)]
#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub use web::start as start_page;
