const MARKER = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$/;

/** Return the closed fences among some lines: the numbers of their code's lines, and their tags. */
export function fencedBlocks(lines) {
  const blocks = [];
  let open = null;
  lines.forEach((line, index) => {
    const [, marker, tag] = MARKER.exec(line) ?? [];
    if (marker && !open) open = { marker, tag, kind: "code", start: index + 2 };
    else if (marker?.startsWith(open.marker) && !tag) {
      blocks.push({ ...open, end: index });
      open = null;
    }
  });
  return blocks;
}

/** Fence each block, or the whole text if it has none. Return null if there is no tag to give. */
export function taggedMarkdown(text, { whole, blocks }) {
  if (!blocks.length) return whole.fence_tag ? `${fenced(text, whole.fence_tag)}\n` : null;
  const lines = text.split("\n");
  for (const { start, end, kind, marker, tag, result } of [...blocks].reverse()) {
    const found = kind === "output" ? "text" : (result.fence_tag ?? "");
    if (marker) {
      if (!tag) lines[start - 2] = lines[start - 2].trimEnd() + found;
    } else {
      lines.splice(
        start - 1,
        end - start + 1,
        fenced(lines.slice(start - 1, end).join("\n"), found),
      );
    }
  }
  return lines.join("\n");
}

/** Put code in a fence that is longer than any run of backticks inside it. */
function fenced(code, tag) {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${tag}\n${code}${code.endsWith("\n") ? "" : "\n"}${fence}`;
}

export async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Another machine's page over plain HTTP, as on a phone, has no navigator.clipboard.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("copying was refused");
}
