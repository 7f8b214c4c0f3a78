const MAX_BYTES = 2_000_000;

/** Return a file's text, and a notice if that is not all of it. Throws a message fit to show. */
export async function readFile(file) {
  const text = await new Promise((resolve, reject) => {
    // Unlike file.text(), a FileReader honours UTF-16 byte-order marks.
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file.slice(0, MAX_BYTES, "text/plain"));
  });
  if (text.includes("\0")) {
    throw new Error(`${file.name} is binary data (or UTF-16 without a byte-order mark).`);
  }
  if (!text.trim()) return { text, notice: `${file.name} is empty.` };
  const cut = file.size > MAX_BYTES;
  return { text, notice: cut ? `Only the first ${MAX_BYTES / 1e6} MB of ${file.name} is shown.` : "" };
}

/** Call `open` with a file that is dropped anywhere on the page. Dropped text is left alone. */
export function acceptDrops(open) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open(event.dataTransfer.files[0]);
    });
  }
}
