// A "module federation container", which is how JupyterLab loads an extension. It needs no bundler.
{
  const here = document.currentScript.src;
  let shared;
  const borrow = async (name) => (await Object.values(shared[name])[0].get())();

  (window._JUPYTERLAB ??= {})["bpe-course-browser"] = {
    init: (scope) => void (shared = scope),
    async get() {
      const ofLab = ["apputils", "coreutils", "docmanager"].map((name) => `@jupyterlab/${name}`);
      const names = [...ofLab, "@jupyterlite/services", "@lumino/widgets"];
      const [{ plugin }, ...lab] = await Promise.all([import(new URL("plugin.js", here)), ...names.map(borrow)]);
      return () => ({ __esModule: true, default: plugin(Object.assign({}, ...lab)) });
    },
  };
}
