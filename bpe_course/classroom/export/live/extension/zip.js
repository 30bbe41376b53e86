// A zip file, with no compression. `files` is a Map from each path to its bytes.
const UTF8_NAMES = 0x800;

export function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

const two = (n) => [n & 255, (n >>> 8) & 255];
const four = (n) => [...two(n), ...two(n >>> 16)];
const zeros = (count) => Array(count).fill(0);

export function zip(files, now = new Date()) {
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, bytes] of files) {
    const name = new TextEncoder().encode(path);
    const sizes = [crc32(bytes), bytes.length, bytes.length].flatMap(four);
    const facts = [...[10, UTF8_NAMES, 0, time, date].flatMap(two), ...sizes, ...two(name.length), ...two(0)];
    const header = Uint8Array.from([...four(0x04034b50), ...facts, ...name]);
    entries.push(header, bytes);
    directory.push(...four(0x02014b50), ...two(10), ...facts, ...zeros(10), ...four(offset), ...name);
    offset += header.length + bytes.length;
  }
  const counts = [...two(files.size), ...two(files.size), ...four(directory.length), ...four(offset)];
  const end = [...four(0x06054b50), ...zeros(4), ...counts, ...zeros(2)];
  return new Blob([...entries, Uint8Array.from(directory), Uint8Array.from(end)], { type: "application/zip" });
}
