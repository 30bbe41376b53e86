// A notebook's file holds each text as a list of lines. A Jupyter server joins them, but JupyterLite does not, and the
// page would then put a comma between each two. So every notebook has its lines joined as it is read.
export const joined = (text) => (Array.isArray(text) ? text.join("") : text);
const isStream = (output) => output.output_type === "stream";
const outputsOf = (cells) => cells.flatMap((cell) => cell?.outputs ?? []);

/** `givenCells(name)` gives the cells of a lesson as the site has it. */
export function joinLines(contents, givenCells, markKey) {
  /** Earlier sites saved those commas in printed text. A learner may print commas too, so only an exact match is mended. */
  async function removeSavedCommas({ cells, metadata }) {
    const suspects = outputsOf(cells).filter((output) => isStream(output) && output.text.includes("\n,"));
    if (!suspects.length) return;
    const given = outputsOf(await givenCells(metadata?.[markKey]?.lesson)).filter(isStream);
    for (const output of suspects) {
      output.text = joined(given.find(({ text }) => String(text) === output.text)?.text ?? output.text);
    }
  }

  const read = contents.get.bind(contents);
  contents.get = async (path, options) => {
    const model = await read(path, options);
    const cells = model.type === "notebook" && model.content?.cells;
    if (!Array.isArray(cells)) return model;
    const outputs = outputsOf(cells);
    for (const output of outputs.filter(isStream)) output.text = joined(output.text ?? "");
    const attached = cells.flatMap((cell) => Object.values(cell?.attachments ?? {}));
    for (const bundle of [...outputs.map(({ data }) => data ?? {}), ...attached]) {
      // A list in a JSON output is a real list.
      for (const type in bundle) if (!type.endsWith("json")) bundle[type] = joined(bundle[type]);
    }
    await removeSavedCommas(model.content);
    return model;
  };
}
