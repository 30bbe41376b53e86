// Opens the folds for printing, in a browser that is too old for print.css to open them.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("main details:not([open])");
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
