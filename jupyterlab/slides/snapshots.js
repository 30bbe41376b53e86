// A widget shows its controls while the kernel that made it is alive, and its snapshot once that kernel has gone.
// A saved lesson holds only the snapshots. So the browser remembers the live outputs, under their kernel's ID.

export const LIVE_VIEW = "application/vnd.jupyter.widget-view+json";
const PREFIX = "bpe-course:widgets:";

function hasBoth({ data = {} }) {
  return LIVE_VIEW in data && Object.keys(data).some((type) => /^image\/|^text\/html$/.test(type));
}

class Widgets {
  constructor({ context, model, sessionContext }, actions) {
    Object.assign(this, { model, sessionContext });
    const mine = (act) => (_, { notebook, cell }) => notebook.model === model && act(cell.model);
    actions.executed.connect(mine((cell) => this.remember(cell)), context);
    actions.executionScheduled.connect(mine((cell) => this.forget(cell)), context);
    actions.outputCleared.connect(mine((cell) => this.forget(cell)), context);
    sessionContext.statusChanged.connect((_, status) => /restarting|dead/.test(status) && this.showSnapshots());
    sessionContext.kernelChanged.connect(() => this.follow());
    this.follow();
  }

  get kernel() {
    return this.sessionContext.session?.kernel;
  }

  get cells() {
    return this.model.isDisposed ? [] : [...this.model.cells].filter((cell) => cell.type === "code");
  }

  key(cell) {
    return `${PREFIX}${this.kernel?.id}:${cell.id}`;
  }

  remember(cell) {
    const outputs = cell.outputs?.toJSON() ?? [];
    if (!outputs.some(hasBoth)) return;
    localStorage.setItem(this.key(cell), JSON.stringify({ source: cell.sharedModel.getSource(), outputs }));
  }

  forget(cell) {
    localStorage.removeItem(this.key(cell));
  }

  showSnapshots() {
    for (const cell of this.cells) {
      const outputs = cell.outputs.toJSON();
      const widgets = outputs.filter(hasBoth);
      for (const { data } of widgets) delete data[LIVE_VIEW];
      if (widgets.length) this.show(cell, outputs);
    }
  }

  /** Snapshots at once, and then the controls of each widget that the kernel says it still has. */
  async follow() {
    this.showSnapshots();
    if (!this.cells.some((cell) => localStorage.getItem(this.key(cell)))) return;
    const { content } = await this.kernel.requestCommInfo({ target_name: "jupyter.widget" });
    const alive = ({ data }) => data[LIVE_VIEW].model_id in content.comms;
    for (const cell of this.cells) {
      const kept = JSON.parse(localStorage.getItem(this.key(cell)));
      if (kept?.source !== cell.sharedModel.getSource() || !kept.outputs.filter(hasBoth).every(alive)) continue;
      this.show(cell, kept.outputs, true);
    }
  }

  /** This is no edit of the learner's, so it leaves nothing to save. */
  show(cell, outputs, fromKernel = false) {
    const { dirty } = this.model;
    cell.sharedModel.setOutputs(outputs);
    if (fromKernel) cell.trusted = true;
    this.model.dirty = dirty;
  }
}

async function forgetEndedKernels(kernels) {
  await kernels.ready;
  const running = [...kernels.running()].map(({ id }) => PREFIX + id);
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX) && !running.some((start) => key.startsWith(start))) localStorage.removeItem(key);
  }
}

export function plugin({ INotebookTracker, NotebookActions }) {
  function activate(app, notebooks) {
    const watched = new WeakSet(); // two views of a notebook share one context
    notebooks.widgetAdded.connect(async (_, panel) => {
      if (watched.has(panel.context)) return;
      watched.add(panel.context);
      await panel.context.ready;
      new Widgets(panel, NotebookActions);
    });
    forgetEndedKernels(app.serviceManager.kernels);
  }

  return { id: "bpe-course-slides:snapshots", autoStart: true, requires: [INotebookTracker], activate };
}
