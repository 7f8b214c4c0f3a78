// Runs an npm detector for peers.py: `node peers.js FOLDER PACKAGE`, with JSON in and out.
// Without `names` it describes the package, or prints null if it is not installed.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const [folder, packageName] = process.argv.slice(2);
const load = require("node:module").createRequire(path.join(folder, "peers.js"));

const DETECTORS = {
  "@vscode/vscode-languagedetection": ({ ModelOperations }) => {
    // By default it gives no answer below 20 characters.
    const model = new ModelOperations({ minContentSize: 1 });
    const rank = async (text) => (await model.runModel(text)).map((row) => row.languageId);
    return { rank, names: () => rank("any text ranks every language") };
  },
  "highlight.js": (hljs) => ({
    names: () => ["plaintext", ...hljs.listLanguages().filter(hljs.autoDetection)],
    // Plain text comes first, so that it wins when nothing is relevant, as in highlightAuto.
    rank: (text, names) =>
      names
        .map((name) => ({ name, relevance: hljs.highlightAuto(text, [name]).relevance }))
        .filter((row) => row.relevance > 0 || row.name === "plaintext")
        .sort((one, other) => other.relevance - one.relevance)
        .map((row) => row.name),
  }),
};

async function answer({ names, texts }) {
  let version;
  try {
    ({ version } = load(`${packageName}/package.json`));
  } catch (error) {
    if (error.code === "MODULE_NOT_FOUND") return null;
    throw error;
  }
  const detector = DETECTORS[packageName](load(packageName));
  if (!names) return { version, names: await detector.names() };
  const answers = [];
  for (const text of texts) {
    const [started, used] = [performance.now(), process.cpuUsage()];
    const ranking = await detector.rank(text, names);
    const { user, system } = process.cpuUsage(used);
    answers.push({ ranking, clock: (performance.now() - started) / 1e3, cpu: (user + system) / 1e6 });
  }
  return answers;
}

answer(JSON.parse(fs.readFileSync(0, "utf8"))).then(
  (result) => process.stdout.write(JSON.stringify(result)),
  (error) => {
    console.error(String(error));
    process.exitCode = 1;
  },
);
