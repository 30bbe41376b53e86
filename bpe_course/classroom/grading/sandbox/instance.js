// One Python, which judges one answer and then ends. Given no answer, it makes the image that the others start from.
//
// An image has a snapshot of Python's memory with the course imported, and the files of site-packages.
// Starting from one is many times quicker, which is what lets every answer have a Python of its own.
import { exit, image, job, lock, processorSeconds, write } from "./walls.js";

const { loadPyodide } = await import("./pyodide.mjs");
const { default: createPyodideModule } = await import("./pyodide.asm.mjs");

const COMPUTER_FAILED = 3; // the exit status
const LOOK_EVERY = 250; // milliseconds between two looks at where Python stands
const SIGINT = 2;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

// An image is the length of its index, the index as JSON, and then the contents of each entry.
function pack(entries) {
  let index = JSON.stringify(entries.map(([name, bytes]) => [name, bytes.length]));
  while (encoder.encode(index).length % 4) index += " "; // the snapshot must begin at a multiple of four
  index = encoder.encode(index);
  write(new Uint8Array(new Uint32Array([index.length]).buffer));
  for (const bytes of [index, ...entries.map((entry) => entry[1])]) write(bytes);
}

function unpack(bytes) {
  let at = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const index = JSON.parse(decoder.decode(bytes.subarray(4, at)));
  return index.map(([name, length]) => [name, bytes.subarray(at, (at += length))]);
}

function filesIn(FS, folder) {
  const paths = FS.readdir(folder).filter((name) => !/^\.\.?$/.test(name));
  return paths
    .map((name) => `${folder}/${name}`)
    .flatMap((path) => (FS.isDir(FS.stat(path).mode) ? filesIn(FS, path) : [[path, FS.readFile(path)]]));
}

async function startPython(files, options) {
  const python = await loadPyodide({
    createPyodideModule,
    indexURL: "/",
    lockFileContents: { info: JSON.parse(decoder.decode(lock)).info, packages: {} },
    jsglobals: {},
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "" },
    stdin: () => null,
    stdout() {},
    stderr() {},
    ...options,
  });
  for (const [path, bytes] of files) {
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes, { canOwn: true });
    python.FS.utime(path, 0, 0); // a compiled file counts only while its source keeps the same date
  }
  return python;
}

async function makeImage() {
  const python = await startPython(unpack(image), { _makeSnapshot: true });
  python.runPython("import sys; sys.dont_write_bytecode = False; import bpe_guest; bpe_guest.get_ready()");
  const snapshot = python.makeMemorySnapshot();
  python.runPython("import numpy"); // a snapshot cannot hold it, but this compiles its files
  pack([["snapshot", snapshot], ...filesIn(python.FS, python._api.sitePackages)]);
}

// Memory that is refused below the limit is the computer's lack, and must not look like the answer's MemoryError.
function limitMemory(memory, mostBytes) {
  const grow = memory.grow.bind(memory);
  const size = () => memory.buffer.byteLength;
  memory.grow = (pages) => {
    if (!(Number.isInteger(pages) && pages >= 0 && size() + pages * 65536 <= mostBytes)) throw new RangeError();
    try {
      return grow(pages);
    } catch {
      exit(COMPUTER_FAILED);
    }
  };
}

// Python asks an "interrupt buffer" for a signal every few steps. This one has a signal for it now and then.
function signalRegularly(python) {
  let last = performance.now();
  python.setInterruptBuffer({
    get 0() {
      if (performance.now() - last < LOOK_EVERY) return 0;
      last = performance.now();
      return SIGINT;
    },
    set 0(_) {},
  });
}

function send(line) {
  try {
    write(encoder.encode(`${line}\n`));
  } catch {
    exit(0); // the marker has gone
  }
}

async function judge() {
  const [[, snapshot], ...files] = unpack(image);
  const python = await startPython(files, { _loadSnapshot: snapshot });
  const guest = python.pyimport("bpe_guest");
  limitMemory(python._module.memory, guest.MOST_MEMORY);
  signalRegularly(python);
  try {
    guest.serve(job, send, processorSeconds);
  } catch {
    // The answer ended Python, as os._exit does. The marker can tell, since no last message came.
  }
}

await (job.length ? judge() : makeImage());
exit(0);
