// One Python, which judges one student's answers. Given no answer, it makes the image that the others start from.
//
// An image has a snapshot of Python's memory with the course imported, and the files of site-packages.
// Starting from one is many times quicker, which is what lets every student have a Python of their own.
import { exit, image, lock, processorSeconds, read, write } from "./walls.js";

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
  let [last, asked] = [performance.now(), 0];
  python.setInterruptBuffer({
    get 0() {
      if (++asked % 64 || performance.now() - last < LOOK_EVERY) return 0; // the clock is slow to read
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

function nextJob() {
  const length = read(4);
  return length && read(new DataView(length.buffer).getUint32(0, true));
}

// What Python can change outside its own memory: compiled libraries, the JavaScript objects it holds, and open files.
function outsideMemory({ _module: { wasmTable, _hiwire_num_refs }, FS }) {
  return `${wasmTable.length} ${_hiwire_num_refs()} ${FS.streams.flatMap((file) => file?.path ?? [])}`;
}

// After each job, Python's memory is put back as it was, so that no answer depends on the one before.
// If a job has changed anything that this cannot undo, the process ends, and the next job gets a new one.
async function judge(job) {
  const [[, snapshot], ...files] = unpack(image);
  const python = await startPython(files, { _loadSnapshot: snapshot });
  const { server, JOB_FILE, MOST_MEMORY } = python.pyimport("bpe_guest");
  const serve = server(send, processorSeconds);
  const { memory } = python._module;
  limitMemory(memory, MOST_MEMORY);
  signalRegularly(python);
  const [freshMemory, freshOutside] = [new Uint8Array(memory.buffer).slice(), outsideMemory(python)];
  try {
    for (; job; job = nextJob()) {
      python.FS.writeFile(JOB_FILE, job);
      if (!serve() || outsideMemory(python) !== freshOutside) break;
      new Uint8Array(memory.buffer).set(freshMemory);
    }
  } catch {
    // The answer ended Python, as os._exit does. The marker can tell, since no last message came.
  }
  exit(0); // at once, before anything runs that an answer has left waiting
}

const job = nextJob();
await (job ? judge(job) : makeImage());
exit(0);
