const element = (id) => document.getElementById(id);
const ORIGINS = { unknown: "unknown word, copied", xml: "markup in the input" };
const numbers = (values) => values.map((value) => +value.toPrecision(3)).join("  ");
const signed = (value) => (value < 0 ? "" : "+") + value.toFixed(3);

// Strings are appended as text nodes, so that nobody's text is read as markup.
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function section(title, headings, rows) {
  const row = (tag, cells) => make("tr", ...cells.map((cell) => make(tag, cell)));
  const table = make("table", row("th", headings), ...rows.map((cells) => row("td", cells)));
  return rows.length ? make("section", make("h2", title), table) : "";
}

function phraseRow({ source, target, origin, rows, rule, depth }) {
  const places = rows.map(({ table, file, line }) => `${table} ${file}${line ? `:${line}` : ""}`);
  return [
    "· ".repeat(depth) + source,
    target,
    [rule, ...places].filter(Boolean).join("\n") || ORIGINS[origin] || origin,
    rows.map((row) => numbers(row.probabilities)).join("\n"),
  ];
}

function sections({ best, runners_up, rules }) {
  const features = Object.entries(best.features);
  return [
    section("Phrases", ["Source", "Target", "From", "Scores"], best.phrases.map(phraseRow)),
    section(
      "Rules that fired",
      ["Rule", "Here", "Times"],
      rules.map((each) => [each.rule, `${each.source} → ${each.target}`, each.times]),
    ),
    section(
      "Runners-up",
      ["Behind by", "Translation"],
      runners_up.map((other) => [(best.score - other.score).toFixed(3), other.text]),
    ),
    section(
      "Features",
      ["Name", "Adds", "Values", "Weights"],
      features.map(([name, f]) => [name, signed(f.total), numbers(f.values), numbers(f.weights)]),
    ),
  ];
}

async function ask(path, values) {
  const reply = await fetch(path, values && { method: "POST", body: JSON.stringify(values) });
  if (reply.status === 413) throw new Error("The text is too long for this server.");
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply.json();
}

async function translated(text) {
  const { explains, source } = await model;
  const found = await ask(explains ? "explain" : "translate", { text, tokenized: !source });
  return explains ? [found.best.text, sections(found)] : [found.translation, []];
}

const model = ask("model");
model.then(({ source, target }) => {
  element("languages").textContent = source ? `${source} to ${target}` : "prepared text";
});

let latest;
document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const own = (latest = translated(element("text").value));
  document.querySelector("main").ariaBusy = true;
  const [text, parts, problem] = await own.catch((error) => ["", [], error.message]);
  if (own !== latest) return; // a later sentence has overtaken it
  document.querySelector("main").ariaBusy = false;
  element("translation").textContent = text;
  element("explanation").replaceChildren(...parts);
  Object.assign(element("error"), { hidden: !problem, textContent: problem });
});
