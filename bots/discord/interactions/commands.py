"""The commands that anyone can use. Their answers are private."""

import discord
from discord import app_commands, ui

from ..judge import Judge
from ..replying.upkeep import Upkeep
from ..store import Store
from ..text.fences import Block, find_pasted_blocks
from ..text.wording import candidates_report
from .answers import report_failure, tell, wait_until_saved

_MAX_REPORTED_BLOCKS = 8
_FORM_SECONDS = 900


async def _answer(interaction: discord.Interaction, judge: Judge, blocks: list[Block]) -> None:
    detections = await judge.detect(blocks[:_MAX_REPORTED_BLOCKS], interaction.channel)
    text = candidates_report(detections)
    if len(blocks) > len(detections):
        text += f"\nThose are the first {len(detections)} of {len(blocks)} blocks."
    await interaction.followup.send(text, ephemeral=True)


def _typed_blocks(text: str) -> list[Block]:
    inline = text.startswith("`") and text.endswith("`") and text.count("`") in (2, 4)
    return find_pasted_blocks(text.strip("`") if inline else text)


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
            await _answer(interaction, self._judge, _typed_blocks(self._code.value))
        except Exception as error:
            await report_failure(interaction, error)


def add_user_commands(
    tree: app_commands.CommandTree[discord.Client], judge: Judge, store: Store, upkeep: Upkeep
) -> None:
    """Add the detection and opt-out commands to the tree."""

    @tree.context_menu(name="Detect language")
    async def detect_message(interaction: discord.Interaction, message: discord.Message) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        blocks = await judge.blocks(message)
        files = [file for file in message.attachments if "text" in (file.content_type or "")]
        if files and not blocks:
            blocks = await judge.read_file(files[0])
        await _answer(interaction, judge, blocks or _typed_blocks(message.content))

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
        blocks = _typed_blocks(code) if code else []
        await _answer(interaction, judge, blocks + (await judge.read_file(file) if file else []))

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
