"""A drop-down list of the examples, which typing narrows."""

import tkinter as tk
from collections.abc import Callable, Iterable
from tkinter import ttk

_PROMPT = "Try an example…"


class ExampleList(ttk.Combobox):
    """Calls `on_choice` with the name that is picked, or that best fits what is typed on Enter."""

    def __init__(
        self, parent: tk.Misc, names: Iterable[str], on_choice: Callable[[str], None]
    ) -> None:
        self._names = sorted(names, key=str.lower)
        self._on_choice = on_choice
        self._shown = ""
        width = max(map(len, [_PROMPT, *self._names]))
        super().__init__(parent, values=self._names, height=20, width=width, exportselection=False)
        self.configure(postcommand=lambda: self.configure(values=self._matching() or self._names))
        self.bind("<<ComboboxSelected>>", lambda _: self._choose(self.get()))
        self.bind("<Return>", self._choose_typed)
        self.bind("<FocusIn>", lambda _: self.selection_range(0, "end"))
        # Tk would load another example for each step of the wheel.
        for wheel in ("<MouseWheel>", "<Button-4>", "<Button-5>"):
            self.bind(wheel, lambda _: "break")

    def reset(self) -> None:
        """Show that no example is chosen."""
        self.set(_PROMPT)

    def set(self, value: str) -> None:
        """Show a text, which does not narrow the list as a typed one does."""
        self._shown = value
        super().set(value)

    def _typed(self) -> str:
        return "" if self.get() == self._shown else self.get().lower()

    def _matching(self) -> list[str]:
        typed = self._typed().strip()
        names = [name for name in self._names if typed in name.lower()]
        return sorted(names, key=lambda name: not name.lower().startswith(typed))

    def _choose_typed(self, _: object) -> None:
        if self._typed() and (names := self._matching()):
            self._choose(names[0])

    def _choose(self, name: str) -> None:
        self._on_choice(name)
        self.selection_range(0, "end")
