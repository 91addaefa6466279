fn main() {
    #[cfg(target_arch = "wasm32")]
    plan_doctor::start_page();
}
