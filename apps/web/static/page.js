import { call } from "./api.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptDrops, readFile } from "./files.js";
import { copyText, fenced } from "./markdown.js";
import { showResult } from "./result.js";

const DEBOUNCE_MS = 150;
const COPIED_MS = 1500;
// The detector reads no further, and this much always fits in a request.
const SENT_CHARACTERS = 1_000_000;

const editor = new Editor(byId("editor"), edited);
const copyLabel = byId("copy").textContent;
let languages = null;
let examples = {};
let fenceTag = null;
let timer;
// Counts edits and requests. A response is shown only if there has been neither since it was sent.
let version = 0;

async function loadLanguages() {
  if (languages) return;
  const [rows, code] = await Promise.all([call("v1/languages"), call("examples.json")]);
  languages = new Map(rows.map((row) => [row.id, row]));
  examples = code;
  const options = rows.filter(({ id }) => id in code).map(({ id, name }) => new Option(name, id));
  options.sort((a, b) => a.text.localeCompare(b.text, "en"));
  byId("examples").replaceChildren(byId("examples").options[0], ...options);
}

function outdate() {
  clearTimeout(timer);
  byId("result").classList.add("stale");
  byId("copy").disabled = true;
  return ++version;
}

async function predict() {
  const mine = outdate();
  const text = editor.text.slice(0, SENT_CHARACTERS);
  let result = null;
  let failure = "";
  try {
    await loadLanguages();
    if (text.trim()) {
      result = await call("v1/detect", { text, top: languages.size, lines: true, fence_tag: true });
    }
  } catch (error) {
    failure = error.message;
  }
  if (mine !== version) return;
  byId("error").textContent = failure;
  showResult(result, languages, editor);
  byId("result").classList.toggle("failed", Boolean(failure));
  fenceTag = result?.fence_tag;
  byId("copy").disabled = !fenceTag;
}

function edited() {
  outdate();
  byId("examples").value = "";
  byId("notice").textContent = "";
  if (byId("live").checked || !editor.text) timer = setTimeout(predict, DEBOUNCE_MS);
}

function load(text, { example = "", notice = "" } = {}) {
  editor.text = text;
  byId("examples").value = example;
  byId("notice").textContent = notice;
  predict();
}

async function open(file) {
  try {
    const { text, notice } = await readFile(file);
    load(text, { notice });
  } catch (error) {
    byId("error").textContent = error.message;
  }
}

async function copy() {
  try {
    await copyText(fenced(editor.text, fenceTag));
    byId("copy").textContent = "Copied";
    setTimeout(() => (byId("copy").textContent = copyLabel), COPIED_MS);
  } catch {
    byId("error").textContent = "The browser does not let this page use the clipboard.";
  }
}

byId("examples").addEventListener("change", ({ target: { value } }) => {
  if (value) load(examples[value], { example: value });
});
byId("open").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) open(target.files[0]);
  // So that choosing the same file again counts as a change.
  target.value = "";
});
byId("clear").addEventListener("click", () => {
  load("");
  editor.focus();
});
byId("live").addEventListener("change", ({ target }) => {
  if (target.checked) predict();
});
byId("predict").addEventListener("click", predict);
byId("copy").addEventListener("click", copy);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) predict();
});
acceptDrops(open);

editor.focus();
predict();
