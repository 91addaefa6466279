#![no_main]

use plan_doctor_fuzz::run;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let start = b"When applying changes to a_b.c, provider \"a\" produced an unexpected new value: .x: was ";
    run(&[("apply.txt", &[start, data].concat())]);
});
