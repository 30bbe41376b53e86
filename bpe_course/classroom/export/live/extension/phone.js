// On a phone, upright or on its side, the lesson gets the whole screen, and each code cell gets a Run button.
import { make } from "./bar.js";

const PHONE = matchMedia("(max-width: 760px), (max-height: 500px) and (pointer: coarse)");

function refit(widget) {
  for (const child of widget.children()) if (!child.context) refit(child);
  widget.fit();
}

function addRunButtons(panel, commands) {
  const notebook = panel.content;
  const seen = new WeakSet();
  async function add(cell) {
    if (cell.model.type !== "code" || seen.has(cell)) return;
    seen.add(cell);
    await cell.ready;
    function onclick() {
      notebook.deselectAll();
      notebook.activeCellIndex = notebook.widgets.indexOf(cell);
      commands.execute("notebook:run-cell");
    }
    cell.inputArea?.node.append(make("button", { className: "bpe-run", textContent: "Run", onclick }));
  }
  const addAll = () => notebook.widgets.forEach(add);
  notebook.model.cells.changed.connect(addAll);
  addAll();
}

/** Returns a function that brings back JupyterLab's menus and side bars, or hides them again. */
export function suitPhones({ shell, commands, restored }, opener) {
  const { classList } = document.body;
  const isBare = () => classList.contains("bpe-bare");
  function clearTheWay() {
    if (!shell.leftCollapsed) shell.collapseLeft();
    if (!shell.rightCollapsed) shell.collapseRight();
  }
  function arrange(bare) {
    classList.toggle("bpe-phone", PHONE.matches);
    classList.toggle("bpe-bare", bare);
    if (bare) clearTheWay();
    refit(shell);
    for (const panel of shell.widgets("main")) panel.fit();
  }

  PHONE.addEventListener("change", () => arrange(PHONE.matches));
  restored.then(() => arrange(PHONE.matches));
  // JupyterLab opens its file browser by itself, at the start and when an address names a file.
  shell.layoutModified.connect(() => isBare() && clearTheWay());
  const panels = new WeakSet();
  opener.opened.connect((_, panel) => {
    if (PHONE.matches) clearTheWay();
    if (panel.content.model?.cells && !panels.has(panel)) addRunButtons(panel, commands);
    panels.add(panel);
  });
  arrange(PHONE.matches);
  return () => arrange(!isBare());
}
