import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/", "fuzz/"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["static/*.js"], languageOptions: { sourceType: "script", globals: { wasm_bindgen: "readonly" } } },
];
