//! Inputs in, report out, through the public API and the command.

mod advice;
mod causes;
mod command;
mod examples;
mod inputs;
mod knowledge;
mod lab;
mod limits;
mod messages;
mod properties;
mod risks;
mod secrets;
mod support;
mod team;
mod tracing;
mod wrappers;
