"""Buttons and menus. Each id says all that a click needs, so they work after a restart."""

from collections.abc import Sequence
from enum import StrEnum

import discord
from discord import ui

from plangrec_core.languages import describe

from ..text.labels import Label


class Action(StrEnum):
    """The first part of a component's id; the original message's id follows."""

    SHOW = "show"
    CORRECT = "correct"
    PICK = "pick"
    DISMISS = "dismiss"


def reply_buttons(message_id: int, has_more: bool) -> ui.View:
    """Return the buttons under a public reply."""
    names = {Action.SHOW: "Show highlighted"} if has_more else {}
    names |= {Action.CORRECT: "Change language", Action.DISMISS: "Dismiss"}
    return _view(
        [
            ui.Button(label=name, custom_id=f"{action}:{message_id}")
            for action, name in names.items()
        ]
    )


def language_menus(message_id: int, labels: Sequence[Label]) -> ui.View:
    """Return a menu of candidates for each labelled block."""
    return _view(
        [
            ui.Select(
                custom_id=f"{Action.PICK}:{message_id}:{label.key}",
                placeholder=f"Block {label.number}: {describe(label.language).name}",
                options=[
                    discord.SelectOption(label=describe(language).name, value=language)
                    for language in label.choices
                ],
            )
            for label in labels
        ]
    )


def _view(items: Sequence[ui.Item[ui.View]]) -> ui.View:
    view = ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # discord.py keeps every running view in memory; clicks arrive through on_interaction instead.
    view.stop()
    return view
