// Prints, as JSON, the names that each npm highlighter takes: `node highlighters.js FOLDER`.
"use strict";

const path = require("node:path");
const { pathToFileURL } = require("node:url");

const load = require("node:module").createRequire(path.join(process.argv[2], "highlighters.js"));
const hljs = load("highlight.js");
const { meta, ...prism } = load("prismjs/components.js").languages;
// Prism and Shiki take these without a grammar.
const PLAIN = ["plain", "plaintext", "text", "txt"];

import(pathToFileURL(load.resolve("shiki/langs"))).then(({ bundledLanguages }) => {
  const names = {
    highlightjs: hljs.listLanguages().flatMap((id) => [id, ...(hljs.getLanguage(id).aliases ?? [])]),
    prism: [...PLAIN, ...Object.entries(prism).flatMap(([id, { alias = [] }]) => [id, alias].flat())],
    shiki: [...PLAIN, ...Object.keys(bundledLanguages)],
  };
  process.stdout.write(JSON.stringify(names));
});
