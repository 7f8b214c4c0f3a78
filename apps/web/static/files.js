const MAX_BYTES = 2_000_000;
const PROBE_CHARACTERS = 8000;
const CONTROL = /[\x01-\x07\x0e-\x19\x1c-\x1f]/g;

/** Return a file's text, and a notice if that is not all of it. Throws a message fit to show. */
export async function readFile(file) {
  const text = await new Promise((resolve, reject) => {
    // Unlike file.text(), a FileReader honours UTF-16 byte-order marks.
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Is it a folder?`));
    reader.readAsText(file.slice(0, MAX_BYTES, "text/plain"));
  });
  if (isBinary(text)) {
    throw new Error(
      file.type.startsWith("image/")
        ? `${file.name} is a picture, and only text can be read. Paste the code itself.`
        : `${file.name} is not a text file. If it does hold text, save it as UTF-8 first.`,
    );
  }
  if (!text.trim()) throw new Error(`${file.name} is empty.`);
  const cut = file.size > MAX_BYTES;
  return {
    text,
    notice: cut ? `Only the first ${MAX_BYTES / 1e6} MB of ${file.name} is shown.` : "",
  };
}

function isBinary(text) {
  const probe = text.slice(0, PROBE_CHARACTERS);
  return text.includes("\0") || probe.match(CONTROL)?.length > Math.max(2, probe.length / 20);
}

/** Call `open` with the files that are dropped anywhere on the page. Dropped text is left alone. */
export function acceptDrops(open) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) open(...event.dataTransfer.files);
    });
  }
}
