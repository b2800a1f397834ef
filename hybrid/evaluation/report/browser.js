// The side-by-side browser. Only one page of segments is ever in the document, and people's text
// enters it as text nodes alone.
"use strict";

const PAGE_SIZE = 25;
const LONGEST_COMPARED = 1e6; // pairs of words
const LETTER_WIDTH = 8; // pixels, in a drawing of word links

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Each piece is a word, a Chinese or Japanese character, or a symbol, with the space before it.
function pieces(text) {
  const unspaced = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
  return text.match(new RegExp(`\\s*(?:(?:(?![${unspaced}])[\\p{L}\\p{M}\\p{N}])+|\\S)`, "gu")) ?? [];
}

// Returns the text as nodes, with what is outside its longest common subsequence marked.
function marked(text, other) {
  const own = pieces(text);
  const [words, others] = [own, pieces(other)].map((list) => list.map((piece) => piece.trim()));
  if (words.length * others.length > LONGEST_COMPARED) return [text];
  const common = Array.from({ length: words.length + 1 }, () => new Uint16Array(others.length + 1));
  for (let i = words.length - 1; i >= 0; i--)
    for (let j = others.length - 1; j >= 0; j--)
      common[i][j] = words[i] === others[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  const nodes = [];
  for (let i = 0, j = 0; i < words.length; ) {
    if (words[i] === others[j]) {
      nodes.push(own[i++]);
      j++;
    } else if (j < others.length && common[i][j + 1] > common[i + 1][j]) j++;
    else if (nodes.at(-1) instanceof Element) nodes.at(-1).append(own[i++]);
    else nodes.push(own[i].slice(0, -words[i].length), element("mark", "", words[i++]));
  }
  return nodes;
}

function linksDrawing([source, target, links]) {
  const parts = [];
  const [above, below] = [[source, 14], [target, 78]].map(([text, y]) => {
    let x = 0;
    return text.split(" ").map((word) => {
      const middle = x + (word.length * LETTER_WIDTH) / 2;
      parts.push(drawn("text", { x: middle, y, "text-anchor": "middle" }, word));
      x += (word.length + 1.5) * LETTER_WIDTH;
      return middle;
    });
  });
  for (const link of links.split(" ").filter(Boolean)) {
    const [from, to] = link.split("-");
    parts.push(drawn("line", { x1: above[from], y1: 20, x2: below[to], y2: 64 }));
  }
  const width = Math.max(above.at(-1), below.at(-1)) + 200;
  return element("div", "links", drawn("svg", { width, height: 86 }, ...parts));
}

// A derivation is a list of words and boxes. A box is a caption, followed by such a list.
function derivationDrawing(derivation) {
  const drawAll = (parts) =>
    parts.map((part) => {
      if (typeof part === "string") return element("span", "", part);
      return element("div", "box", element("small", "", part[0]), element("div", "", ...drawAll(part.slice(1))));
    });
  return element("div", "derivation", ...drawAll(derivation));
}

// Each order is a label, and a function from a segment to the number that it is sorted by.
function ordersOf({ systems, scores, metric, references }) {
  const sign = metric.direction || 1;
  const orders = [["In order", (at) => at]];
  systems.forEach((name, system) => {
    const score = (at) => sign * scores[system][at];
    const gain = (at) => score(at) - sign * scores[0][at];
    if (system) orders.push([`${name}: most gained`, (at) => -gain(at)], [`${name}: most lost`, gain]);
    orders.push([`${name}: best`, (at) => -score(at)], [`${name}: worst`, score]);
  });
  const length = (at) => references[at][0].length;
  return [...orders, ["Shortest", length], ["Longest", (at) => -length(at)]];
}

function segmentOf(data, at, shown, against) {
  const row = (who, score, ...said) => {
    const text = element("div", "said", ...said);
    text.dir = "auto";
    return [Object.assign(element("div", "who", who), { title: who }), element("div", "score", score), text];
  };
  const number = `${at + 1}. `;
  const cells = data.sources ? row(`${number}source`, "", data.sources[at]) : [];
  for (const text of data.references[at]) cells.push(...row(`${cells.length ? "" : number}reference`, "", text));
  const other = against ? data.outputs[against - 1][at] : data.references[at][0];
  for (const system of shown) {
    const score = data.scores[system][at].toFixed(1);
    const own = row(data.systems[system], score, ...marked(data.outputs[system][at], other));
    own[1].title = data.metric.label;
    const trace = data.traces?.[system]?.[at];
    if (trace) own[2].append(drawingButton("links", () => linksDrawing(trace), own[2]));
    if (trace?.[3]) own[2].append(drawingButton("derivation", () => derivationDrawing(trace[3]), own[2]));
    cells.push(...own);
  }
  return element("div", "segment", ...cells);
}

function drawingButton(label, draw, above) {
  const button = element("button", "", label);
  let drawing = null;
  button.onclick = () => {
    drawing ??= draw();
    if (drawing.isConnected) drawing.remove();
    else above.after(drawing);
  };
  return button;
}

function startBrowser(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const control = (name) => root.querySelector(`[name=${name}]`);
  const fill = (name, labels) => control(name).append(...labels.map((label) => new Option(label)));
  const orders = ordersOf(data);
  const all = data.systems.map((_, system) => system);
  fill("order", orders.map(([label]) => label));
  fill("against", ["the reference", ...data.systems]);
  fill("shown", ["all systems", ...data.systems.slice(1).map((name) => `${data.systems[0]} and ${name}`)]);
  let searchable, found, first;

  function show(start) {
    first = start;
    const chosen = control("shown").selectedIndex;
    const page = found.slice(first, first + PAGE_SIZE);
    const segments = page.map((at) => segmentOf(data, at, chosen ? [0, chosen] : all, control("against").selectedIndex));
    root.querySelector(".segments").replaceChildren(...segments);
    const range = page.length ? `${first + 1}–${first + page.length} of ${found.length}` : "No segment matches";
    root.querySelector("output").value = `${range}. Scores are ${data.metric.label}.`;
    control("previous").disabled = first === 0;
    control("next").disabled = first + PAGE_SIZE >= found.length;
  }

  function select() {
    const query = control("search").value.trim().toLowerCase();
    found = data.references.map((_, at) => at);
    if (query) {
      searchable ??= found.map((at) =>
        [data.sources?.[at], ...data.references[at], ...data.outputs.map((lines) => lines[at])].join("\n").toLowerCase(),
      );
      found = found.filter((at) => searchable[at].includes(query));
    }
    const key = orders[control("order").selectedIndex][1];
    found.sort((one, other) => key(one) - key(other));
    show(0);
  }

  control("search").oninput = control("order").onchange = select;
  control("against").onchange = control("shown").onchange = () => show(first);
  control("previous").onclick = () => show(first - PAGE_SIZE);
  control("next").onclick = () => show(first + PAGE_SIZE);
  select();
}

document.querySelectorAll(".browser").forEach(startBrowser);
