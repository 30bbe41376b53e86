// The keyboard and the clicker during a show. docs/presenting.md lists the keys.

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const THIRD_BUTTON = ["b", "B", "."]; // what a clicker sends to blank the screen
const TYPED_IN = "textarea, input:not([type=file], [type=checkbox]), [contenteditable=true]";
const BUTTONS = ".jupyter-button, .jupyter-widgets :is(button, [type=checkbox])";
const SWITCHED_ON = ".mod-active, :checked, [aria-pressed=true]";
const CLICKED = ["[role=slider]", "select", BUTTONS]; // in the order in which a clicker takes them
const WITH_ARROWS = "[role=slider], [role=application], select";
const IN_WIDGETS = `${CLICKED}, input, textarea, .widget-readout, .bpe-panel [tabindex="0"]`;
const CONTROLS = `${IN_WIDGETS}, summary, a[href]:not(.jp-InternalAnchorLink)`;
const CLICKS_ALONG = 20; // the most presses from one end of a slider to the other

export class Keys {
  constructor(show) {
    this.show = show;
    this.held = null; // the control that Forward and Back are working
    this.pressed = false; // whether Forward has pressed it, if it is a button
    this.listening = new AbortController();
    const { signal } = this.listening;
    window.addEventListener("keydown", (event) => this.press(event), { capture: true, signal });
    show.notebook.node.addEventListener("keydown", keepFromNotebook, { signal });
    show.notebook.node.addEventListener("focusout", () => this.release(), { signal });
  }

  stop() {
    this.listening.abort();
  }

  press(event) {
    const ours = event.target === document.body || this.show.notebook.node.contains(event.target);
    const action = ours && !event.isComposing && this.actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
    const { show } = this;
    const inCode = target.closest(".cm-editor");
    const typing = inCode || target.matches(TYPED_IN);
    const inControl = typing || target.matches(CONTROLS);
    if (key === "Enter" && (shiftKey || ctrlKey || metaKey || altKey) && (inCode || !typing)) return () => show.run();
    if (ctrlKey || metaKey || altKey) return null;
    if (key === "F5") return () => {}; // a clicker's start button, which would reload the page
    if (key === "Escape") return () => (inControl ? show.focus() : show.stop());
    if (key === "Tab" && !inCode) return () => this.tab(shiftKey ? -1 : 1);
    if (THIRD_BUTTON.includes(key) && !typing) return () => this.takeNext();

    const controlsOwn = typing || target.matches(WITH_ARROWS) || (inControl && key === " ");
    if (controlsOwn && !this.held && !key.startsWith("Page")) return null;
    if (BACK.includes(key) || (key === " " && shiftKey)) return () => this.work(-1) || show.back();
    if (FORWARD.includes(key)) return () => this.work(1) || show.forward();
    if (inControl) return null;
    return { Home: () => show.go(0), End: () => show.go(Infinity), Enter: () => this.enter() }[key];
  }

  find(selector) {
    const found = this.show.step.shown.flatMap((cell) => [...cell.node.querySelectorAll(selector)]);
    return found.filter((node) => node.checkVisibility() && !node.disabled);
  }

  /** Go into the slide's widget, or else its code. */
  enter() {
    const [control] = this.find(`.jupyter-widgets :is(${CONTROLS})`);
    (control ?? this.find(".cm-content").at(-1) ?? this.find(CONTROLS)[0])?.focus();
  }

  tab(direction) {
    const controls = this.find(CONTROLS);
    const at = controls.indexOf(document.activeElement);
    const next = at < 0 && direction < 0 ? controls.at(-1) : controls[at + direction];
    if (next) next.focus();
    else this.show.focus();
  }

  /** Hand the clicker the next control, and after the last, the slides again. */
  takeNext() {
    const controls = CLICKED.flatMap((selector) => this.find(selector));
    const next = controls[controls.indexOf(this.held) + 1];
    if (!next) return this.show.focus();
    next.focus();
    this.held = next;
    this.pressed = false;
    const name = next.ariaLabel ?? next.labels?.[0]?.textContent ?? next.textContent;
    this.show.say(`Forward and Back now work “${name}”. B takes the next control, and Esc the slides.`);
  }

  release() {
    if (this.held) this.show.say("");
    this.held = null;
  }

  /** Move the held control. False if there is none, or it can go no further. */
  work(direction) {
    if (!this.held?.isConnected || this.held.disabled) return false;
    if (this.held.matches("[role=slider]")) return slide(this.held, direction);
    if (this.held.matches("select")) return choose(this.held, direction);
    // Forward presses a button once, and never switches one off. Back only switches one off.
    const on = this.held.matches(SWITCHED_ON);
    if (direction > 0 ? on || this.pressed : !on) return false;
    this.pressed = direction > 0;
    this.held.click();
    return true;
  }
}

/** Outside an editor, JupyterLab takes a bare letter as an order to cut, add or change a cell. */
function keepFromNotebook(event) {
  if (!event.target.closest(".cm-editor") && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.stopPropagation();
  }
}

function slide(handle, direction) {
  const slider = handle.closest(".noUi-target").noUiSlider;
  const { range, step } = slider.options;
  const before = slider.get(true);
  slider.set(before + direction * step * Math.ceil((range.max - range.min) / step / CLICKS_ALONG));
  return slider.get(true) !== before;
}

function choose(menu, direction) {
  if (!menu.options[menu.selectedIndex + direction]) return false;
  menu.selectedIndex += direction;
  menu.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}
