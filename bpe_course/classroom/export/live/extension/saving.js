// A tab can be closed at any moment, and another may have the same lesson open. So save soon, and look before editing.
const LIVE_VIEW = "application/vnd.jupyter.widget-view+json";
// Milliseconds from the last change to its save, and from the first. A cell that keeps printing leaves no pause.
const [PAUSE, LONGEST_WAIT] = [400, 2000];

/** One open file. Its saves take turns: JupyterLab would take an overlapping one for another program's. */
function watch(context, contents) {
  const { model } = context;
  const plainSave = context.save.bind(context);
  let [last, changes, timer, deadline] = [context.ready, 0];
  const inTurn = (job) => (last = last.catch(() => {}).then(() => context.isDisposed || job()));

  async function save() {
    const before = changes;
    await plainSave();
    if (changes !== before) model.dirty = true; // JupyterLab has just marked these later changes as saved too
  }

  async function catchUp() {
    const stored = await contents.get(context.path, { content: false });
    if (stored.last_modified !== context.contentsModel.last_modified && !model.dirty) await context.revert();
  }

  function saveChanges() {
    clearTimeout(deadline);
    return inTurn(() => model.dirty && save()).finally(() => (deadline = null));
  }

  context.save = () => inTurn(save);
  model.contentChanged.connect(() => {
    changes += 1;
    clearTimeout(timer);
    timer = setTimeout(saveChanges, PAUSE);
    deadline ??= setTimeout(saveChanges, LONGEST_WAIT);
  });
  return { saveChanges, catchUp: () => inTurn(catchUp) };
}

/** Returns a function that saves every open file now. */
export function keepSaved(contents, documents, opener) {
  const open = new Map();
  opener.opened.connect((_, widget) => {
    const context = documents.contextForWidget(widget);
    if (open.has(context)) return;
    open.set(context, watch(context, contents));
    context.disposed.connect(() => open.delete(context));
  });
  window.addEventListener("focus", () => open.forEach((file) => file.catchUp()));

  // No kernel outlives its page, so a stored lesson keeps only each widget's snapshot.
  const store = contents.save.bind(contents);
  contents.save = (path, model) => {
    const copy = structuredClone(model);
    for (const cell of copy.content?.cells ?? []) {
      for (const output of cell.outputs ?? []) delete output.data?.[LIVE_VIEW];
    }
    return store(path, copy);
  };

  const saveAll = () => Promise.allSettled([...open.values()].map((file) => file.saveChanges()));
  // A phone may end a tab that is out of sight, with no warning.
  document.addEventListener("visibilitychange", saveAll);
  return saveAll;
}
