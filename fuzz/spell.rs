#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    copyback_fuzz::spell(input);
});
