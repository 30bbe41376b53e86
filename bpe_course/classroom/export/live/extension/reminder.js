// A browser may erase what a site has stored. So this finds out whether the learner has work that no download holds.
import { joined } from "./outputs.js";
import { crc32 } from "./zip.js";

const LOOK_AFTER_MS = 1000;
const KEPT_BY_THE_COURSE = /^(\.bpe-course|old_lessons)\//;
const sourceOf = (cell) => String(joined(cell?.source ?? "")).trim();

export class Reminder {
  #timer;
  #hasAsked = false;

  /** `givenCells(name)` gives the cells of a lesson as the site has it. `show(isDue)` tells the learner. */
  constructor(storage, givenCells, signpost, show) {
    Object.assign(this, { storage, givenCells, signpost, show, key: `${storage.name} downloaded` });
  }

  /** A checksum of each cell that the learner wrote, and of each other file. To open or run a lesson adds none. */
  async #workIn(files) {
    const pieces = files.map(async ({ path, model, bytes }) => {
      if (KEPT_BY_THE_COURSE.test(path)) return [];
      if (!Array.isArray(model.content?.cells)) return [crc32(bytes())];
      const given = new Set(["", ...(await this.givenCells(path)).map(sourceOf)]);
      const written = model.content.cells.filter((cell) => cell?.id !== this.signpost && !given.has(sourceOf(cell)));
      return written.map((cell) => crc32(new TextEncoder().encode(sourceOf(cell))));
    });
    return (await Promise.all(pieces)).flat();
  }

  /** Say whether there is work that the last download lacks, and show it. */
  async look() {
    const work = await this.#workIn(await this.storage.readAll());
    const downloaded = new Set(localStorage.getItem(this.key)?.split(","));
    const isDue = work.some((piece) => !downloaded.has(String(piece)));
    this.show(isDue);
    // Firefox puts this question to the learner, so it waits until they have something to lose. It needs https.
    if (work.length && !this.#hasAsked) {
      this.#hasAsked = true;
      navigator.storage?.persist?.().catch(() => {});
    }
    return isDue;
  }

  lookSoon() {
    this.#timer ??= setTimeout(() => this.look().finally(() => (this.#timer = null)), LOOK_AFTER_MS);
  }

  /** Note that the learner has these stored files in a zip. */
  async noteDownload(files) {
    localStorage.setItem(this.key, String(await this.#workIn(files)));
    await this.look();
  }
}
