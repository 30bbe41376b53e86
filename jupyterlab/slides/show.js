// One notebook, shown as slides. The cells stay where they are, so widgets stay live, and nothing is saved.
import { Keys } from "./keys.js";
import { isCode } from "./runner.js";
import { LIVE_VIEW } from "./snapshots.js";

const RESET = "bpe_course.reset"; // bpe_course/widgets/resetting.py listens on this channel
const SMALLEST = 0.64; // of the full size of text: 15 px on a 720p screen. A slide that is still too long scrolls.
const FOOTER = `<span role="status"></span><output aria-label="Slide"></output>
  <button name="back" aria-label="Previous" title="Previous">‹</button>
  <button name="forward" aria-label="Next" title="Next">›</button>
  <button name="stop" aria-label="Leave the slides" title="Leave the slides (Esc)">×</button>`;

/** Each press of Forward: its slide's number, all of that slide's cells, and those that are in view by then. */
function stepsOf(cells) {
  const steps = [];
  for (const cell of cells) {
    const type = cell.model.getMetadata("slideshow")?.slide_type;
    const last = steps.at(-1);
    if (type === "skip" || type === "notes") continue;
    if (!last || type === "slide" || type === "subslide") {
      steps.push({ number: (last?.number ?? 0) + 1, slide: [], shown: [] });
    } else if (type === "fragment") {
      steps.push({ ...last, shown: [...last.shown] });
    }
    steps.at(-1).slide.push(cell);
    steps.at(-1).shown.push(cell);
  }
  return steps;
}

export class Show {
  constructor(panel, runner) {
    Object.assign(this, { panel, runner, notebook: panel.content, steps: stepsOf(panel.content.widgets) });
    if (!this.steps.length) return;
    this.running = true;
    this.screen = this.notebook.outerNode;
    this.config = this.notebook.notebookConfig;
    this.notebook.notebookConfig = { ...this.config, windowingMode: "none" }; // or distant cells are not drawn
    this.notebook.update(); // draws the cells that JupyterLab had left for an idle moment
    this.notebook.addClass("bpe-slides");
    this.foldAnswers();
    this.resetWidgets();
    this.addFooter();
    this.keys = new Keys(this);
    this.sizes = new ResizeObserver(() => requestAnimationFrame(() => this.running && this.fit()));
    this.notebook.model.cells.changed.connect(this.stop, this);
    panel.disposed.connect(this.stop, this);
    this.go(this.firstStep());
    const first = this.step.shown.at(-1);
    if (first.isPlaceholder()) first.ready.then(() => requestAnimationFrame(() => this.running && this.focus()));
  }

  stop() {
    if (!this.running) return;
    this.running = false;
    this.keys.stop();
    this.sizes.disconnect();
    this.footer.remove();
    for (const cell of this.step.slide) delete cell.node.dataset.slide;
    if (this.notebook.isDisposed) return;
    this.notebook.node.classList.remove("bpe-slides", "bpe-resetting");
    this.notebook.notebookConfig = this.config;
    requestAnimationFrame(() => this.notebook.activeCell?.node.scrollIntoView({ block: "center" }));
  }

  /** Close whatever was opened in rehearsal. */
  foldAnswers() {
    for (const { node } of this.notebook.widgets) {
      for (const fold of node.querySelectorAll("details[open]")) fold.open = false;
    }
  }

  /** Have the kernel make its widgets again. They are covered until it has, because they may show an answer. */
  async resetWidgets() {
    const kernel = this.panel.sessionContext.session?.kernel;
    const outputs = [...this.notebook.model.cells].flatMap((cell) => cell.outputs?.toJSON() ?? []);
    if (!kernel || !outputs.some(({ data = {} }) => LIVE_VIEW in data)) return;
    this.notebook.addClass("bpe-resetting");
    try {
      const channel = kernel.createComm(RESET);
      await channel.open().done;
      if (!channel.isDisposed) channel.close();
    } catch {
      // The kernel has gone, and its widgets with it.
    }
    if (this.running) this.notebook.removeClass("bpe-resetting");
  }

  addFooter() {
    this.footer = Object.assign(document.createElement("footer"), { className: "bpe-footer", innerHTML: FOOTER });
    this.footer.onmousedown = (event) => event.preventDefault(); // the focus stays on the slide
    for (const button of this.footer.querySelectorAll("button")) button.onclick = () => this[button.name]();
    document.body.append(this.footer);
  }

  /** The selected cell's step. Run All leaves the last cell selected, and a talk does not begin there. */
  firstStep() {
    const { widgets, activeCellIndex } = this.notebook;
    if (activeCellIndex === widgets.length - 1) return 0;
    return this.steps.findLastIndex(({ shown }) => widgets.indexOf(shown.at(-1)) <= activeCellIndex);
  }

  go(index) {
    const before = this.step;
    this.index = Math.max(0, Math.min(index, this.steps.length - 1));
    this.step = this.steps[this.index];
    const { number, slide, shown } = this.step;
    for (const cell of before?.slide ?? []) delete cell.node.dataset.slide;
    for (const cell of slide) {
      cell.node.dataset.slide = shown.includes(cell) ? "shown" : "waiting";
      if (cell.model.type === "markdown") cell.rendered = true;
    }
    this.footer.querySelector("output").value = `${number} / ${this.steps.at(-1).number}`;
    this.focus();
    if (before?.number === number) return shown.at(-1).node.scrollIntoView({ block: "nearest" });
    this.sizes.disconnect();
    for (const node of [this.screen, ...slide.map((cell) => cell.node)]) this.sizes.observe(node);
    this.resize(1);
    this.fit();
    this.screen.scrollTop = 0;
  }

  /** Show what is still hidden: the end of a long slide, then a folded answer, then the next step. */
  forward() {
    this.fit(); // a widget may have grown this very moment
    const unseen = this.step.shown.at(-1).node.getBoundingClientRect().bottom - this.screen.clientHeight;
    const answer = this.answer();
    this.focus();
    if (unseen > 2) this.screen.scrollTop += Math.min(unseen + 2, 0.8 * this.screen.clientHeight);
    else if (answer?.open === false) answer.open = true;
    else this.go(this.index + 1);
  }

  back() {
    const answer = this.answer();
    this.focus();
    if (answer?.open) answer.open = false;
    else if (this.screen.scrollTop && this.step.shown.length === 1) this.screen.scrollTop = 0;
    else this.go(this.index - 1);
  }

  /** The answer to the question in the newest cell: the right one of several choices, or its only fold. */
  answer() {
    const cell = this.step.shown.at(-1);
    const folds = isCode(cell) ? [] : [...cell.node.querySelectorAll("details")];
    return folds.length > 1 ? folds.find((fold) => /^Yes\./.test(fold.children[1]?.textContent)) : folds[0];
  }

  /** Run the code being edited, or else the newest in view, or else the slide's first. Stay on the slide. */
  async run() {
    const { slide, shown } = this.step;
    const cell = [this.notebook.activeCell, ...shown.toReversed(), ...slide].find((c) => slide.includes(c) && isCode(c));
    this.go(Math.max(this.index, this.steps.findIndex((step) => step.shown.includes(cell))));
    if (!cell) return;
    this.say("Running…");
    this.say(await this.runner.run(cell));
  }

  /** Take the keys back from any control or editor. */
  focus() {
    const cell = this.step.shown.at(-1);
    this.notebook.mode = "command";
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    cell.node.focus({ preventScroll: true });
    this.say("");
  }

  say(message) {
    this.footer.querySelector("[role=status]").textContent = message;
  }

  /** Shrink the text until the slide fits. It never grows back, or a slider would shake under the pointer. */
  fit() {
    const tooLong = () => this.screen.scrollHeight > this.screen.clientHeight;
    while (this.scale > SMALLEST && tooLong()) this.resize(Math.max(SMALLEST, this.scale - 0.04));
  }

  resize(scale) {
    this.scale = scale;
    this.notebook.node.style.setProperty("--bpe-scale", scale);
  }
}
