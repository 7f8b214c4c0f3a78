import { Gutter } from "./gutter.js";
import { History } from "./history.js";

const TYPING = /^(insertText|insertCompositionText|deleteContent(Back|For)ward)$/;
// Unlike `key` and `code`, `keyCode` finds a shortcut's letter on every keyboard layout.
const [KEY_Y, KEY_Z] = [89, 90];

/** A textarea in which every change, by the visitor or by the page, can be undone. */
export class Editor {
  #area;
  #onEdit;
  #history = new History();
  /** What made the last change. The next change of the same kind joins its step of undo. */
  #run = null;
  gutter;

  constructor(root, onEdit) {
    this.#area = root.querySelector("textarea");
    this.#onEdit = onEdit;
    this.gutter = new Gutter(root.querySelector(".rows"), this.#area);
    this.#area.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    this.#area.addEventListener("input", ({ inputType }) => {
      // A paste that ends in a long line would leave the other lines out of view.
      if (inputType === "insertFromPaste" && this.#addedLines()) {
        requestAnimationFrame(() => (this.#area.scrollLeft = 0));
      }
      this.#record(TYPING.test(inputType) ? inputType : null);
      onEdit();
    });
    document.addEventListener("keydown", (event) => this.#shortcut(event));
    document.addEventListener("visibilitychange", () => this.#history.save());
    this.#history.restore();
    // Whatever was typed before this script had loaded is newer.
    if (this.text) this.#record(null);
    else this.#showPresent();
  }

  get text() {
    return this.#area.value;
  }

  get canUndo() {
    return this.#history.canUndo;
  }

  /** Replace the text. Replacements of one `kind` in a row are undone together. */
  replace(text, kind = null) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#record(kind);
  }

  undo() {
    this.#history.undo();
    this.#showPresent();
    this.#onEdit();
  }

  redo() {
    this.#history.redo();
    this.#showPresent();
    this.#onEdit();
  }

  focus() {
    this.#area.focus();
  }

  #selection() {
    return { start: this.#area.selectionStart, end: this.#area.selectionEnd };
  }

  /** Whether the caret has just moved past a line end. */
  #addedLines() {
    return this.text.slice(this.#history.present.start, this.#area.selectionEnd).includes("\n");
  }

  #record(kind) {
    if (this.text === this.#history.present.text) return;
    this.#history.record({ text: this.text, ...this.#selection() }, kind && kind === this.#run);
    this.#run = kind;
    this.gutter.follow();
  }

  #showPresent() {
    const { text, start, end } = this.#history.present;
    this.#run = null;
    this.#area.value = text;
    this.#area.setSelectionRange(start, end);
    this.gutter.follow();
    this.gutter.reveal(end);
  }

  #beforeInput(event) {
    if (event.inputType.startsWith("history")) {
      event.preventDefault();
      return event.inputType === "historyUndo" ? this.undo() : this.redo();
    }
    const [now, left] = [this.#selection(), this.#history.present];
    const moved = now.start !== left.start || now.end !== left.end;
    if (moved && !event.isComposing) this.#run = null;
    Object.assign(left, now);
  }

  #shortcut(event) {
    const { ctrlKey, metaKey, altKey, shiftKey, keyCode, target } = event;
    if (!(ctrlKey || metaKey) || altKey || target.type === "search") return;
    if (keyCode === KEY_Z && !shiftKey) this.undo();
    else if (keyCode === KEY_Z || (keyCode === KEY_Y && ctrlKey)) this.redo();
    else return;
    event.preventDefault();
  }
}
