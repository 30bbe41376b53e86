// What ipywidgets leaves undone: names for sliders, keys that reach the controls, and numbers as they are shown.
const GROUPED = /^\d{1,3}([,.'\s]\d{3})+$/; // 1,000 or 1.000 or 1 000
const FOLD = ".jupyter-widget-Collapse-header"; // of an Accordion, which only a pointer could open

// A plain key belongs to the control, or JupyterLab would move to another cell. Shortcuts such as Ctrl+S pass.
function keepPlainKeys(event) {
  const shortcut = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
  if (!shortcut && event.key !== "Escape") event.stopPropagation();
}

function ungroup({ target, key }) {
  const typed = key === "Enter" && target.matches(".widget-readout") && target.textContent.trim();
  if (typed && GROUPED.test(typed)) target.textContent = typed.replace(/\D/g, "");
}

// ipywidgets takes a typed number only on Enter, and would go on showing one that it has not taken.
function enterOnLeaving({ target }) {
  if (!target.matches(".widget-readout")) return;
  target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, bubbles: true }));
}

function enterPressesButton(event) {
  if (event.key === "Enter" && event.target.matches(".bpe-one-line textarea")) event.preventDefault();
  if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || !event.target.matches(".bpe-name input")) return;
  event.target.dispatchEvent(new Event("change", { bubbles: true }));
  event.target.closest(".bpe-row")?.querySelector("button")?.click();
}

function keyOpensFold(event) {
  if (![" ", "Enter"].includes(event.key) || event.shiftKey || event.ctrlKey || !event.target.matches(FOLD)) return;
  event.preventDefault();
  event.target.click();
}

export default {
  render({ model, el }) {
    const watcher = new MutationObserver(() => mend());
    const listening = new AbortController(), { signal } = listening;
    let panel, frame;

    function mend() {
      for (const slider of panel.querySelectorAll(".widget-slider")) {
        const name = slider.querySelector(".widget-label").textContent;
        slider.querySelector(".noUi-handle")?.setAttribute("aria-label", name);
        slider.querySelector(".widget-readout")?.setAttribute("aria-label", `${name}, as a number`);
      }
      for (const header of panel.querySelectorAll(FOLD)) {
        header.tabIndex = 0;
        header.setAttribute("role", "button");
        header.setAttribute("aria-expanded", header.parentNode.matches(".jupyter-widget-Collapse-open"));
      }
      // Still past the limit, so Python says so, but too short to break the connection to the kernel.
      for (const box of panel.querySelectorAll("textarea, input[type=text]")) {
        box.maxLength = 2 * model.get("most_typed") + 2;
        box.spellcheck = false;
      }
    }

    function attach() {
      panel = el.closest(".bpe-panel");
      if (!panel) return void (frame = requestAnimationFrame(attach));
      panel.addEventListener("keydown", keepPlainKeys, { signal });
      panel.addEventListener("keydown", enterPressesButton, { capture: true, signal });
      panel.addEventListener("keydown", keyOpensFold, { capture: true, signal });
      panel.addEventListener("click", mend, { signal });
      panel.addEventListener("keydown", ungroup, { capture: true, signal });
      panel.addEventListener("blur", enterOnLeaving, { capture: true, signal });
      // A show resets only the widgets that were used, and some uses change nothing in Python.
      for (const use of ["pointerdown", "keydown"]) {
        panel.addEventListener(use, () => model.send("used"), { capture: true, once: true, signal });
      }
      watcher.observe(panel, { childList: true, subtree: true });
      mend();
    }

    attach();
    return () => {
      cancelAnimationFrame(frame);
      watcher.disconnect();
      listening.abort(); // the panel outlives this view when it is reset
    };
  },
};
