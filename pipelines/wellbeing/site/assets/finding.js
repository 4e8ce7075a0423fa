// Finds the replies that agree with an address, a file at a time.

// A search stops after this much, so that a rare word doesn't fetch the whole site unasked.
const BYTES_AT_ONCE = 2_000_000;
const FILES_KEPT = 50;
export const SHARD_FIELDS = ["model", "instrument", "study", "language"];
// The value of `outcome` that stands for all but `rated`.
export const UNANSWERED = "unanswered";

const files = new Map();

export function load(name, decode = (content) => content) {
  if (!files.has(name)) {
    if (files.size >= FILES_KEPT) files.delete(files.keys().next().value);
    files.set(name, fetch(`explorer/${name}`).then((response) => response.json()).then(decode));
  }
  return files.get(name);
}

export class Search {
  found = [];
  searched = 0;

  // A name that the address repeats matches any of its values.
  constructor(index, kind, query) {
    const given = (names) => new Map(names.filter((name) => query.get(name)).map((name) => [name, query.getAll(name)]));
    const columns = new Set([...Object.keys(kind.filters), ...kind.key, ...kind.facts]);
    columns.delete("language");
    this.kind = kind;
    this.ofShards = given(SHARD_FIELDS);
    this.ofRows = given([...columns]);
    this.pattern = patternOf(query.get("q")?.trim());
    this.parts = index.shards
      .filter((shard) => shard.kind === kind.id)
      .flatMap((shard) => Object.entries(shard.counts).map(([language, count]) => ({ ...shard, language, count, shard })));
    const kept = this.parts.filter((part) => !disagreements(part, this.ofShards).length);
    this.size = kept.reduce((sum, { count }) => sum + count, 0);
    this.pending = [...new Set(kept.map(({ shard }) => shard))];
    this.seen = new Map([...new Set([...Object.keys(kind.filters), ...this.ofRows.keys()])].map((name) => [name, new Set()]));
    // The index has the total if all of these replies match, so only those on show are needed.
    this.takesAll = !this.ofRows.size && !this.pattern;
    this.isLazy = this.takesAll && this.pending.reduce((sum, { bytes }) => sum + bytes, 0) > BYTES_AT_ONCE / 4;
  }

  get total() {
    if (this.takesAll) return this.size;
    return this.pending.length ? null : this.found.length;
  }

  async advance(wanted, isStale) {
    for (let spent = 0; this.pending.length && spent < BYTES_AT_ONCE && !isStale(); ) {
      if (this.isLazy && this.found.length >= wanted) return;
      const shard = this.pending.shift();
      spent += shard.bytes;
      for (const reply of await load(shard.file, (columns) => decode(shard, columns))) this.#consider(reply);
    }
  }

  // The values of a filter that match something, given the other filters, as far as is known.
  choices(name) {
    if (SHARD_FIELDS.includes(name)) {
      const parts = this.parts.filter((part) => disagreements(part, this.ofShards).every((other) => other === name));
      return [...new Set(parts.map((part) => part[name]))];
    }
    const values = this.pending.length ? (this.kind.filters[name] ?? []) : [...this.seen.get(name)];
    return values.map(String).sort(new Intl.Collator("en", { numeric: true }).compare);
  }

  // A link to something that is gone must say so, and find nothing else.
  get unknown() {
    return [...this.ofShards].find(([name, values]) => !this.parts.some((part) => values.includes(part[name])));
  }

  #consider(reply) {
    if (this.ofShards.has("language") && !this.ofShards.get("language").includes(reply.language)) return;
    this.searched++;
    const says = ({ field }) => [reply[field] ?? []].flat().some((text) => this.pattern.test(text));
    if (this.pattern && !this.kind.texts.some(says)) return;
    const failed = disagreements(reply, this.ofRows);
    if (!failed.length) this.found.push(reply);
    for (const [name, values] of this.seen) {
      if (failed.every((other) => other === name)) for (const value of valuesOf(reply, name)) values.add(value);
    }
  }
}

function disagreements(record, wanted) {
  const agrees = (name, values) =>
    valuesOf(record, name).some((own) => values.includes(own) || (name === "outcome" && own !== "rated" && values.includes(UNANSWERED)));
  return [...wanted].filter(([name, values]) => !agrees(name, values)).map(([name]) => name);
}

function valuesOf(record, name) {
  return [record[name] ?? []].flat().map(String);
}

function decode({ model, instrument, study }, columns) {
  return columns.language[1].map((_, row) => {
    const reply = { model, instrument, study };
    for (const name in columns) reply[name] = columns[name][0][columns[name][1][row]];
    return reply;
  });
}

// Any case, any spacing, and quotation marks of any shape.
function patternOf(phrase) {
  if (!phrase) return null;
  const source = phrase
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/['‘’ʼ]/g, "['‘’ʼ]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, "\\s+");
  return new RegExp(source, "iu");
}
