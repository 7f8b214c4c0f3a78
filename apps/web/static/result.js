import { byId, element, paint } from "./dom.js";
import { CandidateTable, percent } from "./table.js";

const EMBEDDED_COLOURS = 5;
const WAITING = ["No code yet", "One line is often enough."];
const REASONS = {
  too_short: ["Too short to tell", "There is too little to go on. Add a little more code."],
  not_code: ["Not code", "This reads as prose, a log or a program’s output."],
  uncertain: ["Not sure", "No language is likely enough to name. More lines usually settle it."],
};

const table = new CandidateTable(byId("candidates"), byId("more"));

/** Show an API result, or none, in the panel and the editor's gutter. `languages` is by id. */
export function showResult(result, languages, editor) {
  const answer = languages?.get(result?.language);
  const [heading, explanation] = answer
    ? [answer.name, explain(result, languages)]
    : (REASONS[result?.reason] ?? WAITING);
  byId("answer").textContent = heading;
  byId("confidence").textContent = answer ? percent(result.confidence) : "";
  byId("explanation").textContent = explanation;
  byId("result").classList.toggle("declined", !answer);
  byId("result").classList.remove("stale");

  const { byLanguage, byLine } = markLines(result?.lines ?? [], answer, languages);
  editor.mark(byLine);
  const marks = [...byLanguage.values()];
  const chips = marks.map(({ name, colour }) => paint(element("li", "", name), colour));
  byId("legend").replaceChildren(...(marks.some((mark) => mark.embedded) ? chips : []));
  table.show(
    (result?.candidates ?? []).map(({ language, probability }) => ({
      name: languages.get(language).name,
      probability,
      colour: byLanguage.get(language)?.colour,
      chosen: language === result.language,
    })),
  );
}

/** Say why the confidence is above the answer's own bar, when a superset lends it a share. */
function explain({ language, candidates }, languages) {
  const lenders = candidates
    .filter(({ probability }) => probability >= 0.005)
    .map((candidate) => languages.get(candidate.language))
    .filter((superset) => superset.extends === language)
    .map((superset) => superset.name);
  return lenders.length ? `Includes the share of ${lenders.join(" and ")}.` : "";
}

function markLines(lines, answer, languages) {
  const byLanguage = new Map();
  const byLine = new Map();
  const add = (id, colour) => {
    const { name } = languages.get(id);
    byLanguage.set(id, { name, colour: `var(--colour-${colour})`, embedded: colour > 0 });
  };
  if (answer) add(answer.id, 0);
  let embedded = 0;
  for (const { line, language: id } of lines.filter((line) => line.language)) {
    if (!byLanguage.has(id)) add(id, 1 + (embedded++ % EMBEDDED_COLOURS));
    byLine.set(line, byLanguage.get(id));
  }
  return { byLanguage, byLine };
}
