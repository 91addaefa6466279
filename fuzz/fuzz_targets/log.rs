#![no_main]

use plan_doctor_fuzz::run;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    run(&[("apply.txt", data)]);
});
