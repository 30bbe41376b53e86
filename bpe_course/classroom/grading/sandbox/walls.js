// Takes Deno's own functions away before Pyodide loads, and keeps the few that instance.js needs.
//
// Deno runs without permissions, and that is the wall that counts. This is a second one: Pyodide finds nothing
// here that could open a file, a socket or a process, so it never connects Python to any of them.
import process from "node:process";
import { runInNewContext } from "node:vm";

const { stdin, stdout, exit } = Deno;
const usage = process.threadCpuUsage.bind(process);

export { exit };
const files = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json", "image"];
export const [wasm, standardLibrary, lock, image] = files.map((name) => Deno.readFileSync(name));
Deno.permissions.revokeSync({ name: "read" });

// Gives the next `length` bytes from the marker, or null if it has no more.
export function read(length) {
  const bytes = new Uint8Array(length);
  for (let got = 0, more; got < length; got += more) {
    if (!(more = stdin.readSync(bytes.subarray(got)))) return null;
  }
  return bytes;
}

export function write(bytes) {
  for (let sent = 0; sent < bytes.length; ) sent += stdout.writeSync(bytes.subarray(sent));
}

export function processorSeconds() {
  const { user, system } = usage();
  return (user + system) / 1e6;
}

const language = runInNewContext("Object.getOwnPropertyNames(globalThis)");
const harmless = "TextDecoder TextEncoder URL atob btoa clearTimeout crypto performance queueMicrotask setTimeout";
const kept = new Set([...language, ...harmless.split(" ")]);
for (const name of Object.getOwnPropertyNames(globalThis)) {
  if (!kept.has(name)) Reflect.deleteProperty(globalThis, name);
}

// Pyodide now takes this for a bare JavaScript shell, which reads with `readbuffer`.
// It uses `crypto` for its random numbers only if it sees a WorkerGlobalScope.
const readbuffer = (name) => (name.endsWith(".wasm") ? wasm : standardLibrary);
Object.assign(globalThis, { readbuffer, read() {}, load() {}, WorkerGlobalScope: class {} });
