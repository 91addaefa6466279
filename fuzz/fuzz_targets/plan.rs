#![no_main]

use plan_doctor_fuzz::{ERROR, run};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    run(&[("apply.txt", ERROR), ("plan.json", data)]);
});
