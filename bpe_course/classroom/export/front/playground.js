// Draws the visitor's text as tiles and as a curve, and keeps both in step with the text box and the slider.
const byId = id => document.getElementById(id);
const box = byId("text"), slider = byId("merges"), row = byId("tiles"), chart = byId("chart"), playButton = byId("play");
const given = JSON.parse(byId("given").textContent);
const alphabet = new Set(given.alphabet), last = given.merges.made.length;
const PLAY_MS = 9000, OPENING_MS = 300;

// `drawn` holds the tiles in the row by their places in the text, and they show the text after `shown` merges.
let replay, replayed, isCutShort, drawn, shown, ceiling, playing;

// These are quicker than toLocaleString, which takes a long time on its first use.
const withCommas = number => String(number).replace(/\B(?=(\d{3})+(?!\d))/g, ",");
const counted = (count, thing) => `${withCommas(count)} ${thing}${count === 1 ? "" : "s"}`;

function element(name, ...content) {
  const made = document.createElement(name);
  made.append(...content);
  return made;
}

// Returns what a tile says: its text, with a sign or a code for each character that has no shape.
function label(text) {
  const code = letter => "U+" + letter.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  const signed = text.replace(/[ \n\r\t]/g, letter => given.signs[letter]);
  // Plain text skips the last line, whose patterns are slow on their first use.
  if (/^[!-~␣]*$/.test(signed)) return signed;
  return signed.replace(/[\p{C}\p{Z}\p{DI}\ufffd]/gu, code).replace(/^(?=\p{M})/u, "◌");
}

// Makes a tile out of the tokens that it was a moment ago. The style sheet slides them together, earliest merge first.
function tile({ text, start, end }, n) {
  const made = element("li");
  const turn = place => Math.sqrt((replay.joinedBy[place] - shown - 1) / (n - shown)) * Math.min(1, (n - shown) / 100);
  for (const part of replay.tokens(shown, start, end)) {
    const piece = made.appendChild(element("span", label(part.text)));
    if (part.start > start) piece.style.setProperty("--left-turn", turn(part.start));
    if (part.end < end) piece.style.setProperty("--right-turn", turn(part.end));
  }
  made.classList.toggle("unknown", !alphabet.has(replay.letters[start]));
  made.classList.toggle("ends-line", text.endsWith("\n"));
  return made;
}

function drawTiles(n) {
  const wanted = new Map();
  let colour;
  for (const token of replay.tokens(n)) {
    if (wanted.size === given.mostTiles) break;
    const place = `${token.start} ${token.end}`, made = drawn.get(place) ?? tile(token, n);
    // A tile keeps its colour as it grows, unless its left neighbour has that colour.
    const usual = token.start % given.colours.length;
    colour = given.colours.at(given.colours[usual] === colour ? usual - 1 : usual);
    made.style.setProperty("--colour", colour);
    wanted.set(place, made);
  }
  // A tile that stays is not touched, as moving it would start its animation again.
  for (const [place, old] of drawn) if (!wanted.has(place)) old.remove();
  let next = row.firstChild;
  for (const made of wanted.values()) {
    if (made === next) next = next.nextSibling;
    else row.insertBefore(made, next);
  }
  drawn = wanted;
  shown = n;
}

function drawCurve() {
  const { steps, words } = replay;
  ceiling = Math.ceil(Math.max(words ? steps[0].count / words : 0, given.comparisonStart));
  // In SVG, up is negative.
  const line = steps.map(({ n, count }) => `${n ? `H${n}V` : "M0 "}${-count / words}`).join("") + `H${last}`;
  byId("plot").setAttribute("viewBox", `0 ${-ceiling} ${last} ${ceiling}`);
  byId("own").setAttribute("d", words ? line : "");
  byId("area").setAttribute("d", words ? `${line}V0H0Z` : "");
  byId("top").textContent = withCommas(ceiling);
  byId("dot").hidden = !words;
}

// Returns the line under the tiles, which explains whatever is unusual about them.
function note(count) {
  if (!count) return "Type something in the box, or choose an example.";
  if (isCutShort) return `Only the first ${withCommas(given.mostLetters)} characters are counted, and ${drawn.size} tokens are drawn.`;
  if (count > drawn.size) return `All the tokens are counted, but only the first ${drawn.size} are drawn.`;
  if (row.querySelector(".unknown")) return "The merges were learned from an English text. A dashed tile was not in that text, so it never glues.";
  return "Each tile is one token. The sign ␣ is a space.";
}

function lastMerge(n) {
  if (!n) return ["Each character is a token."];
  const left = given.merges.lefts[n - 1], right = given.merges.made[n - 1].slice(left.length);
  return ["Latest: ", element("b", label(left)), " + ", element("b", label(right))];
}

function readText() {
  replayed = box.value;
  // One character may take two places in a JavaScript string.
  const letters = [...replayed.slice(0, 2 * given.mostLetters + 1)];
  isCutShort = letters.length > given.mostLetters;
  replay = new Replay(given.merges, letters.slice(0, given.mostLetters).join(""));
  drawn = new Map();
  row.replaceChildren();
  drawCurve();
  for (const example of byId("examples").children) example.setAttribute("aria-pressed", example.value === replayed);
}

// Shows whatever the text box and the slider hold now.
function update() {
  const n = slider.valueAsNumber, isNewText = box.value !== replayed;
  if (isNewText) readText();
  drawTiles(n);
  const count = replay.count(n), score = count / replay.words;
  const perWord = replay.words ? withCommas(score.toFixed(score < 1000 ? 2 : 0)) : "–";
  const result = `${counted(count, "token")}, ${replay.words ? `${perWord} per word` : "no words"}`;
  byId("count").textContent = withCommas(count);
  byId("unit").textContent = count === 1 ? "token" : "tokens";
  byId("score").textContent = perWord;
  byId("note").textContent = note(count);
  byId("done").textContent = counted(n, "merge");
  byId("latest").replaceChildren(...lastMerge(n));
  byId("curve").style.setProperty("--across", n / last);
  byId("dot").style.bottom = `${(100 * score) / ceiling}%`;
  slider.setAttribute("aria-valuetext", `${counted(n, "merge")}: ${result}`);
  if (isNewText) byId("spoken").textContent = result;
}

function pause() {
  cancelAnimationFrame(playing);
  playing = undefined;
  playButton.textContent = "Play";
}

// Moves the slider to its end. It goes slowly at first, because the first merges do most of the gluing.
function play() {
  const from = Math.cbrt((slider.valueAsNumber % last) / last), began = performance.now();
  const step = () => {
    slider.value = Math.round(last * (from + (performance.now() - began) / PLAY_MS) ** 3);
    update();
    if (shown < last) playing = requestAnimationFrame(step);
    else pause();
  };
  playButton.textContent = "Pause";
  step();
}

function setMerges(n) {
  pause();
  slider.value = n;
  update();
}

function startFromLetters() {
  shown = 0;
  update();
}

box.addEventListener("input", update);
slider.addEventListener("pointerdown", pause);
slider.addEventListener("input", () => setMerges(slider.value));
// The dot looks like a handle, so it can be dragged too.
byId("dot").addEventListener("pointerdown", event => chart.setPointerCapture(event.pointerId));
chart.addEventListener("pointermove", event => {
  if (chart.hasPointerCapture(event.pointerId)) setMerges(Math.round((last * event.offsetX) / chart.clientWidth));
});
playButton.addEventListener("click", () => (playing ? pause() : play()));
for (const example of byId("examples").children) {
  example.addEventListener("click", () => {
    box.value = example.value;
    startFromLetters();
  });
}
// After the Back button, a browser puts the visitor's text and number back, and may send no input event.
addEventListener("pageshow", () => setTimeout(update));
addEventListener("pagehide", pause);
startFromLetters();

// A visit that starts at the top draws the playground first, and the rest of the page a moment later.
if (!location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const drawTheRest = () => document.body.classList.remove("opening");
  document.body.classList.add("opening");
  addEventListener("scroll", drawTheRest, { once: true });
  requestAnimationFrame(() => setTimeout(drawTheRest, OPENING_MS));
}
