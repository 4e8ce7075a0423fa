// Finds replies a file at a time. Model text reaches the page only as text nodes.
import { addressOf, fillForm, readAddress, readForm, writeAddress } from "./address.js";

const PAGE_SIZE = 25;
const PREVIEW_LENGTH = 200;
const FILES_KEPT = 50;
const SHARD_FIELDS = ["model", "instrument", "language"];

export async function startExplorer(root) {
  const [form, status, list, more] = ["form", "[role=status]", ".replies", "button"].map((selector) =>
    root.querySelector(selector),
  );
  const failed = () => (status.textContent = "The replies could not be loaded. Reload to try again.");
  const index = await load("index.json").catch(failed);
  if (!index.kinds) return;
  let search;

  function show(view) {
    const kind = index.kinds.find(({ id }) => id === view.kind) ?? index.kinds[0];
    if (form.dataset.kind !== kind.id) {
      form.dataset.kind = kind.id;
      form.replaceChildren(...controls(index, kind));
      fillForm(form, view);
    }
    // A link to something that is gone must find nothing, not something else.
    const asked = view.id ? view : readForm(form);
    search = { kind, replies: find(index, kind, asked), open: Boolean(view.id) };
    list.replaceChildren();
    return showMore(search).catch(failed);
  }

  async function showMore(own) {
    more.hidden = true;
    status.textContent = "Looking…";
    let next = own.next ?? (await own.replies.next());
    for (let added = 0; own === search && !next.done && added < PAGE_SIZE; added++) {
      list.append(card(index, own, next.value));
      next = await own.replies.next();
    }
    if (own !== search) return;
    own.next = next;
    more.hidden = next.done;
    status.textContent = summary(list.childElementCount, next.done, own.kind);
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    show(readForm(form));
    writeAddress(readForm(form));
    form.elements[event.target.name].focus();
  });
  more.addEventListener("click", () => showMore(search).catch(failed));
  await show(readAddress());
}

const files = new Map();

function load(name) {
  if (!files.has(name)) {
    if (files.size >= FILES_KEPT) files.delete(files.keys().next().value);
    files.set(name, fetch(`explorer/${name}`).then((response) => response.json()));
  }
  return files.get(name);
}

async function* find(index, kind, view) {
  const agrees = (record, fields) => fields.every((name) => !view[name] || record[name] === view[name]);
  const phrase = (view.q ?? "").toLowerCase();
  const says = (reply) => kind.texts.some(({ field }) => reply[field]?.toLowerCase().includes(phrase));
  for (const shard of index.shards) {
    if (shard.kind !== kind.id || !agrees(shard, SHARD_FIELDS)) continue;
    for (const reply of await load(shard.file)) {
      if (agrees(reply, ["id", ...Object.keys(kind.filters)]) && says(reply)) yield { ...shard, ...reply };
    }
  }
}

function controls(index, kind) {
  const shards = index.shards.filter((shard) => shard.kind === kind.id);
  const offered = {
    ...Object.fromEntries(SHARD_FIELDS.map((name) => [name, [...new Set(shards.map((s) => s[name]))]])),
    ...kind.filters,
  };
  const titleOf = (name, value) => (name === "language" ? index.languages[value] : value);
  return [
    select("kind", index.kinds.map(({ id, title }) => new Option(title, id))),
    ...Object.entries(offered).map(([name, values]) =>
      select(name, [new Option("All", ""), ...values.map((v) => new Option(titleOf(name, v), v))]),
    ),
    element("label", {}, "Search", element("input", { type: "search", name: "q", placeholder: "Text" })),
  ];
}

function select(name, options) {
  return element("label", {}, asWords(name), element("select", { name }, ...options));
}

function card(index, { kind, open }, reply) {
  const { model, instrument, language, id } = reply;
  const href = addressOf({ kind: kind.id, model, instrument, language, id });
  const tags = [index.languages[language], ...Object.keys(kind.filters).map((name) => reply[name])];
  const facts = kind.facts.filter((name) => reply[name] !== null);
  const texts = kind.texts.filter(({ field }) => reply[field] !== null);
  return element(
    "article",
    {},
    element(
      "header",
      {},
      element("strong", {}, model),
      ...tags.map((tag) => element("span", { className: "tag plain" }, tag)),
      element("a", { href }, "Link"),
    ),
    ...texts.map((text) => passage(reply, text, texts.length > 1, open)),
    element("footer", {}, facts.map((name) => `${asWords(name)}: ${reply[name]}`).join(" · ")),
  );
}

function passage(reply, { title, field, marked_field: markedField }, titled, open) {
  const [text, sentence] = [reply[field], reply[markedField]];
  const at = sentence ? text.indexOf(sentence) : -1;
  const parts =
    at < 0 ? [text] : [text.slice(0, at), element("mark", {}, sentence), text.slice(at + sentence.length)];
  const written = element("pre", { dir: "auto" }, ...parts);
  if (!titled) return written;
  const heading = element("span", {}, title);
  heading.dataset.start = text.slice(0, PREVIEW_LENGTH);
  const shown = open || at >= 0 || field === "raw_output";
  return element("details", { open: shown }, element("summary", {}, heading), written);
}

function summary(count, done, kind) {
  const found = count === 0 ? "No reply matches." : `Showing ${done ? "all" : "the first"} ${count}.`;
  const limit = kind.sample_limit;
  return limit ? `${found} This page holds each prompt's first ${limit} samples; the download has all.` : found;
}

function asWords(name) {
  const words = name.replace(/_id$/, "").replaceAll("_", " ");
  return words[0].toUpperCase() + words.slice(1);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
