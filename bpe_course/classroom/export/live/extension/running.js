// A cell that prints a lot, or never ends. kernel/printing.py limits how much of its output reaches the page.
const GATHER_MS = 80;
const LONG_RUN_MS = 2000;

/** `print` sends each word and each line break by itself. The page draws far faster if it gets many of them at once. */
function gathering(send) {
  let held;
  const flush = () => {
    if (held) send(held);
    held = null;
  };
  return (message) => {
    const isText = message.header.msg_type === "stream";
    const isMore = isText && held?.content.name === message.content.name;
    if (isMore && held.parent_header.msg_id === message.parent_header.msg_id) {
      held.content.text += message.content.text;
      return;
    }
    flush();
    if (!isText) return send(message);
    held = message;
    setTimeout(flush, GATHER_MS);
  };
}

/** Do that for each kernel that is started from now on. */
export function gatherPrinting({ factories }) {
  for (const [name, start] of factories) {
    factories.set(name, (options) => start({ ...options, sendMessage: gathering(options.sendMessage) }));
  }
}

/** Show `button` while the Python of the lesson in view has been busy for a while. */
export function showWhileBusy(button, shell) {
  let session, timer;
  function look() {
    clearTimeout(timer);
    button.hidden = true;
    if (session?.session?.kernel?.status === "busy") timer = setTimeout(() => (button.hidden = false), LONG_RUN_MS);
  }
  shell.currentChanged.connect((_, { newValue }) => {
    session?.statusChanged.disconnect(look);
    session = newValue?.sessionContext;
    session?.statusChanged.connect(look);
    look();
  });
}
