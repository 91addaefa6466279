//! Checks the records in `knowledge/` and compiles them into one JSON pack.

#[path = "src/knowledge"]
mod knowledge {
    pub mod check;
    pub mod folder;
    #[expect(dead_code, reason = "the engine reads fields that the build does not")]
    pub mod format;
    pub mod version;
}

use serde_json::Value;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=knowledge");
    match knowledge::folder::load(Path::new("knowledge")) {
        Ok(pack) => {
            println!("cargo::rustc-env=KNOWLEDGE_DATE={}", pack.date.as_deref().unwrap_or_default());
            let mut json = serde_json::to_value(pack)?;
            drop_defaults(&mut json);
            std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("pack.json"), json.to_string())?;
        }
        Err(why) => why.lines().for_each(|line| println!("cargo::error={line}")),
    }
    Ok(())
}

/// The pack ships inside a page with a size limit.
fn drop_defaults(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_defaults),
        Value::Object(fields) => {
            fields.retain(|_, value| !(value.is_null() || *value == false || *value == Value::Array(Vec::new())));
            fields.values_mut().for_each(drop_defaults);
        }
        _ => {}
    }
}
