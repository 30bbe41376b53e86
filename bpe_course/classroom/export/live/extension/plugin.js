// What JupyterLite gains: corrected lessons for a returning learner, prompt saving, and a bar with their zip.
import { make, makeBar } from "./bar.js";
import { joinLines } from "./outputs.js";
import { suitPhones } from "./phone.js";
import { Reminder } from "./reminder.js";
import { gatherPrinting, showWhileBusy } from "./running.js";
import { keepSaved } from "./saving.js";
import { Storage, base64 } from "./storage.js";
import { zip } from "./zip.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";
const FOLDER = "my-course";
const STOPPED = "Stopped. What you wrote is kept. Python had to restart, so run the earlier cells again.";
const IN_THE_ZIP = "They are in old_lessons, and the installed course will put them in place from your download.";
const PUT_BACK = "Your work is back. What you had written in this browser is still here too.";
const asNotes = (path) => path.replace(/(?:notes_on_)?([^/]*)$/, "notes_on_$1");

export function plugin({ Dialog, IDocumentManager, IDocumentWidgetOpener, IKernelSpecs, Notification, PageConfig, Widget }) {
  const edition = JSON.parse(PageConfig.getOption("bpeCourse"));
  const root = new URL(PageConfig.getBaseUrl(), location).href;
  const storage = new Storage(root);
  const tell = (message, type, autoClose = false) => Notification.emit(message, type, { autoClose });
  const report = (title, body) => new Dialog({ title, body, buttons: [Dialog.okButton()] }).launch();

  const given = new Map();
  /** The cells of a lesson as the site has it. Any other notebook has none. */
  async function givenCells(name) {
    if (!Object.hasOwn(edition.marks, name)) return [];
    if (!given.has(name)) given.set(name, fetch(`${root}files/${name}`).then((response) => response.json()));
    return given.get(name).then(({ cells }) => cells, () => (given.delete(name), []));
  }

  function isOutOfDate({ path, model }) {
    const { [edition.markKey]: mark, bpe_course: stated } = model.content?.metadata ?? {};
    if (!(path in edition.marks)) return mark?.lesson === path && edition.ids.includes(stated?.id); // renamed since
    return Object.entries(edition.marks[path]).some(([key, value]) => mark?.[key] !== value);
  }

  const isSignpost = ({ model }) => model.content?.cells?.some?.((cell) => cell?.id === edition.signpost);
  const isBareSignpost = (file) => isSignpost(file) && !file.model.content.cells.some(isWritten);
  const isWritten = (cell) => cell?.id !== edition.signpost && String(cell?.source).trim();

  /** JupyterLite stores a signpost once it is opened. By now its lesson may have another name, or may run here. */
  async function clearSignposts(contents, stored) {
    const isFree = (name) => stored.every(({ path }) => path !== name);
    for (const file of stored.filter(isSignpost)) {
      const notes = asNotes(file.path);
      if (isBareSignpost(file)) await storage.remove(file.path);
      else if (file.path in edition.marks && isFree(notes)) await contents.rename(file.path, notes);
    }
  }

  /** Run Python in a kernel of its own, and give the JSON that it prints. */
  async function inOwnKernel(app, code) {
    const kernel = await app.serviceManager.kernels.startNew({ name: "python" });
    const running = kernel.requestExecute({ code: `import bpe_browser.session as session\n${code}` });
    let printed = "";
    running.onIOPub = ({ content }) => void (printed += content.name === "stdout" ? content.text : "");
    const { content } = await running.done.finally(() => kernel.shutdown());
    if (content.status !== "ok") throw Error(content.evalue);
    return JSON.parse(printed);
  }

  /** The course's own `update`, before any lesson is open. */
  async function update(app) {
    const waiting = document.querySelector(".jupyterlite-loading-indicator-text");
    waiting?.replaceChildren("The lessons have been corrected. Moving your answers into them…");
    const { updated, left, waiting: later } = await inOwnKernel(app, "session.update()");
    if (updated.length) tell("Lessons corrected. Your answers are in place, and the old copies are in old_lessons.", "success");
    for (const [name, why] of Object.entries(left)) tell(`${name} was not updated: ${why}.`, "warning");
    for (const name of later) tell(`Some of your cells now belong in ${name}. ${IN_THE_ZIP}`, "info");
  }

  /** Add a downloaded zip to the stored files. The lessons are closed meanwhile, so that none saves over the result. */
  async function putBack(app, documents, reminder, file) {
    const path = app.shell.currentWidget?.context?.path ?? edition.start;
    const waiting = new Dialog({ title: "Putting your work back…", body: "This can take a minute.", buttons: [], hasClose: false });
    await documents.closeAll();
    // If a lesson could not be saved, the learner may have chosen to keep it open.
    if ([...app.shell.widgets("main")].some((widget) => widget.context)) return;
    waiting.launch();
    try {
      const hadNewWork = await reminder.look();
      const remarks = await inOwnKernel(app, `session.put_back("${base64(new Uint8Array(await file.arrayBuffer()))}")`);
      if (!hadNewWork) await reminder.noteDownload(await storage.readAll());
      report("Done", [PUT_BACK, ...remarks].join(" "));
    } catch (error) {
      report("Your work was not put back", error.message);
    } finally {
      waiting.reject();
      documents.openOrReveal(path);
    }
  }

  /** A course folder, as the installed course and `grade` expect it. */
  async function download(contents, reminder) {
    const stored = (await storage.readAll()).filter((file) => !isBareSignpost(file));
    // Under its own name, a signpost that the learner wrote in would take the place of the real lesson.
    const files = new Map(stored.map((file) => [isSignpost(file) ? asNotes(file.path) : file.path, file.bytes()]));
    for (const name of Object.keys(edition.marks)) {
      const lesson = await contents.get(name, { content: true }).catch(() => null); // offline, if never saved
      if (!lesson?.content?.metadata) continue;
      lesson.content.metadata.kernelspec = edition.kernelspec;
      files.set(name, new TextEncoder().encode(JSON.stringify(lesson.content, null, 1)));
    }
    const href = URL.createObjectURL(zip(new Map([...files].map(([path, bytes]) => [`${FOLDER}/${path}`, bytes]))));
    make("a", { href, download: `${FOLDER}.zip` }).click();
    await reminder.noteDownload(stored);
  }

  /** So that a reload, or a bookmark, comes back to the same lesson. */
  function keepInAddress(context) {
    if (context) history.replaceState(history.state, "", `?path=${encodeURIComponent(context.path)}`);
  }

  /** A browser cannot interrupt Python, so the only way to stop a cell is to restart the kernel. */
  async function stop({ currentWidget }) {
    const session = currentWidget?.sessionContext;
    if (session?.session?.kernel?.status !== "busy") return;
    await session.restartKernel();
    tell(STOPPED, "info", 15_000);
  }

  async function activate(app, documents, opener, kernelSpecs) {
    const { contents } = app.serviceManager;
    for (const name of ["bar.css", "lesson.css"]) {
      document.head.append(make("link", { rel: "stylesheet", href: new URL(name, import.meta.url) }));
    }
    joinLines(contents, givenCells, edition.markKey);
    const saveAll = keepSaved(contents, documents, opener);
    const bar = makeBar(Widget, root, {
      download: () => saveAll().then(() => download(contents, reminder)),
      putBack: (file) => saveAll().then(() => putBack(app, documents, reminder, file)),
      stop: () => stop(app.shell),
      toggleMenus: suitPhones(app, opener),
    });
    const reminder = new Reminder(storage, givenCells, edition.signpost, bar.remind);
    app.shell.add(bar.widget, "header");
    showWhileBusy(bar.stop, app.shell);
    app.commands.commandExecuted.connect((_, { id }) => id.includes("interrupt") && stop(app.shell));
    if (!new URL(location).searchParams.has("path")) app.restored.then(() => documents.openOrReveal(edition.start));
    app.shell.currentChanged.connect((_, { newValue }) => setTimeout(keepInAddress, 0, newValue?.context));
    await app.activatePlugin(KERNEL);
    gatherPrinting(kernelSpecs);
    await contents.get(""); // which makes the storage, on a first visit
    const stored = await storage.readAll();
    await clearSignposts(contents, stored);
    if (stored.some((file) => !isSignpost(file) && isOutOfDate(file))) {
      await update(app).catch((error) => tell(`The lessons could not be updated (${error.message}).`, "warning"));
    }
    contents.fileChanged.connect(() => reminder.lookSoon());
    // Another tab may have downloaded the work, or added to it.
    window.addEventListener("focus", () => reminder.lookSoon());
    reminder.lookSoon();
  }

  const requires = [IDocumentManager, IDocumentWidgetOpener, IKernelSpecs];
  return { id: "bpe-course-browser:plugin", autoStart: true, requires, activate };
}
