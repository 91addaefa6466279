//! The engine's side of the worker. It keeps each input's facts, so that an edit reads only what changed.

use super::examples::EXAMPLES;
use super::protocol::{self, Export, Reply, Request};
use crate::input::{self, Facts};
use crate::report::handover;
use crate::{Knowledge, Report, diagnose};
use gloo::events::EventListener;
use js_sys::Uint8Array;
use std::collections::HashMap;
use std::hint::black_box;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

const CHUNK_BYTES: usize = 16 << 20;
const BYTES_FOR_A_FINDING: usize = 6000;

struct State {
    knowledge: Knowledge,
    read: HashMap<u32, Facts>,
    report: Option<Report>,
}

pub fn listen() {
    let mut state = State { knowledge: Knowledge::builtin(), read: HashMap::new(), report: None };
    let on_message = move |event: &web_sys::Event| {
        if let Some((request, payloads)) = protocol::unpack(&event.unchecked_ref::<MessageEvent>().data()) {
            state.handle(request, &payloads);
        }
    };
    EventListener::new(&scope(), "message", on_message).forget();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn reply(reply: &Reply, text: Option<&str>) {
    scope().post_message(&protocol::pack(reply, text.map(JsValue::from_str))).expect("strings can always be posted");
}

impl State {
    fn handle(&mut self, request: Request, payloads: &[JsValue]) {
        match request {
            Request::Start => {
                let pack = payloads.first().and_then(JsValue::as_string).filter(|json| !json.trim().is_empty());
                reply(&Reply::Started { pack_error: pack.and_then(|json| self.knowledge.add_pack(&json).err()) }, None);
                self.warm_up();
            }
            Request::Diagnose { inputs, versions, sections } => self.diagnose(&inputs, payloads, &versions, sections),
            Request::Export { format, redact } => {
                let text = self.report.as_ref().map(|report| match format {
                    Export::Markdown => handover::markdown(report, redact),
                    Export::Issue => handover::issue_draft(report, redact),
                    Export::Json => report.to_json(),
                });
                reply(&Reply::Exported { format }, Some(&text.unwrap_or_default()));
            }
            Request::ForParent { names } => {
                let facts: Vec<Facts> = names.iter().zip(payloads).map(|(name, text)| read(0, name, text)).collect();
                reply(&Reply::ForParent, Some(&diagnose(&facts, &self.knowledge).to_json()));
            }
        }
    }

    /// Browsers compile each function when it is first called. A rehearsal takes that off the reader's first paste.
    fn warm_up(&self) {
        let texts = EXAMPLES.iter().flat_map(|example| example.texts).filter(|text| !text.is_empty());
        let facts: Vec<Facts> = texts.map(|text| input::read("example", text.as_bytes())).collect();
        let view = Box::new(diagnose(&facts, &self.knowledge).view(1));
        black_box(protocol::unpack::<Reply>(&protocol::pack(&Reply::Diagnosed { view, memory_bytes: 0 }, [])));
    }

    fn diagnose(
        &mut self,
        inputs: &[(u32, String)],
        payloads: &[JsValue],
        versions: &[(String, String)],
        sections: usize,
    ) {
        // What was removed is freed before anything new is read.
        let kept: Vec<Option<Facts>> = inputs.iter().map(|(id, _)| self.read.remove(id)).collect();
        (self.read, self.report) = (HashMap::new(), None);
        let each = kept.into_iter().zip(inputs).zip(payloads);
        let mut facts: Vec<Facts> =
            each.map(|((kept, (id, name)), payload)| kept.unwrap_or_else(|| read(*id, name, payload))).collect();
        facts.extend(versions.iter().map(|(component, version)| Facts::stated_version(component, version)));

        reply(&Reply::Diagnosing, None);
        grow_heap(facts.iter().map(|facts| facts.errors.len()).sum::<usize>().min(20_000) * BYTES_FOR_A_FINDING);
        let report = diagnose(&facts, &self.knowledge);
        let memory_bytes = core::arch::wasm32::memory_size(0) as u64 * 65536;
        reply(&Reply::Diagnosed { view: Box::new(report.view(sections)), memory_bytes }, None);
        self.report = Some(report);
        self.read = inputs.iter().map(|(id, _)| *id).zip(facts).collect();
    }
}

fn read(id: u32, name: &str, payload: &JsValue) -> Facts {
    let Some(blob) = payload.dyn_ref::<Blob>() else {
        reply(&Reply::Reading { input: id, percent: 100 }, None);
        return input::read(name, payload.as_string().unwrap_or_default().as_bytes());
    };
    input::refuse_by_size(name, blob.size() as u64).unwrap_or_else(|| match bytes(id, blob) {
        Ok(bytes) => input::read(name, &bytes),
        Err(_) => {
            Facts::refusal(name, "The browser could not read this file. If it has changed or moved, add it again.")
        }
    })
}

/// In chunks, to report progress and to keep a second copy of the file out of memory.
fn bytes(id: u32, blob: &Blob) -> Result<Vec<u8>, JsValue> {
    let (reader, size) = (FileReaderSync::new()?, blob.size() as usize);
    grow_heap(size + size / 3);
    let mut bytes = vec![0; size];
    for (index, chunk) in bytes.chunks_mut(CHUNK_BYTES).enumerate() {
        let start = index * CHUNK_BYTES;
        reply(&Reply::Reading { input: id, percent: (100 * start as u64 / size as u64) as u8 }, None);
        let part = blob.slice_with_f64_and_f64(start as f64, (start + chunk.len()) as f64)?;
        Uint8Array::new(&reader.read_as_array_buffer(&part)?.into()).copy_to(chunk);
    }
    Ok(bytes)
}

/// The allocator grows memory 64 kB at a time, and each step can cost a garbage collection. This takes one large step.
fn grow_heap(bytes: usize) {
    drop(black_box(Vec::<u8>::with_capacity(bytes)));
}
