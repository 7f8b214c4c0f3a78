const KEPT_CHARACTERS = 50_000_000;
const STORED = "plangrec-code";

/** Undo and redo. A browser's own forgets everything when a script sets a textarea's text. */
export class History {
  #past = [];
  #future = [];
  /** The text and its selection: {text, start, end}. */
  present = { text: "", start: 0, end: 0 };

  get canUndo() {
    return this.#past.length > 0;
  }

  /** Move on to `state`. With `merge`, it and the present are undone as one step. */
  record(state, merge) {
    if (state.text === this.present.text) return;
    if (!merge) this.#past.push(this.present);
    this.present = state;
    this.#future = [];
    let kept = this.#past.reduce((sum, { text }) => sum + text.length, 0);
    while (kept > KEPT_CHARACTERS && this.#past.length > 1) kept -= this.#past.shift().text.length;
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /** Keep the text and its last steps for this tab, through a reload or a visit elsewhere. */
  save() {
    for (const steps of [10, 1, 0]) {
      const states = [...this.#past, this.present].slice(-1 - steps);
      try {
        return sessionStorage.setItem(STORED, JSON.stringify(states));
      } catch {
        // Storage is full, or turned off.
      }
    }
  }

  restore() {
    try {
      this.#past = JSON.parse(sessionStorage.getItem(STORED)) ?? [];
      this.present = this.#past.pop() ?? this.present;
    } catch {
      // Storage is turned off.
    }
  }

  #move(from, to) {
    if (!from.length) return;
    to.push(this.present);
    this.present = from.pop();
  }
}
