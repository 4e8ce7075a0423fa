// The explorer's page: its filters, its count and its list. The address is all of its state.
import { readAddress, writeAddress } from "./address.js";
import { asWords, counted, element } from "./elements.js";
import { exchange, isSamePrompt, replyCard, wordingOf } from "./exchanges.js";
import { SHARD_FIELDS, Search, UNANSWERED, load } from "./finding.js";

const PAGE_SIZE = 25;

export async function startExplorer(root) {
  const [form, status, note, list, more] = ["form", "[role=status]", ".note", ".replies", "button"].map((selector) =>
    root.querySelector(selector),
  );
  const failed = () => (status.textContent = "The replies could not be loaded. Reload to try again.");
  const index = await load("index.json").catch(failed);
  if (!index.kinds) return;
  let search;

  function show() {
    const query = readAddress();
    const kind = index.kinds.find(({ id }) => id === query.get("kind")) ?? index.kinds[0];
    search = new Search(index, kind, query);
    const gone = query.get("kind") && query.get("kind") !== kind.id ? ["kind", [query.get("kind")]] : search.unknown;
    list.replaceChildren();
    note.textContent = kind.note;
    if (!gone) return showMore(search).catch(failed);
    more.hidden = true;
    fillControls(form, index, search, query);
    status.textContent = `This site has no replies with the ${gone[0]} “${gone[1][0]}”. They may have been removed, or not be published.`;
  }

  async function showMore(own) {
    more.hidden = true;
    status.textContent = "Looking…";
    const shown = list.querySelectorAll("article").length;
    if (own.found.length < shown + PAGE_SIZE) await own.advance(shown + PAGE_SIZE, () => own !== search);
    const replies = own.found.slice(shown, shown + PAGE_SIZE);
    const wordings = await Promise.all(replies.map((reply) => wordingOf(index, reply)));
    if (own !== search) return;
    replies.forEach((reply, place) => {
      if (!isSamePrompt(own.found[shown + place - 1], reply)) list.append(exchange(index, reply, wordings[place]));
      list.lastElementChild.append(replyCard(own, reply, wordings[place]));
    });
    const count = shown + replies.length;
    fillControls(form, index, own, readAddress());
    more.hidden = count === own.total;
    more.textContent = count < (own.total ?? own.found.length) ? "Show more" : "Search further";
    status.textContent = summary(own, count);
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target: { name, value } }) => {
    const query = name === "kind" ? new URLSearchParams() : readAddress();
    if (value) query.set(name, value);
    else query.delete(name);
    writeAddress(query);
    show();
  });
  more.addEventListener("click", () => showMore(search).catch(failed));
  form.elements.q.value = readAddress().get("q") ?? "";
  await show();
}

// A list stays in place while its options change, so that it keeps the keyboard's focus.
function fillControls(form, index, search, query) {
  const lists = new Map([["kind", index.kinds.map(({ id, title }) => new Option(title, id, false, id === search.kind.id))]]);
  for (const name of [...SHARD_FIELDS, ...search.seen.keys()]) {
    lists.set(name, options(name, search.choices(name), query.getAll(name).filter(Boolean), index.languages));
  }
  for (const old of form.querySelectorAll("select")) if (!lists.has(old.name)) old.parentElement.remove();
  for (const [name, offered] of lists) {
    if (!form.elements.namedItem(name)) {
      form.lastElementChild.before(element("label", {}, asWords(name), element("select", { name })));
    }
    form.elements.namedItem(name).replaceChildren(...offered);
  }
  if (!query.get("q") && document.activeElement !== form.elements.q) form.elements.q.value = "";
}

function options(name, values, chosen, languages) {
  const titleOf = (value) => {
    if (name === "outcome" && value === UNANSWERED) return "Any non-answer";
    return (name === "language" && languages[value]) || value;
  };
  const lumped = name === "outcome" && values.some((value) => value !== "rated") ? [UNANSWERED] : [];
  const single = chosen.length === 1 ? chosen : [];
  const offered = [...new Set([...lumped, ...values, ...single])].map((v) => new Option(titleOf(v), v, false, v === single[0]));
  if (chosen.length > 1) offered.push(Object.assign(new Option(chosen.join(" or "), "", false, true), { disabled: true }));
  return [new Option("All", ""), ...offered];
}

function summary({ total, found, searched, size, kind }, shown) {
  const all = (number) => number.toLocaleString("en");
  let said = shown === total ? `Showing all ${all(total)}.` : `Showing ${all(shown)} of ${all(total ?? 0)}.`;
  if (total === 0) said = "No reply matches.";
  if (total === null) said = `${counted(found.length, "match", "matches")} in the first ${all(searched)} of ${all(size)} replies.`;
  const limit = kind.sample_limit;
  return limit ? `${said} This page holds each prompt's first ${limit} samples; the download has all.` : said;
}
