// The bar at the top of the page.
const CALM = "Your work lives in this browser only.";
const DUE = "Download your new work before you leave. A browser can erase it: Safari does after 7 days without a visit.";

export const make = (name, properties) => Object.assign(document.createElement(name), properties);

/** `root` is the address of the site's live folder. `actions` has a function for each button. */
export function makeBar(Widget, root, actions) {
  const button = (textContent, onclick, more) => make("button", { textContent, onclick, ...more });
  const link = (textContent, page) => make("a", { textContent, href: new URL(page, root), target: "_blank" });
  const status = make("span", { role: "status", textContent: CALM });
  const stop = button("Stop", actions.stop, { className: "bpe-stop", hidden: true, title: "Stop the running cell" });
  const chooser = make("input", { type: "file", accept: ".zip", hidden: true });
  chooser.onchange = () => chooser.files[0] && actions.putBack(chooser.files[0]).finally(() => (chooser.value = ""));

  // A wide window shows these in the bar itself.
  const more = make("div", { popover: "auto", onclick: () => void more.togglePopover(false) });
  more.append(
    button("Put my work back", () => chooser.click(), { title: "Choose a my-course.zip that you downloaded earlier" }),
    link("Install the course", "../install.html"),
    link("Credits", "credits.html"),
    button("Show or hide the menus", actions.toggleMenus, { className: "bpe-menus" }),
  );
  const row = make("div");
  row.append(
    status,
    stop,
    button("Download my work", actions.download, { className: "bpe-download" }),
    link("All lessons", "../index.html#lessons"),
    button("More", null, { className: "bpe-more", popoverTargetElement: more }),
    more,
    chooser,
  );
  const widget = new Widget({ node: make("aside", { id: "bpe-browser-bar", ariaLabel: "Your work" }) });
  widget.node.append(row);
  // JupyterLab gives a widget the height that it asks for, and not the height of what it holds.
  new ResizeObserver(() => {
    widget.node.style.minHeight = `${row.offsetHeight}px`;
    widget.parent?.fit();
  }).observe(row);

  function remind(isDue) {
    if (isDue !== row.classList.contains("bpe-due")) status.textContent = isDue ? DUE : CALM;
    row.classList.toggle("bpe-due", isDue);
  }
  return { widget, stop, remind };
}
