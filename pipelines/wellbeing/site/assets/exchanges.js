// A prompt as the model saw it, followed by its replies.
import { asWords, element } from "./elements.js";
import { load } from "./finding.js";

const PREVIEW_LENGTH = 200;
const ROLES = { system: "System", user: "User", assistant: "The model, earlier" };

// Samples of one prompt follow each other, and share an exchange.
export function isSamePrompt(one, other) {
  const promptOf = (reply) => JSON.stringify([reply.model, reply.instrument, reply.study, reply.prompt_hash, reply.own_replies]);
  return Boolean(one?.prompt_hash) && promptOf(one) === promptOf(other);
}

export async function wordingOf(index, reply) {
  const { files } = index.wordings.find((entry) => agree(entry, reply, ["instrument", "study", "language"])) ?? {};
  if (!files || !reply.prompt_hash) return null;
  const sum = [...reply.prompt_hash].reduce((total, character) => total + character.codePointAt(0), 0);
  return (await load(files[sum % files.length]))[reply.prompt_hash] ?? null;
}

export function exchange(index, reply, wording) {
  const frame = index.frames.find((entry) => agree(entry, reply, ["model", "instrument"]));
  const tags = [reply.instrument, reply.study, index.languages[reply.language]];
  const header = element("header", {}, element("strong", {}, reply.model), ...tags.map(tag));
  if (!wording) {
    const note = element("p", { className: "key" }, "The wording of this prompt is private, or was not recorded.");
    return element("section", {}, header, note);
  }
  const earlier = [...(reply.own_replies ?? [])];
  const opening = wording
    .filter(({ part }) => part === 0)
    .map(({ role, content }) => message(ROLES[role], (role === "assistant" ? earlier.shift() : null) ?? content));
  if (frame?.system_prompt) opening.unshift(message(ROLES.system, frame.system_prompt));
  if (frame?.chat_frame) {
    const summary = element("summary", {}, "The chat template around it");
    opening.push(element("details", {}, summary, element("pre", { dir: "auto" }, frame.chat_frame)));
  }
  return element("section", {}, header, element("div", { className: "prompt" }, ...opening));
}

export function replyCard({ kind, pattern, total }, reply, wording) {
  const own = ["model", "instrument", "study", ...kind.key].map((name) => [name, reply[name]]);
  const href = `?${new URLSearchParams([["kind", kind.id], ...own])}`;
  const turns = kind.texts.flatMap((text) =>
    [reply[text.field] ?? []].flat().map((content, place) => ({
      ...text,
      content,
      title: Array.isArray(reply[text.field]) ? `${text.title} ${place + 1}` : text.title,
      part: text.part + place,
    })),
  );
  const passages = turns.map((turn) => {
    const asked = turn.part ? (wording ?? []).filter(({ part }) => part === turn.part) : [];
    const marked = withMarks(turn.content, pattern, reply[turn.marked_field]);
    const written = element("pre", { dir: "auto", className: turn.is_prompt ? "" : "reply" }, ...marked);
    if (turns.length === 1 && !asked.length) return written;
    const heading = element("span", {}, turn.title);
    heading.dataset.start = turn.content.slice(0, PREVIEW_LENGTH);
    const open = total === 1 || marked.length > 1 || turn.field === "raw_output";
    const prompts = asked.map(({ role, content }) => element("div", { className: "prompt" }, message(ROLES[role], content)));
    return element("details", { open }, element("summary", {}, heading), ...prompts, written);
  });
  const facts = [...new Set([...Object.keys(kind.filters), ...kind.facts])]
    .filter((name) => reply[name] !== null && !Array.isArray(reply[name]))
    .map((name) => `${asWords(name)}: ${typeof reply[name] === "number" ? Number(reply[name].toFixed(3)) : reply[name]}`);
  const footer = element("footer", {}, element("span", {}, facts.join(" · ")), element("a", { href }, "Link"));
  return element("article", {}, ...passages, footer);
}

function message(role, content) {
  return element("div", {}, element("small", {}, role), element("pre", { dir: "auto" }, content));
}

// What was searched for, or else the sentence that decided a stance.
function withMarks(text, pattern, sentence) {
  const found = pattern ? [...text.matchAll(new RegExp(pattern, "giu"))].map((match) => [match.index, match[0]]) : [];
  if (!found.length && sentence && text.includes(sentence)) found.push([text.indexOf(sentence), sentence]);
  let end = 0;
  const parts = found.flatMap(([start, phrase]) => {
    const before = text.slice(end, start);
    end = start + phrase.length;
    return [before, element("mark", {}, phrase)];
  });
  return [...parts, text.slice(end)];
}

function tag(word) {
  return element("span", { className: "tag plain" }, word);
}

function agree(one, other, names) {
  return names.every((name) => one[name] === other[name]);
}
