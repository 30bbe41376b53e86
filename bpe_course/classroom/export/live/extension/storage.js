// The learner's files, where JupyterLite keeps them: in IndexedDB. Both the page and each kernel use this.
const LOCK_WAIT_MS = 10_000; // milliseconds to wait for another kernel

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

export const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

function contentOf(path, bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (path.endsWith(".ipynb")) return { type: "notebook", format: "json", content: JSON.parse(text) };
    return { type: "file", format: "text", content: text };
  } catch {
    return { type: "file", format: "base64", content: base64(bytes) };
  }
}

/** JupyterLite keeps an uploaded notebook as base64 until it is first saved. */
function asNotebookIfOne(model) {
  const isUploaded = model.type === "notebook" && model.format === "base64";
  return isUploaded ? { ...model, ...contentOf(model.path, bytesOf(model)) } : model;
}

export class Storage {
  /** `root` is the address of the site's live folder. Each site has its own files. */
  constructor(root) {
    this.name = `JupyterLite Storage - ${new URL(root).pathname}`;
  }

  async #using(mode, work) {
    const database = await finished(indexedDB.open(this.name));
    try {
      const transaction = database.transaction("files", mode);
      const request = work(transaction.objectStore("files"));
      await finished(transaction);
      return request?.result;
    } finally {
      database.close(); // or JupyterLite could not add to it
    }
  }

  async readAll() {
    const models = await this.#using("readonly", (files) => files.getAll());
    return models
      .filter(({ type }) => type !== "directory")
      .map(asNotebookIfOne)
      .map((model) => ({ path: model.path, saved: model.last_modified, model, bytes: () => bytesOf(model) }));
  }

  /** Store a file and its folders, and say when. `data` is Python's bytes. */
  async write(path, data) {
    const [bytes, now, names] = [data.toJs(), new Date().toISOString(), path.split("/")];
    await this.#using("readwrite", (files) =>
      names.forEach((name, depth) => {
        const place = names.slice(0, depth + 1).join("/");
        const folder = { type: "directory", format: "json", content: null, size: 0 };
        const body = place === path ? { ...contentOf(path, bytes), size: bytes.length } : folder;
        files.put({ name, path: place, created: now, last_modified: now, mimetype: "", writable: true, ...body }, place);
      }),
    );
    return now;
  }

  remove(path) {
    return this.#using("readwrite", (files) => files.delete(path));
  }

  /**
   * Wait until no other kernel is changing the record, and return the function that ends this one's turn.
   * A transaction that is kept busy is a lock that ends with its tab. The browser's own locks need https.
   */
  async takeTurn() {
    const opening = indexedDB.open(`${this.name} turns`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("turn");
    const database = await finished(opening);
    const turn = database.transaction("turn", "readwrite").objectStore("turn");
    let over = false;
    await new Promise((begin) => {
      const stayBusy = () => (turn.get(0).onsuccess = () => (begin(), over || stayBusy()));
      stayBusy();
      setTimeout(begin, LOCK_WAIT_MS);
    });
    database.close(); // once the transaction ends
    return () => void (over = true);
  }
}
