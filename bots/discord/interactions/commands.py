"""The commands that anyone can use. Their answers are private."""

import io

import discord
from discord import app_commands, ui

from plangrec_core import Detection, InputError

from ..judge import Judge
from ..replying.upkeep import Upkeep
from ..store import Store
from ..text.blocks import Block
from ..text.credentials import may_hold_secret
from ..text.fences import find_pasted_blocks
from ..text.labels import MAX_JUDGED_BLOCKS
from ..text.reports import candidates_report, formatted_message
from ..text.wording import MESSAGE_LIMIT, length
from .answers import report_failure, tell, wait_until_saved

_MAX_REPORTED_BLOCKS = 8
_FORM_SECONDS = 900


async def _report(
    interaction: discord.Interaction, judge: Judge, blocks: list[Block]
) -> tuple[str, list[Detection]]:
    detections = await judge.reader.detect(
        blocks[:MAX_JUDGED_BLOCKS], judge.hints(interaction.channel)
    )
    text = candidates_report(detections[:_MAX_REPORTED_BLOCKS])
    if len(blocks) > _MAX_REPORTED_BLOCKS:
        text += f"\nThose are the first {_MAX_REPORTED_BLOCKS} of {len(blocks)} blocks."
    return text, detections


async def _answer(interaction: discord.Interaction, judge: Judge, blocks: list[Block]) -> None:
    await tell(interaction, (await _report(interaction, judge, blocks))[0])


async def _answer_about(
    interaction: discord.Interaction, judge: Judge, message: discord.Message
) -> None:
    # A forwarded message has no text or files of its own.
    source = message.message_snapshots[0] if message.message_snapshots else message
    code, output = await judge.reader.code_and_output(source.content)
    blocks, notes = list(code), []
    for number, file in enumerate(source.attachments, 1):
        try:
            blocks += await judge.downloads.blocks(file)
        except InputError as error:
            notes.append(f"-# File {number} was not read: {error}.")
    text, detections = await _report(
        interaction, judge, blocks or _typed_blocks(source.content, judge)
    )
    formatted = formatted_message(source.content, list(zip(code, detections, strict=False)), output)
    if formatted and any(may_hold_secret(f"{b.body}\n{b.neighbours}") for b in code + output):
        formatted = None
        notes.append("-# There is no formatted copy, as the code may hold a password or key.")
    elif formatted and length(formatted) <= MESSAGE_LIMIT:
        notes.append("Here it is, formatted. **Copy Text** in its menu keeps the backticks.")
    await tell(interaction, "\n".join([text, *notes]))
    if formatted and length(formatted) <= MESSAGE_LIMIT:
        await tell(interaction, formatted)
    elif formatted:
        copy = discord.File(io.BytesIO(formatted.encode(errors="replace")), "formatted.txt")
        await interaction.followup.send("Here it is, formatted.", file=copy, ephemeral=True)


def _typed_blocks(text: str, judge: Judge) -> list[Block]:
    inline = text.startswith("`") and text.endswith("`") and text.count("`") in (2, 4)
    return find_pasted_blocks(text.strip("`") if inline else text, judge.reader.table)


class _CodeForm(ui.Modal, title="Detect language"):
    """A command's option holds one line; a form keeps the line breaks."""

    def __init__(self, judge: Judge) -> None:
        super().__init__(timeout=_FORM_SECONDS)
        self._judge = judge
        self._code: ui.TextInput[_CodeForm] = ui.TextInput(style=discord.TextStyle.paragraph)
        self.add_item(ui.Label(text="Code", component=self._code))

    async def on_submit(self, interaction: discord.Interaction, /) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        try:
            await _answer(interaction, self._judge, _typed_blocks(self._code.value, self._judge))
        except Exception as error:
            await report_failure(interaction, error)


def add_user_commands(
    tree: app_commands.CommandTree[discord.Client], judge: Judge, store: Store, upkeep: Upkeep
) -> None:
    """Add the detection and opt-out commands to the tree."""

    @tree.context_menu(name="Detect language")
    async def detect_message(interaction: discord.Interaction, message: discord.Message) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        await _answer_about(interaction, judge, message)

    @tree.command(description="Tell what language some code is in. Only you see the answer.")
    @app_commands.describe(
        code="One line of code. Give no option to paste several lines.", file="A text file."
    )
    async def detect(
        interaction: discord.Interaction,
        code: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        if not (code or file):
            await interaction.response.send_modal(_CodeForm(judge))
            return
        await interaction.response.defer(ephemeral=True, thinking=True)
        blocks = _typed_blocks(code, judge) if code else []
        await _answer(
            interaction, judge, blocks + (await judge.downloads.blocks(file) if file else [])
        )

    @tree.command(name="plangrec-optout", description="Stop this bot replying to your code.")
    async def opt_out(interaction: discord.Interaction) -> None:
        store.opt_out(interaction.user.id)
        upkeep.wake()
        await wait_until_saved(interaction, store)
        await tell(
            interaction,
            "I will not reply to your code in any server, and am removing my recent replies to it. "
            "`/plangrec-optin` turns replies back on.",
        )

    @tree.command(name="plangrec-optin", description="Let this bot reply to your code again.")
    async def opt_in(interaction: discord.Interaction) -> None:
        store.opt_in(interaction.user.id)
        await wait_until_saved(interaction, store)
        await tell(interaction, "I will label your code again.")
