// Starts Pyodide behind a server that knows only the common types of file. A browser refuses a script or WebAssembly
// that comes with the wrong type. So Pyodide's two .mjs files are served as .js, and the .wasm file is given its type.
import { loadPyodide as load } from "./pyodide.js";

const WASM = "application/wasm";
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (arriving, imports) => {
  const response = await arriving;
  const isTyped = response.headers.get("Content-Type") === WASM;
  return instantiate(isTyped ? response : new Response(response.body, { headers: { "Content-Type": WASM } }), imports);
};

// This is not awaited here, so that the other large files download at the same time.
const runtime = import("./pyodide.asm.js");
const createPyodideModule = async (settings) => (await runtime).default(settings);
export const loadPyodide = (options) => load({ ...options, createPyodideModule });
