/** Put code in a fence that is longer than any run of backticks inside it. */
export function fenced(code, tag) {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${tag}\n${code}${code.endsWith("\n") ? "" : "\n"}${fence}\n`;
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
